"""All of one bot's keys at one instant, as bytes that any Redis or Valkey can take back.

Values are copied by their contents, not by DUMP, whose format is tied to the server's release.
"""

import gzip
import zlib
from typing import Literal

import msgspec

from tgbot.store.formats import FORMAT
from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.store.redis.connection import Connection

PATIENCE_SECONDS = 120
_EVERY_BOT = "tgbot:"

# Not by KEYS, which hosted servers often forbid.
_ALL_KEYS = """
local function all_keys()
  local cursor, seen, keys = '0', {}, {}
  repeat
    local batch = redis.call('SCAN', cursor, 'MATCH', prefix .. '*', 'COUNT', 1000)
    for _, key in ipairs(batch[2]) do
      if not seen[key] then seen[key], keys[#keys + 1] = true, key end
    end
    cursor = batch[1]
  until cursor == '0'
  return keys
end
"""

_TAKE = reads(
    "",
    _ALL_KEYS
    + """
local read = {
  string = function(key) return {redis.call('GET', key)} end,
  hash = function(key) return redis.call('HGETALL', key) end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  set = function(key) return redis.call('SMEMBERS', key) end,
  zset = function(key)
    local items = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
    for i = 1, #items, 2 do items[i], items[i + 1] = items[i + 1], items[i] end
    return items
  end,
}
local entries = {}
for _, key in ipairs(all_keys()) do
  local kind = redis.call('TYPE', key).ok
  if key ~= prefix .. 'changes' then
    entries[#entries + 1] = {key:sub(#prefix + 1), kind, redis.call('PTTL', key), read[kind](key)}
  end
end
return entries
""",
)

_PUT = writes(
    "",
    _ALL_KEYS
    + """
local write = {string = 'SET', hash = 'HSET', list = 'RPUSH', set = 'SADD', zset = 'ZADD'}
local present = all_keys()
if #present > 0 and ARGV[3] ~= 'replace' then return 0 end
for _, key in ipairs(present) do redis.call('DEL', key) end

local at = 4
while at <= #ARGV do
  local key, kind, life = prefix .. ARGV[at], ARGV[at + 1], ARGV[at + 2]
  local last = at + 3 + ARGV[at + 3]
  -- unpack() takes only so many values at once; an even number keeps pairs together.
  for first = at + 4, last, 1000 do
    redis.call(write[kind], key, unpack(ARGV, first, math.min(first + 999, last)))
  end
  if life ~= '-1' then redis.call('PEXPIRE', key, life) end
  at = last + 1
end
return 1
""",
)


class SnapshotError(Exception):
    """A snapshot cannot be taken or put back. The text says why."""


class _Entry(msgspec.Struct, array_like=True):
    key: bytes
    kind: Literal["string", "hash", "list", "set", "zset"]
    # What was left, not a date: however old the snapshot, its keys come back together.
    life_milliseconds: int
    items: list[bytes]


class _Stamped(msgspec.Struct):
    format: int


class _Snapshot(_Stamped):
    bot_id: int
    entries: list[_Entry]


async def take_snapshot(url: str, bot_id: int) -> tuple[bytes, int]:
    """The snapshot, and the number of keys in it."""
    async with Connection(url, PATIENCE_SECONDS) as connection:
        rows = await Keyspace(connection, bot_id).run(_TAKE)
    if not rows:
        raise SnapshotError(f"This Redis holds nothing for bot {bot_id}.")
    entries = [
        _Entry(key, kind.decode(), life, items)
        for key, kind, life, items in rows
        if key != b"workers"
    ]
    return gzip.compress(msgspec.msgpack.encode(_Snapshot(FORMAT, bot_id, entries)), 1), len(
        entries
    )


def read_snapshot(data: bytes, bot_id: int) -> list[_Entry]:
    try:
        unpacked = gzip.decompress(data)
        if msgspec.msgpack.decode(unpacked, type=_Stamped).format > FORMAT:
            raise SnapshotError("A later release of tgbot made this backup. Restore it with that.")
        snapshot = msgspec.msgpack.decode(unpacked, type=_Snapshot)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError):
        raise SnapshotError("This is not a whole file from `tgbot backup`.") from None
    if snapshot.bot_id != bot_id:
        raise SnapshotError(f"This is a backup of bot {snapshot.bot_id}, not of bot {bot_id}.")
    return snapshot.entries


async def put_snapshot(url: str, bot_id: int, entries: list[_Entry], *, replace: bool) -> None:
    """Store all of a snapshot or none of it."""
    async with Connection(url, PATIENCE_SECONDS) as connection:
        if not await Keyspace(connection, bot_id).run(_PUT, *_arguments(entries, replace)):
            raise SnapshotError(
                f"This Redis already holds data of bot {bot_id}. "
                "Stop the bot, and add --replace to discard that data."
            )


async def take_everything(connection: Connection) -> list[_Entry]:
    """Of every bot on the server."""
    rows = await connection.run(_TAKE, _EVERY_BOT, 0)
    return [_Entry(key, kind.decode(), life, items) for key, kind, life, items in rows]


async def put_everything(url: str, entries: list[_Entry]) -> None:
    async with Connection(url, PATIENCE_SECONDS) as connection:
        await connection.run(_PUT, _EVERY_BOT, 0, *_arguments(entries, replace=True))


def _arguments(entries: list[_Entry], replace: bool) -> list[str | bytes | int]:
    arguments: list[str | bytes | int] = ["replace" if replace else "keep"]
    for entry in entries:
        arguments += (entry.key, entry.kind, entry.life_milliseconds, len(entry.items))
        arguments += entry.items
    return arguments
