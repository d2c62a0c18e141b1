"""Work that goes on beside the handlers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic

from tgbot.store.clock import Clock
from tgbot.store.jobs import Claimed, Work
from tgbot.store.redis.connection import StoreUnavailable

log = logging.getLogger(__name__)

# Other workers' work is noticed within this time; our own sets the alarm.
_IDLE_SECONDS = 0.25
_BUSY_SECONDS = 0.005
_CAPACITY = 200


class Tasks:
    """Tasks that nobody awaits, kept so that they can be waited for at shutdown."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)

    async def drain(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._running:
                    await asyncio.wait(self._running)
        await self.cancel()

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)


class Alarm:
    """Rings at the earliest moment that it has been set for, and at least every so often."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._at = 0.0
        self._moved = asyncio.Event()

    def set(self, moment: float) -> None:
        if moment < self._at:
            self._at = moment
            self._moved.set()

    def wind(self) -> None:
        self._at = self._clock() + _IDLE_SECONDS

    async def rings(self) -> None:
        with suppress(TimeoutError):
            while (delay := self._at - self._clock()) > 0:
                self._moved.clear()
                async with asyncio.timeout(min(delay, _IDLE_SECONDS)):
                    await self._moved.wait()


class Pump(Generic[Work]):
    """Claims work from Redis as it falls due, and runs each piece as a task of its own."""

    def __init__(
        self,
        claim: Callable[[int], Awaitable[Claimed[Work]]],
        perform: Callable[[Work], Coroutine[Any, Any, None]],
        alarm: Alarm,
    ) -> None:
        self.tasks = Tasks()
        self.alarm = alarm
        self._claim = claim
        self._perform = perform

    async def run(self) -> None:
        while True:
            self.alarm.wind()
            try:
                claimed = await self._claim(max(0, _CAPACITY - len(self.tasks)))
            except StoreUnavailable:
                pass
            except Exception:
                log.exception("Could not claim work")
            else:
                for work in claimed.work:
                    self.tasks.start(self._perform(work))
                self.alarm.set(claimed.next_at)
            await asyncio.sleep(_BUSY_SECONDS)
            await self.alarm.rings()
