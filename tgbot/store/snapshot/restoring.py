"""Putting a backup in the place of what Redis holds: all of it, or else nothing changes."""

import asyncio
import logging
import time
from asyncio import CancelledError
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tgbot.store.disk import megabytes
from tgbot.store.keyspace import Argument, Keyspace, reads, writes, writes_even_if_full
from tgbot.store.redis.connection import (
    Connection,
    RedisFull,
    Script,
    ScriptFailed,
    StoreUnavailable,
    WritesRefused,
)
from tgbot.store.snapshot.file import Backup, SnapshotError, open_backup
from tgbot.store.snapshot.taking import PATIENCE_SECONDS, SOME_NAMES, holds_data, take_snapshot

log = logging.getLogger(__name__)

# Lua's unpack() takes only so many values at once. An even number keeps pairs together.
_ITEMS_TO_A_CALL = 3000
_BYTES_TO_A_CALL = 200_000

_WEIGH_SOME = reads(
    "cursor",
    SOME_NAMES
    + """
local size = 0
for _, name in ipairs(names) do
  -- Not every server allows it, and the bot does not need it.
  size = size + (tonumber(select(2, pcall(redis.call, 'MEMORY', 'USAGE', prefix .. name))) or 1e9)
end
return {batch[1], size}
""",
)

_UNFINISHED = reads("", "return redis.call('GET', prefix .. 'restoring')")
_BEGIN = writes_even_if_full(
    "old_data",
    "redis.call('UNLINK', prefix .. 'backup')\nredis.call('SET', prefix .. 'restoring', old_data)",
)
_END = writes_even_if_full("", "redis.call('DEL', prefix .. 'restoring')")

_DELETE_SOME = writes_even_if_full(
    "cursor",
    SOME_NAMES
    + """
for _, name in ipairs(names) do redis.call('UNLINK', prefix .. name) end
return {batch[1], 0}
""",
)

_PUT = """
local write = {string = 'SET', hash = 'HSET', list = 'RPUSH', set = 'SADD', zset = 'ZADD'}
local at = 3
while at <= #ARGV do
  local name, kind, life, continues, count = unpack(ARGV, at, at + 4)
  local key, last = prefix .. name, at + 4 + count
  if is_saved(name) then
    if continues == '0' then redis.call('UNLINK', key) end
    if count ~= '0' then redis.call(write[kind], key, unpack(ARGV, at + 5, last)) end
    if life ~= '-1' then redis.call('PEXPIRE', key, life) end
  end
  at = last + 1
end
"""
_PUT_NEW, _PUT_BACK = writes("", _PUT), writes_even_if_full("", _PUT)


async def unfinished_restore(keys: Keyspace) -> str | None:
    """If a restore was broken off, what the operator must know."""
    old_data: bytes | None = await keys.run(_UNFINISHED)
    return None if old_data is None else _broken_off(old_data.decode())


def _broken_off(old_data: str) -> str:
    return (
        "A restore has not finished, so this Redis holds only a part of the data, and the bot "
        "will not run on it. Run `tgbot restore FILE` again."
    ) + (f" What it held before is in {old_data}, which can be restored too." if old_data else "")


@asynccontextmanager
async def restoring(
    url: str, bot_id: int, backup: Backup, *, replace: bool, safe_folders: Sequence[Path]
) -> AsyncIterator[None]:
    """The block finds the backup in place. If it fails too, the old data is put back.

    Until then that is kept in the first of `safe_folders` that takes it. No worker may be running.
    """
    async with Connection(url, PATIENCE_SECONDS, reconnects=False) as connection:
        keys = Keyspace(connection, bot_id)
        has_data = await holds_data(keys)
        earlier: bytes | None = await keys.run(_UNFINISHED)
        if has_data and not replace and earlier is None:
            raise SnapshotError(
                f"This Redis already holds data of bot {bot_id}. "
                "Stop the bot, and add --replace to discard that data."
            )
        freed = sum([size async for size in keys.scan(_WEIGH_SOME)])
        await _check_room(connection, backup.size, freed)
        if earlier is not None:
            old_data = Path(earlier.decode()) if earlier else None
        else:
            old_data = await _save_old_data(url, bot_id, safe_folders) if has_data else None
        try:
            await keys.run(_BEGIN, str(old_data or ""), replicated=True)
        except WritesRefused as refusal:
            _discard(old_data if earlier is None else None)
            raise SnapshotError(f"{_why(refusal)} Nothing was changed.") from None
        try:
            await _replace_all(keys, backup, _PUT_NEW)
            yield
            await keys.run(_END, replicated=True)
        except BaseException as error:
            log.warning("Putting the old data back. Do not interrupt this.")
            # So that nothing more of the new data can arrive.
            await connection.close()
            await _put_back(url, bot_id, old_data, error)
            _discard(old_data)
            if isinstance(error, StoreUnavailable | ScriptFailed | SnapshotError | CancelledError):
                raise SnapshotError(f"{_why(error)} Nothing was changed.") from None
            raise
        if replace or old_data in (None, backup.path):
            _discard(old_data)
        else:
            log.warning("The data from before the broken restore is still in %s", old_data)


async def _check_room(connection: Connection, needed: int, freed: int) -> None:
    """It refuses only what cannot fit. What nearly fits is found out by trying."""
    memory = await connection.memory()
    if memory and needed > (room := memory.most - max(0, memory.used - freed)):
        raise SnapshotError(
            f"Redis has too little memory: this backup needs more than {needed / 1e6:.1f} MB, and "
            f"there is room for {max(0, room) / 1e6:.1f}. Raise its maxmemory, which is "
            f"{megabytes(memory.most)} MB. Nothing was changed."
        )


async def _save_old_data(url: str, bot_id: int, folders: Sequence[Path]) -> Path:
    name = time.strftime(f"before-restore-{bot_id}-%Y%m%d-%H%M%S.backup", time.gmtime())
    failures = []
    for folder in folders:
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            await take_snapshot(url, bot_id, folder / name, alone=True)
            return folder.absolute() / name
        except SnapshotError as error:
            failures.append(str(error))
    raise SnapshotError(
        f"The present data must be kept on disk until the new is in. {' '.join(failures)} Set "
        "TGBOT_BACKUP_DIR to a folder that can take it. Nothing was changed."
    )


async def _replace_all(keys: Keyspace, backup: Backup | None, put: Script) -> None:
    await keys.run_through(_DELETE_SOME)
    for arguments in _calls(backup) if backup else ():
        call = asyncio.ensure_future(keys.run(put, *arguments))
        try:
            await asyncio.shield(call)
        finally:
            # Even if interrupted: a call on its way could land after the old data is back.
            await asyncio.gather(call, return_exceptions=True)


def _calls(backup: Backup) -> Iterator[list[Argument]]:
    """A backup in an earlier format has each key in one piece, however large."""
    arguments: list[Argument] = []
    size = 0
    for piece in backup.pieces():
        for start in range(0, len(piece.items) or 1, _ITEMS_TO_A_CALL):
            items = piece.items[start : start + _ITEMS_TO_A_CALL]
            continues = int(piece.continues or start > 0)
            arguments += (piece.key, piece.type, piece.life_milliseconds, continues, len(items))
            arguments += items
            size += sum(map(len, items))
            if len(arguments) >= _ITEMS_TO_A_CALL or size >= _BYTES_TO_A_CALL:
                yield arguments
                arguments, size = [], 0
    yield arguments


async def _put_back(url: str, bot_id: int, old_data: Path | None, cause: BaseException) -> None:
    try:
        async with Connection(url, PATIENCE_SECONDS, reconnects=False) as connection:
            keys = Keyspace(connection, bot_id)
            # The failure may have come just as the restore was marked as finished.
            await keys.run(_BEGIN, str(old_data or ""))
            if old_data:
                with open_backup(old_data, bot_id) as backup:
                    await _replace_all(keys, backup, _PUT_BACK)
            else:
                await _replace_all(keys, None, _PUT_BACK)
            await keys.run(_END, replicated=True)
    except (StoreUnavailable, ScriptFailed, SnapshotError):
        raise SnapshotError(f"{_why(cause)} {_broken_off(str(old_data or ''))}") from None


def _why(error: BaseException) -> str:
    if isinstance(error, RedisFull):
        return "Redis has too little memory for this backup. Raise its maxmemory."
    return f"The restore failed: {str(error).rstrip('.') or 'it was interrupted'}."


def _discard(old_data: Path | None) -> None:
    if old_data:
        with suppress(OSError):
            old_data.unlink()
