"""Allowances for sending, shared by all workers.

Each is a leaky bucket kept as one number: the time at which the bucket is empty again. A small
burst and then an even pace spread an allowance over its minute, with no freeze at the end.
"""

import asyncio
import random
import time
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tgbot.store.jobs import JobKind
from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.store.line import LINE, Urgency
from tgbot.store.load import LOAD, Priority, account_for
from tgbot.tables.ids import ChatId, is_foreign

# Short, since a writer that stays away for a second loses its place in the line.
_A_MOMENT = 0.2

# Writers that find a chat's bucket full queue by the end of their patience, so none is starved.
_SPEND = writes_even_if_full(
    "chat, writer, is_new, booking, rank, is_urgent, patience, spare, interval, burst, "
    "total_interval, total_burst, memory, counted_in, most_counted",
    LOAD
    + LINE
    + """
-- None of this is worth a flush to disk, for which the next move would have to wait.
redis.set_repl(redis.REPL_REPLICA)
local own, all = prefix .. 'budget:' .. chat, prefix .. 'budget:all'
local queue = prefix .. 'queue:' .. chat
local hold = prefix .. 'hold:' .. chat
local state = redis.call('MGET', own, all, hold, hold .. ':new')
if is_new == '1' and tonumber(state[4] or 0) > now then
  return {0, tostring(state[4] - now), 'only edits'}
end
local own_empty, all_empty = tonumber(state[1] or 0), tonumber(state[2] or 0)
local held_until = tonumber(state[3] or 0)
local own_wait = math.max(own_empty - math.max(0, burst - 1 - spare) * interval, held_until) - now
-- Those in the queue have a moment to come. If they do not, they have died or changed their minds.
local grace = interval / 6
local wait = math.max(0, all_empty - (total_burst - 1) * total_interval - now)
local in_line, all_wait = chat .. ':' .. writer, 0
if own_wait <= 0 then
  all_wait = wait_in_line(in_line, tonumber(rank), wait - booking, total_interval)
end
-- One that is not urgent may wait for long, and must not keep its chat's other writes back.
if all_wait > 0 and is_urgent == '0' then return {0, tostring(all_wait), 'full'} end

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

-- When replies take much of the allowance, the tables' writes are few, but have to wait.
if is_urgent == '1' and has_waited(in_line) then add_load(1 / memory, memory, 'load', 'inf') end
leave_line(in_line)
local function fill(key, empty_at)
  redis.call('SET', key, empty_at, 'PX', math.ceil((empty_at - now) * 1000) + 1000)
end
fill(own, math.max(own_empty, now + wait) + interval)
fill(all, math.max(all_empty, now) + total_interval)
if counted_in ~= '' then add_load(1 / memory, memory, counted_in, most_counted) end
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
    def capacity(self) -> float:
        """The writes a second that can be kept up."""
        return 1 / self.paces().total.interval

    @property
    def most_load(self) -> float:
        return Priority.USUAL.value * self.capacity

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
        self._catching_up = asyncio.Lock()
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
        if self._catching_up.locked() and not urgency.is_urgent:
            # These can fill every gap, and the writes behind a stall would stay behind for good.
            return Permit(False, self._pause_for(urgency) or _A_MOMENT * self._rates.second)
        # Anyone can cause replies, so while there is room they must not count against new tables.
        is_load = not (urgency.takes_leftovers or is_booked or writer == JobKind.MAIL)
        payer, terms = await self._payer(chat), self._terms(urgency, chat > 0, is_load)
        granted, wait, *why = await self._keys.run(_SPEND, payer, writer, int(is_new), *terms)
        if why == [b"full"]:
            return Permit(False, max(float(wait), self._pause_for(urgency)))
        return Permit(bool(granted), float(wait), why == [b"only edits"])

    def _pause_for(self, urgency: Urgency) -> float:
        """By chance, or all who take leftovers would come back for the same free moment."""
        return urgency.value.pause * self._rates.second * random.uniform(1, 2)

    def _terms_for(self, urgency: Urgency, is_private: bool, is_load: bool) -> list[bytes]:
        rates, claim, total = self._rates, urgency.value, self._paces.total
        pace = self._paces.private if is_private else self._paces.group
        terms = (
            *(claim.booking * rates.second, claim.rank, int(urgency.is_urgent)),
            *(claim.patience, claim.spare),
            *(pace.interval, pace.burst, total.interval, total.burst, rates.memory),
            *(account_for(rates.capacity, urgency is Urgency.CONTEST) if is_load else ("", "")),
        )
        return [str(term).encode() for term in terms]

    async def await_turn(self, permit: Permit) -> None:
        """A process that stalls wakes all its waiting writes at once, so they are paced again."""
        if permit.wait:
            await asyncio.sleep(permit.wait)
        burst, interval = self._paces.total
        async with self._catching_up:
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
