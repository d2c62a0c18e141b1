"""Games' logs. A commit appends to one, and it stays for 30 days after the last.

A log's first line is its opening. The second may hold many entries, packed. Each other is an entry.
"""

import asyncio
import zlib

import msgspec
from msgspec import Raw, Struct
from msgspec.json import Decoder

from tgbot.store.formats import FORMAT, check_format, read_whole
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.store.upgrades import opening_with_home, with_first_fit
from tgbot.tables.commands import Move
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.log import Entry, Log, Opening

# A long game has some hundreds. Past this, someone is only tapping, and the log ends.
LONGEST_LOG = 5000
# A log is packed after so many lines, and when its game ends.
LINES_TO_PACK = 34
_MOST_PACKED = 1000

# An opening starts a log. An entry finds none if its game began in format 1.
KEEP_LOG = f"""
local function keep_log(id, line, users, renew)
  local log, lines = prefix .. 'log:' .. id, 0
  if line:sub(1, 1) == '{{' then
    redis.call('RPUSH', log, line)
    renew = true
  elseif line ~= '' then
    lines = redis.call('RPUSHX', log, line)
    if lines > {LONGEST_LOG} then redis.call('RPOP', log) end
  end
  if renew and redis.call('EXPIRE', log, MONTH) == 1 then
    for user in users:gmatch('%d+') do
      local logs = prefix .. 'logs:' .. user
      redis.call('ZADD', logs, now, id)
      redis.call('EXPIRE', logs, MONTH)
      local oldest = redis.call('ZRANGE', logs, 0, 1)
      for _, other in ipairs(oldest) do
        if redis.call('EXISTS', prefix .. 'log:' .. other) == 0 then
          redis.call('ZREM', logs, other)
        end
      end
    end
  end
  return lines
end
"""

_READ = reads("id, last", "return redis.call('LRANGE', prefix .. 'log:' .. id, 0, last)")
_SOME_OF_PERSON = reads("user", "return redis.call('ZRANGE', prefix .. 'logs:' .. user, 0, 49)")

_TAKE_OUT = writes(
    "id, user, old, new",
    """
local log = prefix .. 'log:' .. id
local stored = redis.call('LINDEX', log, 0)
if stored then
  if stored ~= old then return end
  redis.call('LSET', log, 0, new)
end
redis.call('ZREM', prefix .. 'logs:' .. user, id)
""",
)

# The first two lines show whether anyone has been erased, or the log packed, since it was read.
_PACK = writes_even_if_full(
    "id, old_first, old_second, lines, first, packed",
    """
local log = prefix .. 'log:' .. id
local stored = redis.call('LRANGE', log, 0, 1)
if stored[1] ~= old_first or stored[2] ~= old_second then return end
redis.call('LSET', log, lines - 2, first)
redis.call('LSET', log, lines - 1, packed)
redis.call('LTRIM', log, lines - 2, -1)
""",
)


class _FirstLine(Struct):
    format: int
    opening: Opening


class _Stamped(Struct):
    format: int


_FIRST_LINE = Decoder(_FirstLine)
_ENTRIES = Decoder(list[Entry])
_ROW = Decoder(tuple[Raw, Raw, Raw])
_COLUMNS = Decoder(tuple[list[Raw], list[Raw], list[Raw]])


def log_line(line: Opening | Entry | None) -> bytes:
    match line:
        case Entry(milliseconds, by, Move(move, None, None)):
            # Nearly every line is one of these, so its defaults are left out.
            return msgspec.json.encode((milliseconds, by, (Move.__struct_config__.tag, move)))
        case Opening():
            return msgspec.json.encode(_FirstLine(FORMAT, line))
    return msgspec.json.encode(line) if line else b""


def _packed(rows: list[tuple[Raw, Raw, Raw]]) -> bytes:
    """Column by column, which compresses better, and as a JSON string in base64."""
    return msgspec.json.encode(zlib.compress(msgspec.json.encode([*zip(*rows, strict=True)])))


def _rows(lines: list[bytes]) -> list[tuple[Raw, Raw, Raw]]:
    """The entries after an opening, each as its three values."""
    rows: list[tuple[Raw, Raw, Raw]] = []
    for line in lines:
        if line.startswith(b'"'):
            columns = _COLUMNS.decode(zlib.decompress(msgspec.json.decode(line, type=bytes)))
            rows += zip(*columns, strict=True)
        else:
            rows.append(_ROW.decode(line))
    return rows


def _opening(line: bytes) -> Opening:
    stored_as = msgspec.json.decode(line, type=_Stamped).format
    check_format(str(stored_as), "a log")
    if stored_as < 5:
        first = msgspec.json.decode(line)
        opening = opening_with_home(first["opening"]) if stored_as < 3 else first["opening"]
        opening |= {"home": with_first_fit(opening["home"])}
        line = msgspec.json.encode(first | {"opening": opening})
    return read_whole(_FIRST_LINE, line).opening


def read_log(lines: list[bytes]) -> Log:
    return Log(_opening(lines[0]), _ENTRIES.decode(msgspec.json.encode(_rows(lines[1:]))))


class LogStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def read(self, table_id: TableId) -> Log | None:
        lines = await self._keys.run(_READ, table_id, -1)
        return read_log(lines) if lines else None

    async def opening(self, table_id: TableId) -> Opening | None:
        lines = await self._keys.run(_READ, table_id, 0)
        return _opening(lines[0]) if lines else None

    async def pack(self, table_id: TableId) -> None:
        """Nothing depends on it but memory. Raises NewerFormat."""
        lines = await self._keys.run(_READ, table_id, _MOST_PACKED + 1)
        if len(lines) > 2:
            first, rows = log_line(_opening(lines[0])), _rows(lines[1:])
            if len(rows) <= _MOST_PACKED:
                await self._keys.run(_PACK, table_id, *lines[:2], len(lines), first, _packed(rows))

    async def erase(self, user: UserId) -> None:
        """The games stay, for the others who played them. One that changes is found again."""
        while some := await self._keys.run(_SOME_OF_PERSON, user):
            await asyncio.gather(*(self._take_out(each.decode(), user) for each in some))

    async def _take_out(self, table_id: TableId, user: UserId) -> None:
        old = next(iter(await self._keys.run(_READ, table_id, 0)), b"")
        new = log_line(_opening(old).without(user)) if old else b""
        await self._keys.run(_TAKE_OUT, table_id, user, old, new, replicated=True)
