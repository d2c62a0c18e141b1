"""Games' logs. A commit appends to one, and it stays for 30 days after the last."""

import asyncio

import msgspec
from msgspec import Struct
from msgspec.json import Decoder

from tgbot.store.formats import FORMAT, check_format, read_whole
from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.store.upgrades import opening_with_home, with_first_fit
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.log import Entry, Log, Opening

# A long game has some hundreds. Past this, someone is only tapping, and the log ends.
LONGEST_LOG = 5000

# An opening starts a log. An entry finds none if its game began in format 1.
KEEP_LOG = f"""
local function keep_log(id, line, users, renew)
  local log = prefix .. 'log:' .. id
  if line:sub(1, 1) == '{{' then
    redis.call('RPUSH', log, line)
    renew = true
  elseif line ~= '' and redis.call('RPUSHX', log, line) > {LONGEST_LOG} then
    redis.call('RPOP', log)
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


class _FirstLine(Struct):
    format: int
    opening: Opening


class _Stamped(Struct):
    format: int


_FIRST_LINE = Decoder(_FirstLine)
_ENTRY = Decoder(Entry)


def log_line(line: Opening | Entry | None) -> bytes:
    if line is None:
        return b""
    return msgspec.json.encode(_FirstLine(FORMAT, line) if isinstance(line, Opening) else line)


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
    return Log(_opening(lines[0]), [_ENTRY.decode(line) for line in lines[1:]])


class LogStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def read(self, table_id: TableId) -> Log | None:
        lines = await self._keys.run(_READ, table_id, -1)
        return read_log(lines) if lines else None

    async def opening(self, table_id: TableId) -> Opening | None:
        lines = await self._keys.run(_READ, table_id, 0)
        return _opening(lines[0]) if lines else None

    async def erase(self, user: UserId) -> None:
        """The games stay, for the others who played them. One that changes is found again."""
        while some := await self._keys.run(_SOME_OF_PERSON, user):
            await asyncio.gather(*(self._take_out(each.decode(), user) for each in some))

    async def _take_out(self, table_id: TableId, user: UserId) -> None:
        old = next(iter(await self._keys.run(_READ, table_id, 0)), b"")
        new = log_line(_opening(old).without(user)) if old else b""
        await self._keys.run(_TAKE_OUT, table_id, user, old, new, replicated=True)
