"""Whether what players press is known to reach the bot. While it is not, no turn runs out.

A long poll can die without a sign, and a webhook's silence looks like nobody playing. So before
anyone is timed out, Telegram is asked whether it still holds updates.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf

from tgbot.chat.api import Api
from tgbot.chat.failures import CallError, TokenRefusedError
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)

_ASKING_SECONDS = 3
_IDLE_SECONDS = 30


async def _holds_nothing(held: int, failing: bool) -> bool:
    return not held


class Arrivals:
    def __init__(self, api: Api, store: Store, timing: Timing) -> None:
        self._api = api
        self._store = store
        self._timing = timing
        self._caught_up_to = -inf
        self._doubt_since: float | None = None
        self._is_answered = True
        self._has_warned = False
        self._wanted = asyncio.Event()
        self._answered = asyncio.Event()
        # Set by the intake. Given how many updates Telegram holds, and whether it has just failed
        # to post one, says whether they are only on their way.
        self.is_flowing: Callable[[int, bool], Awaitable[bool]] = _holds_nothing

    @property
    def have_stopped(self) -> bool:
        since = self._doubt_since
        return since is not None and self._store.clock() - since > self._timing.outage

    @property
    def telegram_is_away(self) -> bool:
        """It does not answer at all."""
        return self.have_stopped and not self._is_answered

    def doubt(self) -> None:
        """Something suggests that Telegram is away: find out."""
        self._wanted.set()

    async def has_caught_up(self, moment: float) -> bool:
        """Whether everything sent before this moment has been dealt with."""
        if self._caught_up_to < moment and self._doubt_since is None:
            self._wanted.set()
            await self._answered.wait()
        return self._caught_up_to >= moment and not self.have_stopped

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
            await asyncio.sleep(self._timing.first_retry / 2)

    async def _find_out(self) -> None:
        asked = self._store.clock()
        trouble = await self._trouble()
        if trouble and self._doubt_since is None:
            self._doubt_since = asked
        if self.have_stopped:
            if trouble and not self._has_warned:
                self._has_warned = True
                log.warning("Updates are not arriving, so no turn runs out: %s", trouble)
            with suppress(StoreUnavailable):
                await self._store.jobs.note_outage()
        if trouble:
            self._wanted.set()
            await asyncio.sleep(self._timing.first_retry)
            return
        if self._has_warned:
            self._has_warned = False
            log.info("Updates are arriving again")
        self._doubt_since = None
        self._caught_up_to = asked

    async def _trouble(self) -> str | None:
        try:
            info = await self._api.call("getWebhookInfo", _ASKING_SECONDS)
            held, failed_at = int(info["pending_update_count"]), info.get("last_error_date", 0)
        except TokenRefusedError:
            raise
        except (CallError, KeyError, TypeError, ValueError) as failure:
            self._is_answered = False
            return str(failure)
        self._is_answered = True
        failing = self._api.clock() - failed_at < self._timing.outage
        return None if await self.is_flowing(held, failing) else f"Telegram holds {held} of them"
