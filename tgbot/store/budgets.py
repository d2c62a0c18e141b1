"""Allowances for sending, shared by all workers.

Each is a leaky bucket kept as one number: the time at which the bucket is empty again. A small
burst and then an even pace spread an allowance over its minute, with no freeze at the end.
"""

import asyncio
import time
from dataclasses import dataclass
from enum import Enum
from functools import cache
from math import inf
from typing import NamedTuple

from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.tables.ids import ChatId, is_foreign

# The shares of the total allowance at which new tables are turned away, and a group's only one.
_FOR_TABLES, _FOR_FIRST_TABLES = 0.8, 0.9
# However much contests write, they count for no more than this share: the others go before them.
_FOR_CONTESTS = 0.5


class Claim(NamedTuple):
    """What a write may ask of the allowances."""

    # How many seconds ahead it may book its place in the token's allowance.
    booking: float
    # Its rank in the line of those who found that booked up. With 0 it does not join the line.
    rank: int = 0
    # How many of its chat's intervals it lets later writes go first.
    patience: float = 0
    # How much of its chat's burst it leaves alone.
    spare: int = 0


class Urgency(Enum):
    """As the token fills, these give way from the last upwards.

    Those without a rank take only what is left over, and so do not count as load.
    """

    REPLY = Claim(2.0, 1)  # to a command
    NEEDED = Claim(1.5, 2)  # play waits for it
    NEW_PAGE = Claim(1.0, 3)  # a new lot or round, for someone who need not act
    CONTEST = Claim(0.7, 4)  # a pupil's next step
    ASIDE = Claim(0.7, 4, patience=1.5)  # a picture, or news for many
    DRAFT = Claim(0.5, patience=0.5, spare=1)
    OWN_MOVE = Claim(0.3, patience=0.5, spare=1)  # its maker has had the pop-up
    WATCHING = Claim(0.1, patience=0.5, spare=1)


# A place in the line is a rank times this, and the time of coming.
_RANKS_APART = 10**10
_END_OF_THE_URGENT = (Urgency.NEEDED.value.rank + 1) * _RANKS_APART

# Moving averages of writes a second, which forget over `memory` seconds. Contests have their own.
LOAD = f"""
local function load(of)
  local stored = redis.call('HMGET', prefix .. of, 'rate', 'at', 'memory', 'most')
  local rate = stored[1] and stored[1] * math.exp(math.min(0, stored[2] - now) / stored[3]) or 0
  return math.min(rate, tonumber(stored[4] or 'inf'))
end

-- With what is kept for nights, whose own writes do not count. When replies take much of the
-- allowance, the tables' writes are few but pile up, so each urgent one that waits counts too.
local function load_to_expect()
  local waiting = redis.call('ZCOUNT', prefix .. 'line', 0, '({_END_OF_THE_URGENT}')
  local total = load('load') + load('load:pupils') + waiting
  for _, rate in ipairs(redis.call('HVALS', prefix .. 'booked')) do total = total + rate end
  return total
end
local function add_load(rate, memory, of, most)
  local total = math.max(0, load(of) + rate)
  redis.call('HSET', prefix .. of, 'rate', total, 'at', ARGV[2], 'memory', memory, 'most', most)
  redis.call('EXPIRE', prefix .. of, 3600)
end
"""

# Those who find the token's allowance booked up wait in one line: by rank, and then in the order
# in which they came. Each is told when to come back, and loses its place if it does not.
_LINE = f"""
local line, expected = prefix .. 'line', prefix .. 'line:expected'
local function leave_line(writer)
  redis.call('ZREM', line, writer)
  redis.call('ZREM', expected, writer)
end

-- The seconds until this writer may book.
local function wait_in_line(writer, rank, wait, booking, interval)
  if wait <= booking and redis.call('EXISTS', line) == 0 then return 0 end
  for _, gone in ipairs(redis.call('ZRANGE', expected, '-inf', now - 1, 'BYSCORE')) do
    leave_line(gone)
  end
  if rank == 0 then return wait - booking + redis.call('ZCARD', line) * interval end
  redis.call('ZADD', line, 'LT', rank * {_RANKS_APART} + now, writer)
  local excess = wait - booking + redis.call('ZRANK', line, writer) * interval
  if excess <= 0 then
    leave_line(writer)
    return 0
  end
  redis.call('ZADD', expected, now + excess + interval, writer)
  for _, key in ipairs({{line, expected}}) do redis.call('EXPIRE', key, 600) end
  return excess + interval
end
"""

# Writers that find a chat's bucket full queue by the end of their patience, so none is starved.
_SPEND = writes_even_if_full(
    "chat, writer, is_new, booking, rank, patience, spare, interval, burst, total_interval, "
    "total_burst, memory, counted_in, most_counted",
    LOAD
    + _LINE
    + """
-- None of this is worth a flush to disk, for which the next move would have to wait.
redis.set_repl(redis.REPL_REPLICA)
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
local all_wait = own_wait > 0 and 0 or wait_in_line(
  chat .. ':' .. writer, tonumber(rank), wait, tonumber(booking), total_interval)
-- It may be left waiting for long, and must not keep its chat's other writes back meanwhile.
if all_wait > 0 and rank == '0' then return {0, tostring(all_wait)} end

if own_wait > 0 or all_wait > 0 or redis.call('EXISTS', queue) == 1 then
  redis.call('ZADD', queue, 'LT', now + patience * interval, writer)
  -- Read first, since a life of a millisecond can be over as soon as it is set.
  local ahead = redis.call('ZRANK', queue, writer)
  local life = math.ceil((math.max(own_wait, all_wait) + interval) * 1000)
  if redis.call('PTTL', queue) < life then redis.call('PEXPIRE', queue, life) end
  local put_off = queue .. ':until'
  if ahead > 0 and own_wait <= 0 then
    own_wait = math.max(own_wait, (redis.call('GET', put_off) or 0) - now) + grace
  end
  if own_wait > 0 then return {0, tostring(own_wait)} end
  if all_wait > 0 then
    if ahead == 0 then redis.call('SET', put_off, now + all_wait, 'PX', life) end
    return {0, tostring(all_wait)}
  end
  redis.call('ZREMRANGEBYRANK', queue, 0, ahead)
end

local function fill(key, empty_at)
  redis.call('SET', key, empty_at, 'PX', math.ceil((empty_at - now) * 1000) + 1000)
end
fill(own, math.max(own_empty, now + wait) + interval)
fill(all, math.max(all_empty, now) + total_interval)
-- Anyone can cause replies, so they must not count against new tables.
if counted_in ~= '' and writer ~= 'mail' then
  add_load(1 / memory, memory, counted_in, most_counted)
end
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

    @property
    def most_load_for_first_tables(self) -> float:
        return _FOR_FIRST_TABLES / self.paces().total.interval

    def account(self, of_contests: bool) -> tuple[str, float]:
        """The moving average that a load is added to, and the most that it may hold."""
        if of_contests:
            return "load:pupils", _FOR_CONTESTS / self.paces().total.interval
        return "load", inf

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
        self._rates = rates
        self._terms = cache(self._terms_for)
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
        payer, terms = await self._payer(chat), self._terms(urgency, chat > 0, is_booked)
        granted, wait, *may_edit = await self._keys.run(_SPEND, payer, writer, int(is_new), *terms)
        return Permit(bool(granted), float(wait), bool(may_edit))

    def _terms_for(self, urgency: Urgency, is_private: bool, is_booked: bool) -> list[str]:
        rates, claim, total = self._rates, urgency.value, self._paces.total
        pace = self._paces.private if is_private else self._paces.group
        is_load = claim.rank and not is_booked
        terms = (
            *claim._replace(booking=claim.booking * rates.second),
            *(pace.interval, pace.burst, total.interval, total.burst, rates.memory),
            *(rates.account(urgency is Urgency.CONTEST) if is_load else ("", "")),
        )
        return [*map(str, terms)]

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
