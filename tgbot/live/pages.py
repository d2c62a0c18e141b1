"""One open page, and what waits to be sent to it."""

import asyncio
from collections import deque
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web

from tgbot.live.launch_data import Launch
from tgbot.reception.language import Speaker
from tgbot.tables.ids import TableId

_MOST_WAITING = 32
_SEND_SECONDS = 10


class Page:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        launch: Launch,
        table: TableId,
        speaker: Speaker,
        language: str,
        is_new: bool,
    ) -> None:
        self.socket = socket
        self.launch = launch
        self.user = launch.user.id
        self.table = table
        self.speaker = speaker
        # As of its last frame.
        self.language = language
        # A newcomer is offered the languages during the first auction or round that they see.
        self.is_new = is_new
        self.first_seen: int | None = None
        # Of the last frame without its clock, so that the same is not sent twice.
        self.digest = 0
        # Each frame is whole, so a slow reader only misses steps on the way to the last.
        self._waiting: deque[bytes] = deque(maxlen=_MOST_WAITING)
        self._has_some = asyncio.Event()

    def post(self, message: msgspec.Struct) -> None:
        self._waiting.append(msgspec.json.encode(message))
        self._has_some.set()

    async def keep_sending(self) -> None:
        """Returns when the page no longer reads."""
        with suppress(TimeoutError, ConnectionError):
            while await self._has_some.wait():
                self._has_some.clear()
                while self._waiting:
                    async with asyncio.timeout(_SEND_SECONDS):
                        await self.socket.send_frame(self._waiting.popleft(), WSMsgType.TEXT)
