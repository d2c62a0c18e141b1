"""Counting how often something is asked for."""

import time
from collections.abc import Callable, Hashable

_SWEEP_AT = 1000


class Bucket:
    """So many at once for each key, and then so many a second."""

    def __init__(self, burst: float, per_second: float, clock: Callable[[], float]) -> None:
        self._interval = 1 / per_second
        self._depth = burst * self._interval
        self._clock = clock
        self._empty_at: dict[Hashable, float] = {}
        self._sweep_at = _SWEEP_AT

    def take(self, key: Hashable, cost: float = 1) -> bool:
        now = self._clock()
        filled = max(self._empty_at.get(key, 0) - now, 0) + cost * self._interval
        if filled > self._depth:
            return False
        self._empty_at[key] = now + filled
        if len(self._empty_at) > self._sweep_at:
            self._empty_at = {each: at for each, at in self._empty_at.items() if at > now}
            self._sweep_at = max(_SWEEP_AT, 2 * len(self._empty_at))
        return True

    def give_back(self, key: Hashable, cost: float = 1) -> None:
        if key in self._empty_at:
            self._empty_at[key] -= cost * self._interval


def once_a_minute() -> Bucket:
    """For a line in the log that anyone can cause."""
    return Bucket(1, 1 / 60, time.monotonic)
