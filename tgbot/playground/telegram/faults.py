"""Faults to inject into calls and updates."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from .errors import ApiError
from .model import Chat

CallFault = Literal[
    "429",  # refuse, asking for a wait of `retry_after`
    "5xx",  # refuse with 502
    "error",  # refuse with `error`
    "garbage",  # do nothing, and reply 200 with a body that is not JSON
    "garbage_after",  # act, then the same
    "hang_before",  # do nothing, stay silent for `seconds`, and drop the connection
    "hang_after",  # act, then the same
    "held",  # act after `seconds`, 8 at most, as the server does through a short flood wait
    "drop",  # act, and drop the connection at once
]
UpdateFault = Literal[
    "repeat",  # deliver an update again a moment later
    "reorder",  # hold an update back a moment, so that later ones overtake it
]
_UPDATE_FAULTS = get_args(UpdateFault)


@dataclass(eq=False)
class Fault:
    kind: CallFault | UpdateFault
    method: str | None = None
    chat: Chat | None = None
    times: int | None = 1
    """How many more times it strikes; None is a standing fault."""
    chance: float = 1.0
    retry_after: int = 1
    seconds: float = 60.0
    error: ApiError | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(CallFault) + _UPDATE_FAULTS:
            raise ValueError(f"unknown kind of fault: {self.kind!r}")

    def lift(self) -> None:
        self.times = 0


class Faults:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.struck: Counter[str] = Counter()
        self._faults: list[Fault] = []

    def add(self, fault: Fault) -> Fault:
        self._faults = [*(other for other in self._faults if other.times != 0), fault]
        return fault

    def clear(self) -> None:
        self._faults = []

    def draw(self, method: str | None, chat_id: object) -> Fault | None:
        """The fault that strikes this call, or with no method, this update."""
        for fault in self._faults:
            if (
                fault.times != 0
                and (fault.kind in _UPDATE_FAULTS) == (method is None)
                and fault.method in (None, method)
                and (fault.chat is None or fault.chat.id == chat_id)
                and self.random.random() < fault.chance
            ):
                if fault.times is not None:
                    fault.times -= 1
                self.struck[fault.kind] += 1
                return fault
        return None
