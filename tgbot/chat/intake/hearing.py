"""Whether what players press is known to reach the bot. While it is not, no turn runs out.

A long poll can die without a sign, and a webhook's silence looks like nobody playing. So before
anyone is timed out, Telegram is asked whether it still holds updates.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf

from tgbot.chat.failures import CallError, TokenRefusedError
from tgbot.chat.front import ChatFront
from tgbot.store.redis.connection import StoreUnavailable

log = logging.getLogger(__name__)

_ASKING_SECONDS = 3
_IDLE_SECONDS = 30


async def _holds_nothing(held: int, failing: bool) -> bool:
    return not held


class Hearing:
    def __init__(self, front: ChatFront) -> None:
        self._front = front
        self._heard_until = -inf
        self._doubt_since: float | None = None
        self._is_answered = True
        self._has_warned = False
        self._wanted = asyncio.Event()
        self._answered = asyncio.Event()
        # Set by the intake. Given how many updates Telegram holds, and whether it has just failed
        # to post one, says whether they are only on their way.
        self.is_flowing: Callable[[int, bool], Awaitable[bool]] = _holds_nothing

    @property
    def deaf(self) -> bool:
        since = self._doubt_since
        return since is not None and self._front.now() - since > self._front.timing.outage

    @property
    def cut_off(self) -> bool:
        """Telegram does not answer at all."""
        return self.deaf and not self._is_answered

    def doubt(self) -> None:
        """Something suggests that Telegram is away: find out."""
        self._wanted.set()

    async def has_heard(self, moment: float) -> bool:
        """Whether everything sent before this moment has been dealt with."""
        if self._heard_until < moment and self._doubt_since is None:
            self._wanted.set()
            await self._answered.wait()
        return self._heard_until >= moment and not self.deaf

    async def run(self) -> None:
        while True:
            # Even an idle bot must learn that its token is revoked, or its webhook out of reach.
            with suppress(TimeoutError):
                async with asyncio.timeout(_IDLE_SECONDS):
                    await self._wanted.wait()
            self._wanted.clear()
            answered, self._answered = self._answered, asyncio.Event()
            try:
                await self._find_out()
            finally:
                answered.set()
            await asyncio.sleep(self._front.timing.first_retry / 2)

    async def _find_out(self) -> None:
        front, asked = self._front, self._front.now()
        trouble = await self._trouble()
        if trouble and self._doubt_since is None:
            self._doubt_since = asked
        if self.deaf:
            if trouble and not self._has_warned:
                self._has_warned = True
                log.warning("Updates are not arriving, so no turn runs out: %s", trouble)
            with suppress(StoreUnavailable):
                await front.store.jobs.note_outage()
        if trouble:
            self._wanted.set()
            await asyncio.sleep(front.timing.first_retry)
            return
        if self._has_warned:
            self._has_warned = False
            log.info("Updates are arriving again")
        self._doubt_since = None
        self._heard_until = asked

    async def _trouble(self) -> str | None:
        front = self._front
        try:
            info = await front.api.call("getWebhookInfo", _ASKING_SECONDS)
            held, failed_at = int(info["pending_update_count"]), info.get("last_error_date", 0)
        except TokenRefusedError:
            raise
        except (CallError, KeyError, TypeError, ValueError) as failure:
            self._is_answered = False
            return str(failure)
        self._is_answered = True
        failing = front.api.clock() - failed_at < front.timing.outage
        return None if await self.is_flowing(held, failing) else f"Telegram holds {held} of them"
