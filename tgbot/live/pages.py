"""One open page, and what waits to be sent to it."""

import asyncio
import logging
from collections.abc import Iterable

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from tgbot.live.launch_data import Launch
from tgbot.live.patches import Patcher
from tgbot.reception.language import Speaker
from tgbot.screens.start_page import TurnElsewhere
from tgbot.tables.ids import TableId

log = logging.getLogger(__name__)

_MOST_WAITING = 128
_SEND_SECONDS = 10


class Page:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        launch: Launch,
        table: TableId | None,
        name: str,
        speaker: Speaker,
        language: str,
        is_new: bool,
    ) -> None:
        self.socket = socket
        self.launch = launch
        self.user = launch.user.id
        # With none, it is the start page.
        self.table = table
        # It gives the same name when it connects again. One from before an upgrade gives none.
        self.name = name
        self.speaker = speaker
        # As of its last frame.
        self.language = language
        # A newcomer is offered the languages during the first auction or round that they see.
        self.is_new = is_new
        self.first_seen: int | None = None
        # It must be drawn, even if its table has not changed.
        self.is_stale = True
        # Of the last frame without its clock, so that the same is not sent twice.
        self.digest = 0
        # What it was last told of another table that waits for its person.
        self.turn_elsewhere: TurnElsewhere | None = None
        self.refusals_in_a_row = 0
        # The code that its socket is to be closed with.
        self.closing: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        # Each with whether it is a frame. Those wait whole, and become patches as they are sent.
        self._waiting: list[tuple[bytes, bool]] = []
        # Only while something waits: most pages are idle, and there may be thousands.
        self._sending: asyncio.Task[None] | None = None
        self._patcher = Patcher()

    @property
    def is_older(self) -> bool:
        return not self.name

    def close(self, code: int) -> None:
        if not self.closing.done():
            self.closing.set_result(code)

    def post(self, message: msgspec.Struct | str | None) -> None:
        """A string is the id of a press that is done, with nothing to say. None is a heartbeat."""
        self._queue([(msgspec.json.encode(message), False)])

    def post_frames(self, frames: Iterable[bytes]) -> None:
        self._queue((frame, not self.is_older) for frame in frames)

    def stop_sending(self) -> None:
        self.close(WSCloseCode.OK)
        if self._sending:
            self._sending.cancel()

    def _queue(self, messages: Iterable[tuple[bytes, bool]]) -> None:
        """A page that has fallen far behind connects again, and sends what is unanswered anew."""
        if len(self._waiting) >= _MOST_WAITING:
            self.close(WSCloseCode.TRY_AGAIN_LATER)
        if not self.closing.done():
            self._waiting += messages
            self._sending = self._sending or asyncio.create_task(self._send_what_waits())

    async def _send_what_waits(self) -> None:
        try:
            while self._waiting:
                message, is_frame = self._waiting.pop(0)
                message = self._patcher.message_for(message) if is_frame else message
                async with asyncio.timeout(_SEND_SECONDS):
                    await self.socket.send_frame(message, WSMsgType.TEXT)
        except Exception as error:
            # Later patches would build on the lost one, so the page must begin afresh.
            self.close(WSCloseCode.TRY_AGAIN_LATER)
            if not isinstance(error, TimeoutError | ConnectionError):
                log.exception("Could not send to a live page")
        finally:
            self._sending = None
