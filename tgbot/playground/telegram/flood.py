"""Telegram's flood limits. Sends and edits share them; a refused call costs nothing."""

import math
import time
from collections import defaultdict, deque

from .errors import too_many_requests
from .model import Chat

# At most so many writes in any so many seconds.
GROUP_LIMITS = ((20, 60.0), (5, 5.0))
PRIVATE_LIMITS = ((60, 60.0), (10, 5.0))
TOTAL_LIMITS = ((30, 1.0),)
_LONGEST_COUNT = max(count for count, _ in GROUP_LIMITS + PRIVATE_LIMITS + TOTAL_LIMITS)


def _history() -> deque[float]:
    return deque(maxlen=_LONGEST_COUNT)


class FloodLimits:
    def __init__(self, time_scale: float) -> None:
        self._time_scale = time_scale
        self._by_chat: defaultdict[int, deque[float]] = defaultdict(_history)
        self._in_all = _history()

    def spend(self, chat: Chat) -> None:
        now = time.monotonic()
        in_chat = self._by_chat[chat.id]
        chat_limits = PRIVATE_LIMITS if chat.kind == "private" else GROUP_LIMITS
        free_at = max(
            (
                writes[-count] + seconds * self._time_scale
                for writes, limits in ((in_chat, chat_limits), (self._in_all, TOTAL_LIMITS))
                for count, seconds in limits
                if len(writes) >= count
            ),
            default=now,
        )
        if free_at > now:
            raise too_many_requests(math.ceil(free_at - now))
        in_chat.append(now)
        self._in_all.append(now)
