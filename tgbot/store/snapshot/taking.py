"""Reading every key as it was when the backup began, while the games go on.

From its start, every script copies a key before first changing it (see `keyspace.py`). The
backup reads the keys that have not changed, and then those copies.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.store.redis.connection import Connection, StoreUnavailable, WritesRefused
from tgbot.store.snapshot.file import Piece, SnapshotError, write_file

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 30
# The copying stops so long after a backup was last heard of.
_LEASE_SECONDS = 20
_WAITING_SECONDS = 600
_LOOK_SECONDS = 0.25

# Not by KEYS, which hosted servers often forbid.
SOME_NAMES = """
local batch, names = redis.call('SCAN', cursor, 'MATCH', prefix .. '*', 'COUNT', 200), {}
for _, key in ipairs(batch[2]) do
  local name = key:sub(#prefix + 1)
  if is_saved(name) then names[#names + 1] = name end
end
"""
_SOME_NAMES = reads("cursor", SOME_NAMES + "return {batch[1], names}")

_BEGIN = writes_even_if_full(
    "token",
    f"""
local backup = prefix .. 'backup'
if redis.call('EXISTS', backup) == 1 then return 0 end
redis.call('HSET', backup, '.by', token, '.copying', 1)
return redis.call('EXPIRE', backup, {_LEASE_SECONDS})
""",
)

_IF_MINE = """
local backup = prefix .. 'backup'
if redis.call('HGET', backup, '.by') ~= token then return end
"""
_RENEW = writes_even_if_full("token", _IF_MINE + f"redis.call('EXPIRE', backup, {_LEASE_SECONDS})")
_STOP_COPYING = writes_even_if_full("token", _IF_MINE + "redis.call('HDEL', backup, '.copying')")
_END = writes_even_if_full("token", _IF_MINE + "redis.call('UNLINK', backup)")

_CHANGED = """
local batch, names = redis.call('HSCAN', prefix .. 'backup', cursor, 'COUNT', 200), {}
for at = 1, #batch[2], 2 do
  if batch[2][at]:sub(1, 1) ~= '.' then names[#names + 1] = batch[2][at] end
end
"""
_SOME_CHANGED = reads("cursor", _CHANGED + "return {batch[1], names}")
_DROP_COPIES = writes_even_if_full(
    "token, cursor",
    _CHANGED
    + """
if redis.call('HGET', prefix .. 'backup', '.by') ~= token then return {'0', 0} end
for _, name in ipairs(names) do redis.call('UNLINK', prefix .. 'backup:' .. name) end
return {batch[1], 0}
""",
)

_IS_HALF_RESTORED = reads("", "return redis.call('EXISTS', prefix .. 'restoring')")

# The names follow the parameters. It stops after a few milliseconds' work, perhaps within a key.
_READ = reads(
    "token, from_copies, cursor",
    """
local backup, STEP = prefix .. 'backup', 500
local state = redis.call('HMGET', backup, '.by', '.spoilt')
if token ~= '' and (state[1] ~= token or state[2]) then return end

local function scanned(command, key)
  local batch = redis.call(command, key, cursor, 'COUNT', STEP)
  return batch[2], batch[1]
end
local read = {
  string = function(key) return {redis.call('GET', key)}, '0' end,
  hash = function(key) return scanned('HSCAN', key) end,
  set = function(key) return scanned('SSCAN', key) end,
  zset = function(key)
    local items, after = scanned('ZSCAN', key)
    for i = 1, #items, 2 do items[i], items[i + 1] = items[i + 1], items[i] end
    return items, after
  end,
  list = function(key)
    local items = redis.call('LRANGE', key, cursor, cursor + STEP - 1)
    return items, #items < STEP and '0' or tostring(cursor + STEP)
  end,
}

local pieces, done, work = {}, 0, 0
while 6 + done <= #ARGV and work < 3000 do
  local name, after = ARGV[6 + done], '0'
  local key, life = prefix .. name, token ~= '' and tonumber(redis.call('HGET', backup, name))
  if from_copies == '1' then
    key = backup .. ':' .. name
  else
    life = life and -2 or redis.call('PTTL', key)
  end
  if life ~= -2 then
    local kind, items = redis.call('TYPE', key).ok
    if not read[kind] then error(key .. ' cannot be copied: its type is ' .. kind) end
    items, after = read[kind](key)
    pieces[#pieces + 1] = {name, kind, life, items, cursor == '0' and 0 or 1}
    for _, item in ipairs(items) do work = work + 1 + #item / 200 end
  end
  cursor, work = after, work + 10
  if after == '0' then done = done + 1 end
end
return {pieces, done, cursor}
""",
)


async def holds_data(keys: Keyspace) -> bool:
    """The clock is no data: any of the operator's commands sets it."""
    async for names in keys.scan(_SOME_NAMES):
        if set(names) - {b"clock"}:
            return True
    return False


async def take_snapshot(url: str, bot_id: int, path: Path, *, alone: bool = False) -> None:
    """`alone` says that nothing else can be writing. Redis is then only read."""
    async with Connection(url, PATIENCE_SECONDS, reconnects=False) as connection:
        keys = Keyspace(connection, bot_id)
        if await keys.run(_IS_HALF_RESTORED):
            raise SnapshotError("A restore has not finished, so this Redis holds only a part.")
        try:
            token = "" if alone else await _begin(keys)
        except WritesRefused as refusal:
            log.warning(
                "Redis takes no writes (%s). If its data changes all the same, as a replica's "
                "does, a game that ends during the backup may be counted wrongly in it.",
                refusal,
            )
            return await take_snapshot(url, bot_id, path, alone=True)
        try:
            await write_file(path, bot_id, _Reader(keys, token).batches())
        finally:
            if token:
                await _end(url, bot_id, token)


async def _begin(keys: Keyspace) -> str:
    token, gives_up = secrets.token_hex(8), time.monotonic() + _WAITING_SECONDS
    while not await keys.run(_BEGIN, token):
        if time.monotonic() > gives_up:
            raise SnapshotError("Another backup is still under way.")
        await asyncio.sleep(_LOOK_SECONDS)
    return token


async def _end(url: str, bot_id: int, token: str) -> None:
    """What cannot be cleared away now expires."""
    with suppress(StoreUnavailable):
        async with Connection(url) as connection:
            keys = Keyspace(connection, bot_id)
            await keys.run(_STOP_COPYING, token)
            await keys.run_through(_DROP_COPIES, token)
            await keys.run(_END, token)


class _Reader:
    def __init__(self, keys: Keyspace, token: str) -> None:
        self._keys = keys
        self._token = token
        self._renewed = time.monotonic()

    async def batches(self) -> AsyncIterator[list[Piece]]:
        async for names in self._keys.scan(_SOME_NAMES):
            async for batch in self._read(names, from_copies=False):
                yield batch
        if self._token:
            await self._keys.run(_STOP_COPYING, self._token)
            async for names in self._keys.scan(_SOME_CHANGED):
                async for batch in self._read(names, from_copies=True):
                    yield batch

    async def _read(self, names: list[bytes], from_copies: bool) -> AsyncIterator[list[Piece]]:
        """Even with no names it asks once, and so learns whether the backup still holds."""
        keys, token, cursor = self._keys, self._token, b"0"
        while True:
            if token and time.monotonic() - self._renewed > _LEASE_SECONDS / 10:
                self._renewed = time.monotonic()
                await keys.run(_RENEW, token)
            reply = await keys.run(_READ, token, int(from_copies), cursor, *names)
            if reply is None:
                raise SnapshotError(
                    "The backup was broken off: it stood still for too long, a restore began, or "
                    "Redis denies COPY, which `tgbot check` would show."
                )
            rows, done, cursor = reply
            yield [Piece(*row) for row in rows]
            if not (names := names[done:]):
                return
