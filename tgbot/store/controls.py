"""What the operator has ordered, who is running, and whether a new table is let in."""

from typing import NamedTuple

from tgbot.store.budgets import Rates
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.store.load import LOAD, Priority, account_for
from tgbot.tables.faults import TableFault

# A worker that has not been heard of for so long is taken to be dead.
HEARTBEAT_SECONDS = 4

# What a lively table costs, in writes a second.
_A_TABLE = 0.35

# By Redis's own time, since the operator's commands may run on another host.
_ALIVE = f"""
local time = redis.call('TIME')
local moment = time[1] + time[2] / 1e6
local workers, oldest = prefix .. 'workers', moment - {HEARTBEAT_SECONDS}
"""

_BEAT = writes_even_if_full(
    "worker, known_version",
    _ALIVE
    + """
redis.call('ZREMRANGEBYSCORE', workers, '-inf', '(' .. oldest)
redis.call('ZADD', workers, moment, worker)
redis.call('EXPIRE', workers, 60)
local version = redis.call('HGET', prefix .. 'orders', 'version') or ''
if version == known_version then return {version} end
return {version, redis.call('SMEMBERS', prefix .. 'blocked')}
""",
)

_RETIRE = writes_even_if_full("worker", "redis.call('ZREM', prefix .. 'workers', worker)")

_BLOCK = writes(
    "id, on",
    """
local time = redis.call('TIME')
redis.call('HSET', prefix .. 'orders', 'format', FORMAT, 'version', time[1] .. '.' .. time[2])
return redis.call(on == '1' and 'SADD' or 'SREM', prefix .. 'blocked', id)
""",
)

_DRAIN = writes(
    "on",
    """
redis.call('HSET', prefix .. 'orders', 'format', FORMAT, 'draining', on)
if on == '0' then redis.call('HDEL', prefix .. 'orders', 'refused') end
""",
)

_STATUS = reads(
    "",
    _ALIVE
    + LOAD
    + """
return {
  redis.call('ZCOUNT', workers, oldest, 'inf'),
  redis.call('HGET', prefix .. 'orders', 'draining') == '1' and 1 or 0,
  redis.call('SCARD', prefix .. 'blocked'),
  tostring(load_to_expect()),
  redis.call('HGET', prefix .. 'pulse', 'at') or '0',
  redis.call('HGET', prefix .. 'pulse', 'resumed') or '0',
}
""",
)

_ADMIT = writes(
    "most, cost, memory, account, most_counted",
    LOAD
    + """
if redis.call('HGET', prefix .. 'orders', 'draining') == '1' then
  redis.call('HSET', prefix .. 'orders', 'refused', 1)
  return 'draining'
end
if load_to_expect() >= tonumber(most) then
  redis.call('HSET', prefix .. 'load', 'refused_at', ARGV[2])
  return 'busy'
end
add_load(cost, memory, account, most_counted)
""",
)

_EXPECT = writes_even_if_full(
    "cost, memory, account, most", LOAD + "add_load(cost, memory, account, most)"
)


class Status(NamedTuple):
    workers: int
    draining: bool
    blocked: int
    # The writes a second that cannot be done without, of late and to be expected.
    load: float
    # When a worker, of any release, last ran a clock, and when the last outage ended.
    pulse: float
    resumed: float


class ControlStore:
    def __init__(self, keys: Keyspace, rates: Rates) -> None:
        self._keys = keys
        self._rates = rates
        self._version = b"unknown"
        self.most_load = rates.most_load
        # The chats and people that are shut out, as of the last heartbeat.
        self.blocked: frozenset[int] = frozenset()

    async def beat(self, worker: str) -> None:
        self._version, *changed = await self._keys.run(_BEAT, worker, self._version)
        if changed:
            self.blocked = frozenset(map(int, changed[0]))

    async def retire(self, worker: str) -> None:
        await self._keys.run(_RETIRE, worker)

    async def block(self, chat_or_user: int, on: bool) -> bool:
        """False if it was so already."""
        return bool(await self._keys.run(_BLOCK, chat_or_user, int(on), replicated=True))

    async def drain(self, on: bool) -> None:
        await self._keys.run(_DRAIN, int(on), replicated=True)

    async def status(self) -> Status:
        workers, draining, blocked, load, pulse, resumed = await self._keys.run(_STATUS)
        return Status(workers, bool(draining), blocked, float(load), float(pulse), float(resumed))

    async def admit(self, priority: Priority = Priority.USUAL) -> TableFault | None:
        """A table that is let in counts at once, or a crowd would all get in before it showed."""
        most = priority.value * self._rates.capacity
        refusal = await self._keys.run(_ADMIT, most, *self._load_of(1, priority))
        return TableFault(refusal.decode()) if refusal else None

    async def give_back(self, priority: Priority = Priority.USUAL) -> None:
        """What was admitted has been refused for another reason."""
        await self._keys.run(_EXPECT, *self._load_of(-1, priority))

    async def expect_play(self) -> None:
        """A lobby has begun, and may have been quiet for long."""
        await self._keys.run(_EXPECT, *self._load_of(0.5, Priority.USUAL))

    def _load_of(self, tables: float, priority: Priority) -> tuple[float, float, str, float]:
        rates = self._rates
        account = account_for(rates.capacity, of_contests=priority is Priority.OF_A_CONTEST)
        return tables * _A_TABLE / rates.second, rates.memory, *account
