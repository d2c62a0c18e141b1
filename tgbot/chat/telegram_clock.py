"""The time by Telegram's clock, against which its messages are dated. The host's may be wrong."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import inf

_FRESH_SECONDS = 10


class TelegramClock:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._offset: float | None = None
        self._read_at = -inf

    def read_header(self, date: str | None) -> None:
        if date and time.monotonic() - self._read_at > _FRESH_SECONDS:
            with suppress(ValueError):
                self.read(parsedate_to_datetime(date).timestamp())

    def read(self, whole_seconds: float) -> None:
        self._read_at = time.monotonic()
        self._offset = whole_seconds + 0.5 - self._read_at

    def __call__(self) -> float:
        """The host's time until Telegram has told its own."""
        return time.time() if self._offset is None else time.monotonic() + self._offset

    def age_of(self, date: int) -> float:
        """A self-hosted server sends no Date. Only what waited for the start can then be old."""
        if self._offset is None and time.monotonic() - self._started > _FRESH_SECONDS:
            return 0
        return self() - date
