"""The one clock by which all workers time tables. It never goes back, whatever a host's does."""

import time
from collections.abc import Callable

from tgbot.store.redis.connection import Connection, Script

Clock = Callable[[], float]

# A running worker brings its own reading, and the furthest one wins. A worker that has just
# started goes on from the last reading stored, by as much as Redis's host has counted since.
_AGREE = Script("""#!lua flags=allow-oom
local key, mine, running = ARGV[1], tonumber(ARGV[2]), ARGV[3] == '1'
local time = redis.call('TIME')
local host = time[1] + time[2] / 1e6
local stored = redis.call('HMGET', key, 'at', 'host')
local at, host_then = tonumber(stored[1]), tonumber(stored[2])
if at and host_then then
  mine = running and math.max(mine, at) or at + math.max(0, host - host_then)
end
local reading = string.format('%.6f', mine)
redis.call('HSET', key, 'at', reading, 'host', string.format('%.6f', host))
redis.call('EXPIRE', key, 60 * 86400)
return reading
""")


def steady_clock() -> Clock:
    """Starts from the host's time, and then ignores its corrections."""
    start = time.time() - time.monotonic()
    return lambda: start + time.monotonic()


class SharedClock:
    def __init__(self, connection: Connection, key: str, own: Clock) -> None:
        self._connection = connection
        self._key = key
        self._own = own
        self._offset = 0.0
        self.agreed = False

    def __call__(self) -> float:
        return self._own() + self._offset

    async def agree(self) -> None:
        running, own = self.agreed, self._own()
        reading = await self._connection.run(_AGREE, self._key, own + self._offset, int(running))
        if running:
            self._offset = max(self._offset, float(reading) - self._own())
        elif not self.agreed:
            # The reading was taken somewhere between asking and now: too early is put right by
            # the next agreement, and too late never would be.
            unchanged = abs(float(reading) - own) < 1e-3
            self._offset, self.agreed = 0 if unchanged else float(reading) - self._own(), True
