"""`tgbot backup` and `tgbot restore`: the bot's data to a file and back, with any Redis."""

import asyncio
import os
import tempfile
import time
from pathlib import Path

from tgbot.admin.access import console_on, redis_of, store_on
from tgbot.admin.steering import say_wound_back
from tgbot.settings import Settings
from tgbot.store.controls import HEARTBEAT_SECONDS
from tgbot.store.redis.connection import Connection
from tgbot.store.snapshot import SnapshotError, put_snapshot, read_snapshot, take_snapshot

# Longer than a running worker of any release lets its pulse rest.
_PULSE_SECONDS = 1.2


async def backup(settings: Settings, file: Path, keep: int | None = None) -> None:
    """With `keep`, `file` is a folder, and only so many of its backups stay."""
    async with redis_of(settings) as url:
        data, keys = await take_snapshot(url, settings.bot_id)
    if keep is None:
        _write(file, data)
    else:
        file = _add_to_folder(file, f"tgbot-{settings.bot_id}-", data, keep)
    print(f"Saved {keys} keys to {file}")


def _add_to_folder(folder: Path, stem: str, data: bytes, keep: int) -> Path:
    file = folder / f"{stem}{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}.backup"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _write(file, data)
        # Never the new one, whatever the clock said when the others were named.
        older = sorted(set(folder.glob(f"{stem}[0-9]*-[0-9]*.backup")) - {file}, reverse=True)
        for surplus in older[keep - 1 :]:
            surplus.unlink()
    except OSError as error:
        raise SnapshotError(f"{folder} cannot be used ({error.strerror}).") from None
    return file


async def restore(settings: Settings, file: Path, *, replace: bool) -> None:
    entries = read_snapshot(_read(file), settings.bot_id)
    async with redis_of(settings, to_restore=True) as url, Connection(url) as connection:
        if settings.redis_url:
            await _refuse_beside_a_worker(connection, settings)
        await put_snapshot(url, settings.bot_id, entries, replace=replace)
        if any(entry.key == b"live" for entry in entries):
            await say_wound_back(console_on(connection, settings))
    print(f"Restored {len(entries)} keys from {file}")


async def _refuse_beside_a_worker(connection: Connection, settings: Settings) -> None:
    """A worker that has just been killed seems to run for a few seconds more."""
    status, gives_up = (
        store_on(connection, settings).controls.status,
        time.monotonic() + HEARTBEAT_SECONDS + 2,
    )
    before = await status()
    while before.workers or before.pulse:
        await asyncio.sleep(_PULSE_SECONDS)
        now = await status()
        if not now.workers and now.pulse == before.pulse:
            return
        if time.monotonic() > gives_up:
            raise SnapshotError("The bot is running on this Redis. Stop every worker first.")
        before = now


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise SnapshotError(f"{file} cannot be read ({error.strerror}).") from None


def _write(file: Path, data: bytes) -> None:
    """An older backup of this name stays whole until the new one is. Only the owner can read it."""
    try:
        if file.exists() and not file.is_file():
            raise SnapshotError(f"{file} is not an ordinary file.")
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".tgbot-") as folder:
            draft = Path(folder, "backup")
            draft.touch(0o600)
            with draft.open("wb") as output:
                output.write(data)
                output.flush()
                os.fsync(output)
            draft.replace(file)
    except OSError as error:
        raise SnapshotError(f"{file} cannot be written ({error.strerror}).") from None
