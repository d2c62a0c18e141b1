"""Reading a page's socket, at no more than a page's rate."""

import time
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from tgbot.buckets import Bucket
from tgbot.connections import HttpConnection

LARGEST_MESSAGE = 4096

# Of every kind, pings too. These do not follow the operator's rates, which no ping needs.
_FRAMES_AT_ONCE, _FRAMES_A_SECOND = 60, 10
# The parts of an unfinished message are never handed to us, so bytes are counted as well.
_BYTES_AT_ONCE, _BYTES_A_SECOND = 2 * LARGEST_MESSAGE, 2000
_LEAST_READ = 100


class Closing(Exception):  # noqa: N818
    """The socket is done with, and is to be closed with this code."""

    def __init__(self, code: int) -> None:
        self.code = code


class Reader:
    def __init__(self, socket: web.WebSocketResponse, connection: HttpConnection) -> None:
        self._socket = socket
        self._frames = Bucket(_FRAMES_AT_ONCE, _FRAMES_A_SECOND, time.monotonic)
        self._bytes = Bucket(_BYTES_AT_ONCE, _BYTES_A_SECOND, time.monotonic)
        self.last_length = 0
        connection.may_read = lambda count: self._bytes.take(None, max(count, _LEAST_READ))

    async def next(self, shape: Any, if_unreadable: int) -> Any:
        """Raises Closing."""
        while True:
            frame = await self._socket.receive()
            if not self._frames.take(None) or frame.type is WSMsgType.ERROR:
                raise Closing(WSCloseCode.POLICY_VIOLATION)
            if frame.type in (WSMsgType.CLOSE, WSMsgType.CLOSING, WSMsgType.CLOSED):
                raise Closing(WSCloseCode.OK)
            if frame.type is WSMsgType.PING:
                with suppress(ConnectionError):
                    await self._socket.pong(frame.data)
            elif frame.type is not WSMsgType.PONG:
                self.last_length = len(frame.data)
                try:
                    return msgspec.json.decode(frame.data, type=shape)
                except (ValueError, msgspec.DecodeError, RecursionError):
                    raise Closing(if_unreadable) from None

    def forgive(self, length: int) -> None:
        """A press that was carried out has counted toward its maker's own limit instead."""
        self._frames.give_back(None)
        self._bytes.give_back(None, length + _LEAST_READ)
