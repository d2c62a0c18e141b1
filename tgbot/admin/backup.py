"""`tgbot backup` and `tgbot restore`: the bot's data to a file and back, with any Redis."""

import asyncio
import time
from pathlib import Path

from tgbot.admin.access import console_on, redis_of, store_on
from tgbot.admin.steering import say_wound_back
from tgbot.settings import Settings
from tgbot.store.controls import HEARTBEAT_SECONDS
from tgbot.store.disk import disk_of
from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import Connection
from tgbot.store.snapshot import SnapshotError
from tgbot.store.snapshot.file import open_backup
from tgbot.store.snapshot.folder import BackupFolder
from tgbot.store.snapshot.restoring import restoring
from tgbot.store.snapshot.taking import holds_data, take_snapshot
from tgbot.store.store import Store

# Longer than a running worker of any release lets its pulse rest.
_PULSE_SECONDS = 1.2
# Redis writes its file, and then that again in short form, before it deletes the first.
_DISK_TO_DATA = 3


async def backup(settings: Settings, file: Path, keep: int | None = None) -> None:
    """With `keep`, `file` is a folder, and only so many of its backups stay."""
    async with redis_of(settings) as (url, alone):
        async with Connection(url) as redis:
            # As after a mistyped folder. Its backup would take the place of a good one.
            if not await holds_data(Keyspace(redis, settings.bot_id)):
                raise SnapshotError(f"This Redis holds nothing for bot {settings.bot_id}.")
        if keep is None:
            await take_snapshot(url, settings.bot_id, file, alone=alone)
        else:
            file = await BackupFolder(file, settings.bot_id).add(url, keep, alone=alone)
    print(f"Saved games, standings and preferences to {file}")


async def restore(settings: Settings, file: Path, *, replace: bool) -> None:
    safe_folders = [each for each in (settings._backup_folder, file.parent) if each]
    with open_backup(file, settings.bot_id) as saved:
        if not settings.redis_url:
            _check_disk(settings.data_dir, _DISK_TO_DATA * saved.size)
        async with redis_of(settings, to_restore=True) as (url, alone), Connection(url) as redis:
            store = store_on(redis, settings)
            if not alone:
                await _refuse_beside_a_worker(store)
            async with restoring(
                url, settings.bot_id, saved, replace=replace, safe_folders=safe_folders
            ):
                if (await store.jobs.census()).live_tables or await store.competitions.count():
                    await say_wound_back(console_on(redis, settings))
    print(f"Restored games, standings and preferences from {file}")


def _check_disk(folder: Path, needed: int) -> None:
    """Redis exits when its disk is full, and the old data could then not be put back."""
    if (disk := disk_of(folder)) and disk.free < needed:
        raise SnapshotError(
            f"There is no space for this backup on the disk that holds {folder}: it needs "
            f"{needed / 1e6:.1f} MB, and {disk.free / 1e6:.1f} are free. Nothing was changed."
        )


async def _refuse_beside_a_worker(store: Store) -> None:
    """A worker that has just been killed seems to run for a few seconds more."""
    status, gives_up = store.controls.status, time.monotonic() + HEARTBEAT_SECONDS + 2
    before = await status()
    while before.workers or before.pulse:
        await asyncio.sleep(_PULSE_SECONDS)
        now = await status()
        if not now.workers and now.pulse == before.pulse:
            return
        if time.monotonic() > gives_up:
            raise SnapshotError("The bot is running on this Redis. Stop every worker first.")
        before = now
