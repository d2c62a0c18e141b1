"""Logging a chat that keeps failing: soon, then rarely, and once when it is well again."""

import logging
import time
from collections import OrderedDict
from dataclasses import dataclass

log = logging.getLogger(__name__)

_FAILURES_UNTIL_LOGGED = 3
_SECONDS_UNTIL_LOGGED = 5
_SECONDS_BETWEEN_LINES = 600
_CHATS_REMEMBERED = 10_000


@dataclass(slots=True)
class _Trouble:
    since: float
    failures: int = 0
    logged_at: float | None = None


class Troubles:
    def __init__(self) -> None:
        self._chats: OrderedDict[object, _Trouble] = OrderedDict()

    def failed(self, chat: object, reason: object, began: float, pause: float = 0) -> None:
        """`began` is the call's start by `time.monotonic`, and `pause` the wait after it."""
        now, trouble = time.monotonic(), self._chats.setdefault(chat, _Trouble(began))
        trouble.failures += 1
        if len(self._chats) > _CHATS_REMEMBERED:
            self._chats.popitem(last=False)
        if trouble.logged_at is None:
            lasts = now + pause - trouble.since >= _SECONDS_UNTIL_LOGGED
            is_due = lasts or trouble.failures >= _FAILURES_UNTIL_LOGGED
        else:
            is_due = now - trouble.logged_at >= _SECONDS_BETWEEN_LINES
        if is_due:
            trouble.logged_at = now
            log.warning("Writes to a chat keep failing: %s", reason, extra={"chat": chat})

    def succeeded(self, chat: object) -> None:
        trouble = self._chats.pop(chat, None)
        if trouble and trouble.logged_at is not None:
            seconds = time.monotonic() - trouble.since
            log.info("A chat takes writes again, after %.0f s", seconds, extra={"chat": chat})
