"""`tgbot backup` and `tgbot restore`: the bot's data to a file and back, with any Redis."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from tgbot.settings import Settings
from tgbot.store.redis.connection import ScriptFailed, StoreUnavailable
from tgbot.store.server.process import DataFolderInUse, private_redis, private_url
from tgbot.store.snapshot import SnapshotError, put_snapshot, take_snapshot


async def backup(settings: Settings, file: Path) -> None:
    async with _redis(settings, beside_a_running_bot=True) as url:
        data, keys = await take_snapshot(url, settings.bot_id)
    _write(file, data)
    print(f"Saved {keys} keys to {file}")


async def restore(settings: Settings, file: Path, *, replace: bool) -> None:
    data = _read(file)
    async with _redis(settings, beside_a_running_bot=False) as url:
        keys = await put_snapshot(url, settings.bot_id, data, replace=replace)
    print(f"Restored {keys} keys from {file}")


@asynccontextmanager
async def _redis(settings: Settings, *, beside_a_running_bot: bool) -> AsyncIterator[str]:
    async with AsyncExitStack() as stack:
        try:
            url = settings.redis_url or await stack.enter_async_context(
                private_redis(settings.data_dir, settings.proxy)
            )
        except DataFolderInUse:
            if not beside_a_running_bot:
                raise
            url = private_url(settings.data_dir)
        try:
            yield url
        except (StoreUnavailable, ScriptFailed) as error:
            raise SnapshotError(f"Redis cannot be used ({error}). Try `tgbot check`.") from None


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
