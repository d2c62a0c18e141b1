"""Saying that this worker lives, and taking over the deliveries of those that do not."""

import time

from tgbot.hosting.background import Alarm
from tgbot.store.clock import Clock
from tgbot.store.store import Store

BEAT_SECONDS = 1
_DEAD_AFTER = 2.5 * BEAT_SECONDS
# After an outage of Redis, every worker looks dead until it has found its way back.
_DOUBT_SECONDS = 6


class Heartbeat:
    def __init__(
        self, store: Store, worker: str, deliveries: Alarm, clock: Clock = time.monotonic
    ) -> None:
        self._store = store
        self._worker = worker
        self._clock = clock
        self._deliveries = deliveries
        self._last: float | None = None
        self._judges_from = 0.0

    async def beat(self) -> None:
        await self._store.controls.beat(self._worker)
        now, last = self._clock(), self._last
        self._last = now
        if last is None:
            return
        if now - last > 2 * BEAT_SECONDS:
            self._judges_from = now + _DOUBT_SECONDS
        if now >= self._judges_from and await self._store.jobs.take_over(_DEAD_AFTER):
            self._deliveries.set(self._store.clock())
