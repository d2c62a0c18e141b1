"""Long polling. The offset never passes an update whose effect is not yet stored."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any, TypedDict

from msgspec.json import Decoder

from tgbot.chat.api import UPDATE_KINDS, Api
from tgbot.chat.failures import CallError, ConflictError, FloodWaitError, TokenRefusedError
from tgbot.chat.handlers.callback_query import CallbackQuery
from tgbot.chat.intake.inbox import Inbox
from tgbot.chat.startup import persistently
from tgbot.hosting.background import Tasks
from tgbot.metrics import Metrics
from tgbot.screens.voices import Voices
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)

# A poll that has died without a sign is given up after these two together.
_POLL_SECONDS, _POLL_MARGIN = 10, 5
# Asked again for the same offset any sooner, Telegram gives the first update alone.
_SAME_OFFSET_PAUSE = 0.52
# A live poll brings what Telegram holds within this time.
_FLOWING_SECONDS = 2
# A slow update holds the offset back, but not the updates behind it.
_BATCH_PATIENCE = 0.1
_REPEAT_PAUSE = 0.5
_REPEATS = 1200
_LONGEST_PAUSE = 5

# Only a press is read in part.
_KINDS = dict.fromkeys(UPDATE_KINDS, Any) | {"update_id": int, "callback_query": CallbackQuery}
_Update = TypedDict("_Update", _KINDS, total=False)  # type: ignore[misc]


class _PollReply(TypedDict):
    result: list[_Update]


_POLL_REPLY = Decoder(_PollReply)


class Poller:
    def __init__(
        self, inbox: Inbox, api: Api, voices: Voices, timing: Timing, metrics: Metrics
    ) -> None:
        self._api = api
        self._voices = voices
        self._timing = timing
        self._metrics = metrics
        self._inbox = inbox
        self._tasks = Tasks()
        # The updates that Telegram still holds, because they are not acknowledged.
        self._held: dict[int, asyncio.Task[Any]] = {}
        self._fetching: asyncio.Timeout | None = None
        self._asked_for: int | None = None
        self._returned_at = 0.0
        self._returned = asyncio.Event()
        self.last_poll_worked = False

    async def is_flowing(self, held: int, _: bool) -> bool:
        """Starts the poll afresh if Telegram holds updates that it does not bring."""
        if held > len(self._held):
            self._returned.clear()
            try:
                async with asyncio.timeout(_FLOWING_SECONDS):
                    await self._returned.wait()
            except TimeoutError:
                if self._fetching and not self._fetching.expired():
                    self._fetching.reschedule(0)
                return False
        return not self._inbox.is_behind()

    async def run(self) -> None:
        await persistently("remove the webhook", lambda: self._api.call("deleteWebhook"))
        failures = 0
        while True:
            try:
                await self._poll()
                failures = 0
            except TokenRefusedError:
                raise
            except CallError as failure:
                self.last_poll_worked = False
                await self._pause_after(failure, failures)
                failures += 1

    async def _poll(self) -> None:
        """After a failure the poll returns at once, to tell quickly that all is well again."""
        offset = self._asked_for = self._offset()
        try:
            async with asyncio.timeout(None) as self._fetching:
                updates = await self._fetch(offset, _POLL_SECONDS if self.last_poll_worked else 0)
        except TimeoutError:
            log.warning("A long poll has fallen silent; starting another")
            return
        finally:
            self._fetching = None
        self.last_poll_worked, self._returned_at = True, time.monotonic()
        self._held = {
            number: task for number, task in self._held.items() if number >= (offset or 0)
        }
        for raw in updates:
            if raw["update_id"] not in self._held:
                self._held[raw["update_id"]] = self._tasks.start(self._take(raw))
        if unfinished := [task for task in self._held.values() if not task.done()]:
            await asyncio.wait(unfinished, timeout=_BATCH_PATIENCE)
        self._returned.set()
        if offset in self._held and not self._held[offset].done():
            rest = self._returned_at + _SAME_OFFSET_PAUSE - time.monotonic()
            await asyncio.wait([self._held[offset]], timeout=max(0, rest))

    def _offset(self) -> int | None:
        """None when nothing is held: after a quiet week, Telegram starts its numbers anew."""
        unfinished = [number for number, task in self._held.items() if not task.done()]
        return min(unfinished, default=max(self._held) + 1 if self._held else None)

    async def _fetch(self, offset: int | None, seconds: int) -> list[dict[str, Any]]:
        updates = await self._api.call(
            "getUpdates",
            seconds + _POLL_MARGIN,
            _POLL_REPLY,
            offset=offset,
            timeout=seconds,
            allowed_updates=UPDATE_KINDS,
        )
        if not isinstance(updates, list):
            raise CallError("the reply to getUpdates is no list")
        numbered = [
            raw
            for raw in updates
            if isinstance(raw, dict) and isinstance(raw.get("update_id"), int)
        ]
        if updates and not numbered:
            raise CallError("the reply to getUpdates holds no update")
        return numbered

    async def _take(self, raw: dict[str, Any]) -> None:
        for _ in range(_REPEATS):
            if await self._inbox.take(raw):
                return
            await asyncio.sleep(_REPEAT_PAUSE)
        self._metrics.dropped("update")
        log.error("Giving up an update: Redis has been away too long")

    async def _pause_after(self, failure: CallError, failures: int) -> None:
        pause = min(self._timing.first_retry * 2 ** min(failures, 8) / 4, _LONGEST_PAUSE)
        if isinstance(failure, ConflictError):
            self._metrics.error("conflict")
            log.error(
                "Another bot is using the token of @%s. Stop one of the two. Telegram says: %s",
                self._voices.username,
                failure,
            )
            pause = _LONGEST_PAUSE
        else:
            log.warning("Could not fetch updates: %s", failure)
        await asyncio.sleep(failure.seconds if isinstance(failure, FloodWaitError) else pause)

    async def drain(self, seconds: float) -> None:
        """After `run` is cancelled: finish what was fetched, and acknowledge what is finished."""
        if unfinished := [task for task in self._held.values() if not task.done()]:
            await asyncio.wait(unfinished, timeout=seconds)
        offset = self._offset()
        await self._tasks.cancel()
        # A poll that asked for this offset has acknowledged as much already.
        if offset not in (None, self._asked_for):
            with suppress(CallError):
                await self._api.call("getUpdates", 2, offset=offset, limit=1, timeout=0)
