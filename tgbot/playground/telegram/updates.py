"""Updates that wait for the bot, and long polling for them."""

import asyncio
import contextlib
import itertools
import math
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from .changes import Changes
from .errors import conflict
from .faults import Faults
from .model import Json, Press

PRESS_SECONDS = 150
MESSAGE_SECONDS = 24 * 3600
_LONGEST_MISCHIEF = 0.3
_SAME_OFFSET_SECONDS = 0.5
_LEAST_REPEATED_POLL = 3


@dataclass(eq=False, slots=True)
class Pending:
    update: Json
    lane: Hashable
    """A webhook keeps order only within a lane."""
    expires_at: float
    press: Press | None = None
    delivered: bool = False

    @property
    def expired(self) -> bool:
        return time.monotonic() > self.expires_at

    def hand_over(self) -> Json:
        self.delivered = True
        if self.press and self.press.delivered_at is None:
            self.press.delivered_at = time.monotonic()
        return self.update


class Updates:
    def __init__(self, faults: Faults) -> None:
        self.pending: dict[Pending, None] = {}
        self.allowed: list[str] = []
        self.changes = Changes()
        self.forward: Callable[[Pending], None] | None = None
        """Set while a webhook takes the updates."""
        self._faults = faults
        self._ids = itertools.count(1000)
        self._held_back = 0
        self.time_scale = 1.0
        self._last_poll: tuple[int | None, float] = None, -math.inf
        self._newest_poll = object()

    @property
    def all_acknowledged(self) -> bool:
        return not self.pending and not self._held_back

    def push(
        self, update: Json, chat_id: int | None = None, press: Press | None = None, age: float = 0
    ) -> Json | None:
        """Queue an update, unless the bot has asked not to get its kind."""
        if self.allowed and not any(kind in update for kind in self.allowed):
            return None
        pending = _pending(update, press, age)
        fault = self._faults.draw(None, chat_id)
        if fault and fault.kind == "reorder":
            self._hold_back(pending)
        else:
            self._queue(pending)
        if fault and fault.kind == "repeat":
            self._hold_back(replace(pending))
        return update

    def push_unfiltered(self, update: Json) -> Json:
        self._queue(_pending(update, None, 0))
        return update

    def acknowledge(self, *done: Pending) -> None:
        for pending in done:
            self.pending.pop(pending, None)
        if done:
            self.changes.notify()

    def interrupt_poll(self) -> None:
        self._newest_poll = object()
        self.changes.notify()

    async def poll(self, params: Json) -> list[Json]:
        if self.forward:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )
        self.interrupt_poll()
        this_poll = self._newest_poll
        self.allowed = params.get("allowed_updates", self.allowed)
        offset, now = params.get("offset", 0), time.monotonic()
        limit, seconds = min(max(params.get("limit", 100), 1), 100), params.get("timeout", 0)
        # The server slows down a bot that asks for the same updates over and over.
        since = now - self._last_poll[1] if offset == self._last_poll[0] else math.inf
        self._last_poll = offset, now
        limit = 1 if since < _SAME_OFFSET_SECONDS else limit
        if since < _LEAST_REPEATED_POLL * self.time_scale:
            seconds = max(seconds, _LEAST_REPEATED_POLL * self.time_scale)
        self._confirm(offset)
        with contextlib.suppress(TimeoutError):
            await self.changes.until(
                lambda: bool(self.pending) or self._newest_poll is not this_poll,
                seconds,
            )
        if self.forward:
            raise conflict("terminated by setWebhook request")
        if self._newest_poll is not this_poll:
            raise conflict(
                "terminated by other getUpdates request; "
                "make sure that only one bot instance is running"
            )
        return [pending.hand_over() for pending in itertools.islice(self.pending, limit)]

    def _confirm(self, offset: int) -> None:
        if offset < 0:
            self.acknowledge(*list(self.pending)[:offset])
        # A repeat has an old id, so only what the bot has seen can be confirmed.
        self.acknowledge(
            *(
                pending
                for pending in self.pending
                if pending.expired or (pending.delivered and pending.update["update_id"] < offset)
            )
        )

    def _queue(self, pending: Pending) -> None:
        if "update_id" not in pending.update:
            pending.update["update_id"] = next(self._ids)
        if not pending.expired:
            self.pending[pending] = None
            if self.forward:
                self.forward(pending)
        self.changes.notify()

    def _hold_back(self, pending: Pending) -> None:
        def release() -> None:
            self._held_back -= 1
            self._queue(pending)

        self._held_back += 1
        delay = self._faults.random.uniform(0, _LONGEST_MISCHIEF)
        asyncio.get_running_loop().call_later(delay, release)


def _pending(update: Json, press: Press | None, age: float) -> Pending:
    seconds = PRESS_SECONDS if "callback_query" in update else MESSAGE_SECONDS
    return Pending(update, _lane(update), time.monotonic() + seconds - age, press)


def _lane(update: Json) -> Hashable:
    match update:
        case {"callback_query": {"from": {"id": int(user_id)}}}:
            return "presses", user_id
        case {"inline_query": {"from": {"id": int(user_id)}}}:
            return "queries", user_id
        case {"message": {"chat": {"id": int(chat_id)}}}:
            return "messages", chat_id
        case {"my_chat_member": {"chat": {"id": int(chat_id)}}}:
            return "membership", chat_id
    return "others"
