"""How much of the token's allowance is spoken for, which decides whether a new table is let in."""

from enum import Enum
from math import inf

# However much contests write, they count for no more than this share: the others go before them.
_FOR_CONTESTS = 0.5

# Moving averages of writes a second, which forget over `memory` seconds. Contests have their own.
LOAD = """
local function load(of)
  local stored = redis.call('HMGET', prefix .. of, 'rate', 'at', 'memory', 'most')
  local rate = stored[1] and stored[1] * math.exp(math.min(0, stored[2] - now) / stored[3]) or 0
  return math.min(rate, tonumber(stored[4] or 'inf'))
end

-- With what is kept for nights, whose own writes count only if they have had to wait.
local function load_to_expect()
  local total = load('load') + load('load:pupils')
  for _, rate in ipairs(redis.call('HVALS', prefix .. 'booked')) do total = total + rate end
  return total
end

local function add_load(rate, memory, of, most)
  local total = math.max(0, load(of) + rate)
  redis.call('HSET', prefix .. of, 'rate', total, 'at', ARGV[2], 'memory', memory, 'most', most)
  redis.call('EXPIRE', prefix .. of, 3600)
end
"""


class Priority(Enum):
    """Of a new table. Each value is the share of the allowance at which it is turned away."""

    USUAL = 0.8
    # The only table of a group is the last to be refused.
    GROUPS_FIRST = 0.9
    # Its contest was let in already.
    OF_A_CONTEST = inf


def account_for(capacity: float, of_contests: bool) -> tuple[str, float]:
    """The moving average that a load is added to, and the most that it may hold."""
    return ("load:pupils", _FOR_CONTESTS * capacity) if of_contests else ("load", inf)
