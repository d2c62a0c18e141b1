"""Which watched tables have changed, for workers that hold live pages.

A stream rather than a channel: a reader goes on from where it was, and needs no further rights.
"""

from typing import NamedTuple

from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.store.redis.connection import Connection
from tgbot.tables.ids import TableId

# `run` stays empty. During an upgrade, an older worker expects it.
TELL_OF_CHANGE = """
local function tell_of_change(id, rev)
  if redis.call('EXISTS', prefix .. 'watched:' .. id) == 0 then return end
  local key = prefix .. 'changes'
  redis.call('XADD', key, 'MAXLEN', '~', 2000, '*', 'table', id, 'rev', rev, 'run', '')
  redis.call('EXPIRE', key, 60)
end
"""

WATCH_SECONDS = 60
_WATCH = writes_even_if_full(
    "id", f"redis.call('SET', prefix .. 'watched:' .. id, 1, 'EX', {WATCH_SECONDS})"
)
_LAST = reads(
    "",
    """
local last = redis.call('XREVRANGE', prefix .. 'changes', '+', '-', 'COUNT', 1)[1]
return {prefix .. 'changes', last and last[1] or '0-0'}
""",
)
_WAIT_MILLISECONDS = 1000


class Change(NamedTuple):
    table: TableId
    revision: int


class ChangeReader:
    """It blocks its connection, and so needs one to itself."""

    def __init__(self, keys: Keyspace, connection: Connection) -> None:
        self._keys = keys
        self._connection = connection
        self._key = self._last = b""

    async def start_from_now(self) -> None:
        self._key, self._last = await self._keys.run(_LAST)

    async def watch(self, table: TableId) -> None:
        """Have this table's changes listed, for WATCH_SECONDS."""
        await self._keys.run(_WATCH, table)

    async def next(self) -> list[Change]:
        """Empty if nothing has changed for a second."""
        found = await self._connection.command(
            "XREAD", "BLOCK", _WAIT_MILLISECONDS, "STREAMS", self._key, self._last
        )
        changes = []
        for position, (_, table, _, revision, *_) in found[0][1] if found else ():
            self._last = position
            changes.append(Change(table.decode(), int(revision)))
        return changes
