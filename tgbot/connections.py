"""What one connection to the bot's HTTP server may cost, and how many there may be.

Anyone can open one. So its bytes are counted before aiohttp parses them, and when the open files
run short, the oldest connection that has shown no right to stay makes way.
"""

import asyncio
import logging
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, cast

from aiohttp import web

from tgbot.buckets import Bucket, once_a_minute

log = logging.getLogger(__name__)

# Longer than reverse proxies keep theirs (Caddy: two minutes), so that they close first.
IDLE_SECONDS = 150

_FILES_WANTED = 65_536
_MOST_PAGES, _MOST_OTHERS = 10_000, 2_000
# For calls to Telegram, Redis, child processes and the like.
_MOST_OWN_FILES = 600
# Only an update has a body, and the head of a request is never this long.
_REQUEST_BYTES = 16_384
_SLICE_BYTES = 4_096
_REQUESTS_AT_ONCE, _REQUESTS_A_SECOND = 30, 30
_CUT_OFF_SECONDS = 1


class Capacity(NamedTuple):
    """How many connections there may be, and how many of them may be live pages."""

    connections: int
    pages: int


def raise_file_limit() -> None:
    """A container begins with a soft limit of 1,024, and may raise it to its hard one."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit infinite, and refuses more than 10,240.
    for wanted in (_FILES_WANTED, 10_240):
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            if soft != resource.RLIM_INFINITY and soft < allowed:
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return


def capacity() -> Capacity:
    files = _FILES_WANTED
    if sys.platform != "win32":
        import resource

        soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = files if soft == resource.RLIM_INFINITY else soft
    connections = files - min(_MOST_OWN_FILES, files // 4)
    pages = min(_MOST_PAGES, connections - min(_MOST_OTHERS, files // 6))
    return Capacity(min(connections, pages + _MOST_OTHERS), pages)


class HttpConnections:
    def __init__(self, most: int) -> None:
        self._most = most
        self._all: set[HttpConnection] = set()
        # Those that are neither a page nor bringing an update, the oldest first.
        self._strangers: dict[HttpConnection, asyncio.TimerHandle] = {}
        self._complaints = once_a_minute()

    def add(self, connection: "HttpConnection") -> None:
        self._all.add(connection)
        self.set_stranger(connection, True)
        if len(self._all) > self._most:
            if self._complaints.take(None):
                log.warning(
                    "There is room for %d connections, so the oldest idle ones are being closed. "
                    "The limit on open files decides this.",
                    self._most,
                )
            next(iter(self._strangers)).abort()

    def remove(self, connection: "HttpConnection") -> None:
        self.set_stranger(connection, False)
        self._all.discard(connection)

    def set_stranger(self, connection: "HttpConnection", is_stranger: bool) -> None:
        """A stranger's idle time begins anew."""
        if timer := self._strangers.pop(connection, None):
            timer.cancel()
        if is_stranger and connection in self._all:
            loop = asyncio.get_running_loop()
            self._strangers[connection] = loop.call_later(IDLE_SECONDS, connection.abort)


class HttpConnection(asyncio.Protocol):
    """It stands between the socket and aiohttp's own protocol."""

    _transport: asyncio.Transport

    def __init__(self, connections: HttpConnections, http: asyncio.Protocol) -> None:
        self._connections = connections
        self._http = http
        self._requests = Bucket(_REQUESTS_AT_ONCE, _REQUESTS_A_SECOND, time.monotonic)
        self._request_bytes = 0
        # What came beyond the allowance. The connection ends, unless it soon proves its right.
        self._unread = b""
        self._cutting_off: asyncio.TimerHandle | None = None
        # Asked before so many bytes are parsed. A handler may put its own rule here.
        self.may_read: Callable[[int], bool] = self._fits_a_request

    @property
    def is_cut_off(self) -> bool:
        return self._cutting_off is not None

    async def begin_request(self) -> None:
        while not self._requests.take(None):  # noqa: ASYNC110
            await asyncio.sleep(1 / _REQUESTS_A_SECOND)

    def end_request(self) -> None:
        self.may_read, self._request_bytes = self._fits_a_request, 0
        self._connections.set_stranger(self, True)

    def keep(self) -> None:
        """Until this request ends, it neither times out nor makes way for others."""
        self._connections.set_stranger(self, False)

    def trust(self) -> None:
        """This request is Telegram's, and nothing of it is counted."""
        self.keep()
        self._requests.give_back(None)
        self.may_read = lambda count: True
        if self._cutting_off and not self._transport.is_closing():
            self._cutting_off.cancel()
            unread, self._unread, self._cutting_off = self._unread, b"", None
            self._transport.resume_reading()
            self._http.data_received(unread)

    def abort(self) -> None:
        self._connections.remove(self)
        self._transport.abort()

    def _fits_a_request(self, count: int) -> bool:
        self._request_bytes += count
        return self._request_bytes <= _REQUEST_BYTES

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._http.connection_made(transport)
        self._connections.add(self)

    def data_received(self, data: bytes) -> None:
        if self._cutting_off:
            self.abort()
            return
        for start in range(0, len(data), _SLICE_BYTES):
            piece = data[start : start + _SLICE_BYTES]
            if not self.may_read(len(piece)):
                # Not at once, or whoever floods would be back at once.
                self._unread = data[start:]
                self._transport.pause_reading()
                loop = asyncio.get_running_loop()
                self._cutting_off = loop.call_later(_CUT_OFF_SECONDS, self.abort)
                return
            self._http.data_received(piece)

    def eof_received(self) -> bool | None:
        return self._http.eof_received()

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.remove(self)
        self._http.connection_lost(exc)


def connection_of(request: web.Request) -> HttpConnection:
    protocol = request.transport.get_protocol() if request.transport else None
    if not isinstance(protocol, HttpConnection):
        raise ConnectionResetError("the client has gone")
    return protocol
