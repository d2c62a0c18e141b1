"""Who goes first when the token's allowance is booked up."""

from enum import Enum
from typing import NamedTuple


class Claim(NamedTuple):
    """What a write may ask of the allowances."""

    # How many seconds ahead it may book its place in the token's allowance.
    # On a full token, the most urgent write waits for all that is booked.
    booking: float
    # Its rank in the line of those who found that booked up.
    rank: int = 0
    # How many of its chat's intervals it lets later writes go first.
    patience: float = 0
    # How much of its chat's burst it leaves alone.
    spare: int = 0
    # With no rank it does not join the line, but tries again after so many seconds, or twice that.
    pause: float = 0


class Urgency(Enum):
    """As the token fills, these give way from the last upwards."""

    REPLY = Claim(2.0, 1)  # to a command
    NEEDED = Claim(1.5, 2)  # play waits for it
    NEWS = Claim(0.3, 3)  # such as a new lot, for someone who need not act
    CONTEST = Claim(0.25, 4)  # a pupil's next step
    ASIDE = Claim(0.25, 4, patience=1.5)  # a picture, or a letter to many
    DRAFT = Claim(0.2, patience=0.5, spare=1, pause=0.4)
    OWN_MOVE = Claim(0.15, patience=0.5, spare=1, pause=0.6)  # its maker has had the pop-up
    WATCHING = Claim(0.1, patience=0.5, spare=1, pause=1.5)

    @property
    def is_urgent(self) -> bool:
        return 0 < self.value.rank <= Urgency.NEEDED.value.rank

    @property
    def takes_leftovers(self) -> bool:
        """Such a write is no load, and is never late."""
        return not self.value.rank


# A place in the line is a rank times this, and the time of coming.
_RANKS_APART = 10**10

# The line goes by rank, and then in the order of coming. Each writer is told when to come back, and
# loses its place if it does not.
LINE = f"""
local line, expected = prefix .. 'line', prefix .. 'line:expected'

local function has_waited(writer)
  local place = redis.call('ZSCORE', line, writer)
  return place and place % {_RANKS_APART} < now - 0.01
end

local function leave_line(writer)
  if redis.call('ZREM', line, writer) == 1 then redis.call('ZREM', expected, writer) end
end

-- The seconds until this writer may book, given how far the allowance is `booked` beyond its reach.
local function wait_in_line(writer, rank, booked, interval)
  if booked <= 0 and redis.call('EXISTS', line) == 0 then return 0 end
  for _, gone in ipairs(redis.call('ZRANGE', expected, '-inf', now - 1, 'BYSCORE')) do
    leave_line(gone)
  end
  if rank == 0 then return booked + redis.call('ZCARD', line) * interval end
  redis.call('ZADD', line, 'LT', rank * {_RANKS_APART} + now, writer)
  local excess = booked + redis.call('ZRANK', line, writer) * interval
  local wait = excess > 0 and excess + interval or 0
  redis.call('ZADD', expected, now + wait, writer)
  for _, key in ipairs({{line, expected}}) do redis.call('EXPIRE', key, 600) end
  return wait
end
"""
