"""Waiting for a condition without spinning."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Changes:
    """Wakes those who wait on one thing: a chat, a press, or everything."""

    __slots__ = ("_waiting",)

    def __init__(self) -> None:
        self._waiting: set[asyncio.Event] = set()

    def notify(self) -> None:
        for waiter in self._waiting:
            waiter.set()

    async def until(
        self,
        predicate: Callable[[], T | None],
        seconds: float | None,
        recheck: float | None = None,
    ) -> T:
        """The predicate's first truthy value. `recheck` also tries it that often, unwoken."""
        if value := predicate():
            return value
        woken = asyncio.Event()
        loop = asyncio.get_running_loop()
        self._waiting.add(woken)
        try:
            async with asyncio.timeout(seconds):
                while True:
                    timer = loop.call_later(recheck, woken.set) if recheck else None
                    await woken.wait()
                    woken.clear()
                    if timer:
                        timer.cancel()
                    if value := predicate():
                        return value
        finally:
            self._waiting.discard(woken)
