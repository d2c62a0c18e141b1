"""Work that any worker may take up: deliveries owed, and whatever has fallen due.

Each is claimed under a lease. If its worker dies, another claims it.
"""

from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import Generic, NamedTuple, Self, TypeVar

import msgspec

from tgbot.metrics import Census
from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.tables.ids import NOWHERE, ChatId, TableId
from tgbot.tables.venues import BOARD, Shown

_leases = count()

_EARLIEST = (
    "local function earliest(key) return redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')[2] end"
)

_CLAIM_DELIVERIES = writes_even_if_full(
    "most, lease, lease_seconds, kinds",
    _EARLIEST
    + """
local claimed = {}
for _, job in ipairs(redis.call('ZRANGE', owed, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)) do
  if kinds:find(' ' .. (job:match('^(%a+):[%w_-]*:%-?%d+$') or '?') .. ' ', 1, true) then
    redis.call('ZADD', owed, now + lease_seconds, job)
    claimed[#claimed + 1] = {job, 1 - redis.call('HSET', leases, job, lease)}
  else
    -- Left for a worker that knows it, and out of the others' way meanwhile.
    redis.call('ZADD', owed, now + 1, job)
  end
end
return {claimed, earliest(owed) or 'inf'}
""",
)

_REPORT = writes_even_if_full(
    "job, lease, lease_seconds, next_at, name, field, shown, held_up",
    """
local holder = redis.call('HGET', leases, job)
if holder ~= lease and holder ~= lease .. '!' then return 0 end
local key = prefix .. name
if shown ~= '' and redis.call('EXISTS', key) == 1 then redis.call('HSET', key, field, shown) end
if held_up == '0' then
  if next_at == '' and holder == lease then
    redis.call('ZREM', prefix .. 'since', job)
  else
    redis.call('ZADD', prefix .. 'since', holder == lease and next_at or now, job)
  end
end
if holder ~= lease or (next_at ~= '' and tonumber(next_at) <= now) then
  redis.call('HSET', leases, job, lease)
  redis.call('ZADD', owed, now + lease_seconds, job)
  return 1
end
redis.call('HDEL', leases, job)
if next_at == '' then redis.call('ZREM', owed, job) else redis.call('ZADD', owed, next_at, job) end
return 0
""",
    can_wait=True,
)

_CLAIM_DUE = writes_even_if_full(
    "most, lease_seconds, outage_seconds",
    _EARLIEST
    + """
local pulse = prefix .. 'pulse'
local silence = now - (redis.call('HGET', pulse, 'at') or 0)
if silence > tonumber(outage_seconds) then redis.call('HSET', pulse, 'resumed', ARGV[2]) end
if silence > outage_seconds / 4 then
  redis.call('HSET', pulse, 'at', ARGV[2])
  redis.call('EXPIRE', pulse, MONTH)
end
local function claim(due)
  local claimed = redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
  for _, id in ipairs(claimed) do redis.call('ZADD', due, now + lease_seconds, id) end
  return {claimed, earliest(due) or 'inf'}
end
local resumed = redis.call('HGET', pulse, 'resumed') or '0'
return {claim(prefix .. 'due'), claim(prefix .. 'contests'), resumed}
""",
)

# Telegram may yet make a dead worker's last write, and on top of ours. So each delivery that is
# taken over is checked once more when its old lease would have run out.
_TAKE_OVER = writes_even_if_full(
    "own, silence",
    """
local time, doubts = redis.call('TIME'), prefix .. 'doubts'
local moment, held, freed = time[1] + time[2] / 1e6, redis.call('HGETALL', leases), 0
local function silent_for(worker)
  return moment - (redis.call('ZSCORE', prefix .. 'workers', worker) or 0)
end
-- Redis has stalled since our own heartbeat, and so has kept the others' out too.
if silent_for(own) > silence / 2 then return 0 end
local function free(job)
  redis.call('HSET', leases, job, 'abandoned')
  redis.call('ZADD', owed, now, job)
  freed = freed + 1
end
for at = 1, #held, 2 do
  local job, worker = held[at], held[at + 1]:match('^(%x+)%.')
  if worker and silent_for(worker) > tonumber(silence) then
    redis.call('ZADD', doubts, redis.call('ZSCORE', owed, job) or now, job)
    redis.call('EXPIRE', doubts, MONTH)
    free(job)
  end
end
for _, job in ipairs(redis.call('ZRANGE', doubts, '-inf', now, 'BYSCORE')) do
  if redis.call('HEXISTS', leases, job) == 0 then
    redis.call('ZREM', doubts, job)
    free(job)
  end
end
return freed
""",
)

_NOTE_OUTAGE = writes_even_if_full("", "redis.call('HSET', prefix .. 'pulse', 'resumed', ARGV[2])")

_POSTPONE = writes_even_if_full(
    "id, rev, at",
    """
if redis.call('HGET', prefix .. 'table:' .. id, 'rev') == rev then
  redis.call('ZADD', prefix .. 'due', at, id)
end
""",
)

_CENSUS = reads(
    "",
    _EARLIEST
    + """
local oldest = redis.call('ZRANGE', prefix .. 'since', 0, 99, 'WITHSCORES')
local since = tonumber(earliest(owed) or 'inf')
for at = 1, #oldest, 2 do
  -- A worker of the first release finishes a delivery without saying so here.
  if redis.call('ZSCORE', owed, oldest[at]) then since = math.min(since, oldest[at + 1]) end
end
return {
  redis.call('SCARD', prefix .. 'live'),
  redis.call('ZCOUNT', prefix .. 'aside', '-inf', now),
  redis.call('ZCARD', owed),
  string.format('%.3f', since),
}
""",
)


class JobKind(StrEnum):
    BOARD = "board"
    HAND = "hand"
    MAIL = "mail"
    POSTER = "poster"


class Job(NamedTuple):
    """Bringing a table's venue or a competition's message up to date, or sending a chat's mail."""

    kind: JobKind
    table_id: TableId = TableId("")
    chat: ChatId = NOWHERE

    def __str__(self) -> str:
        return f"{self.kind}:{self.table_id}:{self.chat}"

    @classmethod
    def parse(cls, stored: bytes) -> Self:
        kind, table_id, chat = stored.decode().split(":")
        return cls(JobKind(kind), TableId(table_id), ChatId(int(chat)))

    @classmethod
    def at(cls, table_id: TableId, venue: str) -> Self:
        kind, _, chat = venue.partition(":")
        return cls(JobKind(kind), table_id, ChatId(int(chat or 0)))

    @property
    def venue(self) -> str:
        """Its key."""
        return BOARD if self.kind is JobKind.BOARD else f"{self.kind}:{self.chat}"

    @property
    def noted_in(self) -> tuple[str, str]:
        """The key and the field that say how far it has got."""
        if self.kind is JobKind.POSTER:
            return f"contest:{self.table_id}", "shown"
        return f"table:{self.table_id}", self.venue


class Delivery(NamedTuple):
    """A claimed job. An abandoned one was under way in a worker that never reported back."""

    job: Job
    lease: str
    abandoned: bool = False


@dataclass(slots=True)
class Advance:
    """What one step of a delivery achieved. With no `next_at`, nothing more is owed."""

    shown: Shown | None = None
    next_at: float | None = None
    # The write that was owed is owed still.
    held_up: bool = False


class DueTable(NamedTuple):
    table_id: TableId
    # When the last outage ended.
    resumed: float


class DueCompetition(NamedTuple):
    id: TableId


Work = TypeVar("Work")


class Claimed(NamedTuple, Generic[Work]):
    work: list[Work]
    next_at: float


def new_lease(keys: Keyspace) -> str:
    return f"{keys.worker}.{next(_leases)}"


class JobStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def claim_deliveries(self, most: int, lease_seconds: float) -> Claimed[Delivery]:
        lease = new_lease(self._keys)
        claimed, next_at = await self._keys.run(
            _CLAIM_DELIVERIES, most, lease, lease_seconds, f" {' '.join(JobKind)} "
        )
        deliveries = [
            Delivery(Job.parse(job), lease, bool(abandoned)) for job, abandoned in claimed
        ]
        return Claimed(deliveries, float(next_at))

    async def report(self, delivery: Delivery, progress: Advance, lease_seconds: float) -> bool:
        """Record a step. True if there is more to do at once, under a renewed lease."""
        job = delivery.job
        again = await self._keys.run(
            _REPORT,
            str(job),
            delivery.lease,
            lease_seconds,
            "" if progress.next_at is None else progress.next_at,
            *job.noted_in,
            b"" if progress.shown is None else msgspec.json.encode(progress.shown),
            int(progress.held_up),
        )
        return bool(again)

    async def claim_due(
        self, most: int, lease_seconds: float, outage_seconds: float
    ) -> Claimed[DueTable | DueCompetition]:
        """Also keeps the pulse: a silence of all workers for `outage_seconds` was an outage."""
        (tables, next_table), (competitions, next_competition), resumed = await self._keys.run(
            _CLAIM_DUE, most, lease_seconds, outage_seconds
        )
        return Claimed(
            [
                *(DueTable(each.decode(), float(resumed)) for each in tables),
                *(DueCompetition(each.decode()) for each in competitions),
            ],
            min(float(next_table), float(next_competition)),
        )

    async def take_over(self, silence: float) -> bool:
        """Free the deliveries of workers that have been silent for so long. False if none."""
        return bool(await self._keys.run(_TAKE_OVER, self._keys.worker, silence))

    async def note_outage(self) -> None:
        """Players cannot be heard just now. Every turn is timed from when that was last so."""
        await self._keys.run(_NOTE_OUTAGE)

    async def postpone(self, table_id: TableId, revision: int, until: float) -> None:
        """Set when a table is next looked at, unless a later commit has done so."""
        await self._keys.run(_POSTPONE, table_id, revision, until)

    async def census(self) -> Census:
        live, aside, owed, earliest = await self._keys.run(_CENSUS)
        return Census(live, aside, owed, max(0.0, self._keys.clock() - float(earliest)))
