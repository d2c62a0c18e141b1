"""What the workers share as they look after the bot: its troubles, backups and erasures."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from tgbot.health import Trouble
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.store.redis.connection import Memory, RedisFull
from tgbot.store.redis.rewriting import rewrite_journal

_KEYS = """
local troubles, upkeep = prefix .. 'troubles', prefix .. 'upkeep'
local function keep(key, ...)
  redis.call('HSET', key, 'format', FORMAT, ...)
  redis.call('EXPIRE', key, MONTH)
end
"""

NOTE_ERASURE = _KEYS + "keep(upkeep, 'erased_at', ARGV[2])\n"

_TRY_WRITING = writes("", "return 1")

_FACTS = reads(
    "",
    _KEYS
    + """
local orders = prefix .. 'orders'
return {
  redis.call('HVALS', troubles),
  redis.call('ZCOUNT', prefix .. 'aside', '-inf', now),
  redis.call('HGET', prefix .. 'load', 'refused_at') or '0',
  redis.call('HGET', orders, 'draining') == '1' and redis.call('HEXISTS', orders, 'refused') or 0,
  redis.call('HGET', upkeep, 'backup_at') or '0',
}
""",
)

# A trouble is over when no worker has reported it for `lapse` seconds.
_REPORT = writes_even_if_full(
    "seen, lapse",
    _KEYS
    + """
local begun, ended = {}, {}
for _, trouble in ipairs(cjson.decode(seen)) do
  local known = redis.call('HGET', troubles, trouble.kind)
  if known then trouble.since = cjson.decode(known).since end
  trouble['until'] = now
  keep(troubles, trouble.kind, cjson.encode(trouble))
  if not known then begun[#begun + 1] = cjson.encode(trouble) end
end
for _, stored in ipairs(redis.call('HVALS', troubles)) do
  local trouble = cjson.decode(stored)
  if type(trouble) == 'table' and trouble['until'] < now - lapse then
    redis.call('HDEL', troubles, trouble.kind)
    ended[#ended + 1] = stored
  end
end
local silence = now - (redis.call('HGET', upkeep, 'looked_at') or now)
keep(upkeep, 'looked_at', ARGV[2])
return {begun, ended, tostring(silence), redis.call('ZRANGE', prefix .. 'workers', 0, -1)}
""",
)

_NOTE_BACKUP = writes_even_if_full(
    "at",
    _KEYS + "keep(upkeep, 'backup_at', math.max(at, redis.call('HGET', upkeep, 'backup_at') or 0))",
)

# A backup under way may hold a copy of what was erased.
_CLAIM_REWRITE = writes_even_if_full(
    "pause",
    _KEYS
    + """
local stored = redis.call('HMGET', upkeep, 'erased_at', 'rewritten_at')
if not stored[1] or now - (stored[2] or 0) < tonumber(pause) then return end
if redis.call('EXISTS', prefix .. 'backup') == 1 then return end
keep(upkeep, 'rewritten_at', ARGV[2])
return stored[1]
""",
)

# So may the copies that a killed one has left.
_DROP_LEFT_COPIES = writes_even_if_full(
    "cursor",
    """
if redis.call('EXISTS', prefix .. 'backup') == 1 then return {'0', 1} end
local batch = redis.call('SCAN', cursor, 'MATCH', prefix .. 'backup:*', 'COUNT', 1000)
for _, key in ipairs(batch[2]) do redis.call('UNLINK', key) end
return {batch[1], 0}
""",
)

_REWRITTEN = writes_even_if_full(
    "erased_at",
    _KEYS
    + """
if redis.call('HGET', upkeep, 'erased_at') == erased_at then
  redis.call('HDEL', upkeep, 'erased_at')
end
""",
)


class Facts(NamedTuple):
    # What the workers have reported, and not yet called over.
    reported: list[Trouble]
    tables_aside: int
    # When a table was last refused for want of allowance, and whether one was in this drain.
    refused_at: float
    refused_by_drain: bool
    # When the last daily backup was made, or 0.
    backup_at: float


class Changes(NamedTuple):
    """Each is given to one worker only."""

    begun: list[Trouble]
    ended: list[Trouble]
    # For how long no worker had reported before this.
    silence: float
    workers: list[str]


class UpkeepStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def is_full(self) -> bool:
        """A full Redis answers all but a write, so one is tried."""
        try:
            await self._keys.run(_TRY_WRITING)
        except RedisFull:
            return True
        return False

    async def memory(self) -> Memory | None:
        return await self._keys.connection.memory()

    async def facts(self) -> Facts:
        reported, aside, refused_at, drained, backup_at = await self._keys.run(_FACTS)
        return Facts(
            reported=_troubles(reported),
            tables_aside=aside,
            refused_at=float(refused_at),
            refused_by_drain=bool(drained),
            backup_at=float(backup_at),
        )

    async def report(self, seen: Sequence[Trouble], lapse: float) -> Changes:
        reply = await self._keys.run(_REPORT, msgspec.json.encode(seen), lapse)
        begun, ended, silence, workers = reply
        names = [each.decode() for each in workers]
        return Changes(_troubles(begun), _troubles(ended), float(silence), names)

    async def note_backup(self, made_at: float) -> None:
        await self._keys.run(_NOTE_BACKUP, made_at)

    async def claim_rewrite(self, pause: float) -> bytes | None:
        """If someone has erased their data since the last rewrite, and that was `pause` ago."""
        claim: bytes | None = await self._keys.run(_CLAIM_REWRITE, pause)
        return claim

    async def rewrite(self, claim: bytes) -> None:
        """Until then, Redis's append-only file still holds what was erased."""
        met_a_backup = [each async for each in self._keys.scan(_DROP_LEFT_COPIES)][-1]
        await rewrite_journal(self._keys.connection)
        if not met_a_backup:
            await self._keys.run(_REWRITTEN, claim)


def _troubles(stored: list[bytes]) -> list[Trouble]:
    """Without the format, and without any kind that only a later release knows."""
    found = []
    for each in stored:
        with suppress(msgspec.DecodeError):
            found.append(msgspec.json.decode(each, type=Trouble))
    return found
