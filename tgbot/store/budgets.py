"""Allowances for sending, shared by all workers.

Each is a leaky bucket kept as one number: the time at which the bucket is empty again. A small
burst and then an even pace spread an allowance over its minute, with no freeze at the end.
"""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from tgbot.store.keyspace import Keyspace, tidies


class Urgency(Enum):
    """How many of the chat's intervals a write lets later ones go first, and how many seconds
    ahead it may book its place in the bot's total allowance.
    """

    NEEDED = (0, 2.0)  # play waits for it
    NEWS = (0.5, 0.5)
    ASIDE = (1.5, 0.5)


# Writers that find the bucket full queue by the end of their patience, so none is starved.
_SPEND = tidies(
    "chat, writer, patience, booking, interval, burst, total_interval, total_burst",
    """
local own, all = prefix .. 'budget:' .. chat, prefix .. 'budget:all'
local queue = prefix .. 'queue:' .. chat
local state = redis.call('MGET', own, all, prefix .. 'hold:' .. chat)
local own_empty, all_empty = tonumber(state[1] or 0), tonumber(state[2] or 0)
local own_wait = math.max(own_empty - (burst - 1) * interval, tonumber(state[3] or 0)) - now

if own_wait > 0 or redis.call('EXISTS', queue) == 1 then
  redis.call('ZADD', queue, 'LT', now + patience * interval, writer)
  redis.call('EXPIRE', queue, math.ceil(math.max(own_wait, 0) + interval) + 60)
  local ahead = redis.call('ZRANK', queue, writer)
  -- Those ahead have a moment to come. If they do not, they have died or changed their minds.
  if ahead > 0 and own_wait <= 0 then own_wait = own_wait + interval / 6 end
  if own_wait > 0 then return {0, tostring(own_wait)} end
  redis.call('ZREMRANGEBYRANK', queue, 0, ahead)
end
local wait = math.max(0, all_empty - (total_burst - 1) * total_interval - now)
if wait > tonumber(booking) then return {0, tostring(wait)} end

local function fill(key, empty_at)
  redis.call('SET', key, empty_at, 'PX', math.ceil((empty_at - now) * 1000) + 1000)
end
fill(own, math.max(own_empty, now + wait) + interval)
fill(all, math.max(all_empty, now) + total_interval)
return {1, tostring(wait)}
""",
)

_HOLD = tidies(
    "chat, seconds",
    """
local key = prefix .. 'hold:' .. chat
if now + seconds > tonumber(redis.call('GET', key) or 0) then
  redis.call('SET', key, now + seconds, 'PX', math.ceil(seconds * 1000) + 1)
end
""",
)


class Pace(NamedTuple):
    burst: int
    interval: float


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

    def paces(self) -> tuple[Pace, Pace, Pace]:
        """Windows are taken a little long, since messages take uneven times to arrive.

        A larger burst for groups would slow their pace, until a reply, a sale and the next board
        no longer fitted into ten seconds.
        """
        minute, five_seconds, second = (self.second * length for length in (61, 6, 1.15))
        return (
            _pace(self.group // 10, (self.group, minute), (self.group // 4, five_seconds)),
            _pace(self.private // 20, (self.private, minute)),
            _pace(self.total // 10, (self.total, second)),
        )


class Permit(NamedTuple):
    """Granted: send after `wait` seconds. Otherwise ask again then."""

    granted: bool
    wait: float


class BudgetStore:
    def __init__(self, keys: Keyspace, rates: Rates) -> None:
        self._keys = keys
        self._group, self._private, self._total = rates.paces()

    async def spend(self, chat: int, writer: str, urgency: Urgency) -> Permit:
        pace = self._private if chat > 0 else self._group
        granted, wait = await self._keys.run(
            _SPEND,
            chat,
            writer,
            *urgency.value,
            pace.interval,
            pace.burst,
            self._total.interval,
            self._total.burst,
        )
        return Permit(bool(granted), float(wait))

    async def hold(self, chat: int, seconds: float) -> None:
        """Send nothing to this one chat for a while."""
        await self._keys.run(_HOLD, chat, seconds)
