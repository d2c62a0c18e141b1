"""Allowances for sending, shared by all workers.

Each is a leaky bucket kept as one number: the time at which the bucket is empty again. A small
burst and then an even pace spread an allowance over its minute, with no freeze at the end.
"""

import asyncio
import time
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.tables.ids import ChatId, is_foreign

# The share of the total allowance that tables get.
_FOR_TABLES = 0.8


class Urgency(Enum):
    """How many of the chat's intervals a write lets later ones go first, how many seconds ahead
    it may book its place in the bot's total allowance, and how much of the burst it leaves alone.
    """

    REPLY = (0, 4.0, 0)  # to a command, which must be answered even when tables take all
    NEEDED = (0, 2.0, 0)  # play waits for it
    DRAFT = (0.5, 0.5, 1)
    ASIDE = (1.5, 0.5, 0)


# A moving average of the tables' writes a second, which forgets over `memory` seconds.
LOAD = """
local function load()
  local stored = redis.call('HMGET', prefix .. 'load', 'rate', 'at', 'memory')
  return stored[1] and stored[1] * math.exp(math.min(0, stored[2] - now) / stored[3]) or 0
end

-- With what is kept for nights, whose own writes do not count.
local function load_to_expect()
  local total = load()
  for _, rate in ipairs(redis.call('HVALS', prefix .. 'booked')) do total = total + rate end
  return total
end
local function add_load(rate, memory)
  local total = math.max(0, load() + rate)
  redis.call('HSET', prefix .. 'load', 'rate', total, 'at', ARGV[2], 'memory', memory)
  redis.call('EXPIRE', prefix .. 'load', 3600)
end
"""

# Writers that find the bucket full queue by the end of their patience, so none is starved.
_SPEND = writes_even_if_full(
    "chat, writer, is_new, patience, booking, spare, interval, burst, total_interval, "
    "total_burst, memory, is_booked",
    LOAD
    + """
local own, all = prefix .. 'budget:' .. chat, prefix .. 'budget:all'
local queue = prefix .. 'queue:' .. chat
local hold = prefix .. 'hold:' .. chat
local state = redis.call('MGET', own, all, hold, hold .. ':new')
if is_new == '1' and tonumber(state[4] or 0) > now then return {0, tostring(state[4] - now), 1} end
local own_empty, all_empty = tonumber(state[1] or 0), tonumber(state[2] or 0)
local held_until = tonumber(state[3] or 0)
local own_wait = math.max(own_empty - math.max(0, burst - 1 - spare) * interval, held_until) - now
-- Those in the queue have a moment to come. If they do not, they have died or changed their minds.
local grace = interval / 6
local wait = math.max(0, all_empty - (total_burst - 1) * total_interval - now)
local all_busy = wait > tonumber(booking)

if own_wait > 0 or all_busy or redis.call('EXISTS', queue) == 1 then
  redis.call('ZADD', queue, 'LT', now + patience * interval, writer)
  -- Read first, since a life of a millisecond can be over as soon as it is set.
  local ahead = redis.call('ZRANK', queue, writer)
  local life = math.ceil((math.max(own_wait, wait) + interval) * 1000)
  if redis.call('PTTL', queue) < life then redis.call('PEXPIRE', queue, life) end
  local put_off = queue .. ':until'
  if ahead > 0 and own_wait <= 0 then
    own_wait = math.max(own_wait, (redis.call('GET', put_off) or 0) - now) + grace
  end
  if own_wait > 0 then return {0, tostring(own_wait)} end
  if all_busy then
    if ahead == 0 then redis.call('SET', put_off, now + wait, 'PX', life) end
    return {0, tostring(wait)}
  end
  redis.call('ZREMRANGEBYRANK', queue, 0, ahead)
end

local function fill(key, empty_at)
  redis.call('SET', key, empty_at, 'PX', math.ceil((empty_at - now) * 1000) + 1000)
end
fill(own, math.max(own_empty, now + wait) + interval)
fill(all, math.max(all_empty, now) + total_interval)
-- Drafts take only what is left over, so they are no load.
if writer ~= 'mail' and spare == '0' and is_booked == '0' then add_load(1 / memory, memory) end
return {1, tostring(wait)}
""",
)

_HOLD = writes_even_if_full(
    "chat, seconds, only_new",
    """
local key = prefix .. 'hold:' .. chat .. (only_new == '1' and ':new' or '')
if now + seconds > tonumber(redis.call('GET', key) or 0) then
  redis.call('SET', key, now + seconds, 'PX', math.ceil(seconds * 1000) + 1)
end
""",
)


_SHARE = writes_even_if_full(
    "chat, group", "redis.call('SET', prefix .. 'alias:' .. chat, group, 'EX', 7 * 86400)"
)
_ALIAS = reads("chat", "return redis.call('GET', prefix .. 'alias:' .. chat)")


class Pace(NamedTuple):
    burst: int
    interval: float


class Paces(NamedTuple):
    group: Pace
    private: Pace
    total: Pace


def _pace(burst: int, *limits: tuple[int, float]) -> Pace:
    """The quickest even pace that keeps to "so many in any so many seconds", for each limit."""
    burst = max(1, burst)
    return Pace(burst, max(seconds / (max(most, burst) - burst + 1) for most, seconds in limits))


@dataclass(frozen=True)
class Rates:
    """Messages and edits allowed: a minute to a group, a minute to a person, a second in all."""

    group: int
    private: int
    total: int
    # Tests shorten Telegram's second.
    second: float = 1.0

    @property
    def memory(self) -> float:
        return 20 * self.second

    @property
    def most_load(self) -> float:
        return _FOR_TABLES / self.paces().total.interval

    def paces(self) -> Paces:
        """Windows are taken a little long, since messages take uneven times to arrive."""
        minute, five_seconds, second = (self.second * length for length in (61, 6, 1.35))
        return Paces(
            group=_pace(self.group // 6, (self.group, minute), (self.group // 4, five_seconds)),
            private=_pace(self.private // 20, (self.private, minute)),
            total=_pace(self.total // 10, (self.total, second)),
        )


class Permit(NamedTuple):
    """Granted: send after `wait` seconds. Otherwise ask again then."""

    granted: bool
    wait: float
    # Only new messages are held back.
    may_edit: bool = False


class BudgetStore:
    def __init__(self, keys: Keyspace, rates: Rates) -> None:
        self._keys = keys
        self._paces = rates.paces()
        self._memory = rates.memory
        self._empty_at = 0.0
        # The seconds from one write to a group to the next, once its burst is spent.
        self.group_interval = self._paces.group.interval

    async def spend(
        self,
        chat: ChatId,
        writer: str,
        urgency: Urgency,
        is_new: bool = True,
        is_booked: bool = False,
    ) -> Permit:
        pace = self._paces.private if chat > 0 else self._paces.group
        granted, wait, *may_edit = await self._keys.run(
            _SPEND,
            await self._payer(chat),
            writer,
            int(is_new),
            *urgency.value,
            pace.interval,
            pace.burst,
            self._paces.total.interval,
            self._paces.total.burst,
            self._memory,
            int(is_booked),
        )
        return Permit(bool(granted), float(wait), bool(may_edit))

    async def await_turn(self, permit: Permit) -> None:
        """A process that stalls wakes all its waiting writes at once, so they are paced again."""
        if permit.wait:
            await asyncio.sleep(permit.wait)
        burst, interval = self._paces.total
        while (wait := self._empty_at - burst * interval - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._empty_at = max(self._empty_at, time.monotonic()) + interval

    async def hold(self, chat: ChatId, seconds: float, only_new: bool = False) -> None:
        """Write nothing to this one chat for a while, or with `only_new` nothing but edits."""
        await self._keys.run(_HOLD, await self._payer(chat), seconds, int(only_new))

    async def share(self, foreign_chat: ChatId, group: ChatId) -> None:
        """The two prove to be one chat, with one allowance."""
        await self._keys.run(_SHARE, foreign_chat, group)

    async def _payer(self, chat: ChatId) -> int:
        return int(await self._keys.run(_ALIAS, chat) or chat) if is_foreign(chat) else chat
