"""Posting JSON over kept-alive connections, for much less CPU than aiohttp's client takes.

It does no more than most Bot API calls need: no proxy, login, upload or redirect.
"""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import Sequence
from math import inf
from socket import SOCK_STREAM
from typing import cast

from aiohappyeyeballs import AddrInfoType, start_connection
from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser
from msgspec import Struct
from yarl import URL

# A router on the way may forget a connection that lies idle, and tell neither end.
_IDLE_SECONDS = 15
_ADDRESS_SECONDS = 10
# Where IPv6 is set up but broken, the next address is tried after so long.
_NEXT_ADDRESS_SECONDS = 0.25


class Response(Struct):
    status: int
    date: str | None
    body: bytes


class DirectClient:
    """For one server. A request is never sent twice, since the first may have taken effect."""

    def __init__(self, server: URL, trusted: ssl.SSLContext, most_at_once: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._dialer = _Dialer(server, trusted)
        self._room = asyncio.Semaphore(most_at_once)
        self._busy: set[_Connection] = set()
        # The one that was used last stands last.
        self._idle: deque[_Connection] = deque()
        self._is_closed = False
        self._headers = (
            f"Host: {server.host_port_subcomponent}\r\n"
            "User-Agent: tgbot\r\n"
            "Content-Type: application/json\r\n"
        ).encode()

    async def post(self, url: URL, body: bytes, seconds: float) -> Response:
        """Raises OSError, of which TimeoutError is one."""
        request = b"POST %b HTTP/1.1\r\n%bContent-Length: %d\r\n\r\n%b"
        request %= (url.raw_path.encode(), self._headers, len(body), body)
        deadline = time.monotonic() + seconds
        if self._room.locked():
            async with asyncio.timeout(seconds):
                await self._room.acquire()
        else:
            # This cannot wait, and a time-out is costly to set.
            await self._room.acquire()
        try:
            connection = self._take_idle() or await self._connect(deadline)
        except BaseException:
            self._room.release()
            raise
        self._busy.add(connection)
        timer = self._loop.call_later(deadline - time.monotonic(), connection.give_up)
        try:
            response = await connection.send(request)
        except BaseException:
            # Its reply may yet come, and would be taken for the next request's.
            connection.close()
            raise
        finally:
            timer.cancel()
            self._busy.discard(connection)
            self._room.release()
        self._idle.append(connection)
        return response

    def close(self) -> None:
        """The calls under way fail."""
        self._is_closed = True
        for connection in (*self._idle, *self._busy):
            connection.close()

    def _take_idle(self) -> "_Connection | None":
        idle, too_old = self._idle, time.monotonic() - _IDLE_SECONDS
        while idle and idle[0].answered_at < too_old:
            idle.popleft().close()
        while idle:
            if (connection := idle.pop()).is_open:
                return connection
        return None

    async def _connect(self, deadline: float) -> "_Connection":
        async with asyncio.timeout(deadline - time.monotonic()):
            connection = await self._dialer.dial()
        if self._is_closed:
            connection.close()
        return connection


class _Dialer:
    def __init__(self, server: URL, trusted: ssl.SSLContext) -> None:
        self._loop = asyncio.get_running_loop()
        self._host, self._port = server.raw_host or "", server.port
        self._tls = trusted if server.scheme == "https" else None
        self._addresses: Sequence[AddrInfoType] = ()
        self._looked_up_at = -inf
        self._looking_up = asyncio.Lock()

    async def dial(self) -> "_Connection":
        # A burst of calls shares one look-up.
        async with self._looking_up:
            if time.monotonic() - self._looked_up_at > _ADDRESS_SECONDS:
                found = await self._loop.getaddrinfo(self._host, self._port, type=SOCK_STREAM)
                self._addresses, self._looked_up_at = found, time.monotonic()
        socket = await start_connection(self._addresses, happy_eyeballs_delay=_NEXT_ADDRESS_SECONDS)
        # A certificate's names have no final dot.
        name = self._host.rstrip(".") if self._tls else None
        _, connection = await self._loop.create_connection(
            _Connection, sock=socket, ssl=self._tls, server_hostname=name
        )
        return connection


class _Connection(asyncio.Protocol):
    """One request at a time. The parser calls the methods named `on_...`."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self.answered_at = 0.0
        self._loop = asyncio.get_running_loop()
        self._parser = HttpResponseParser(self)
        # Lines may end in a bare line feed, as aiohttp's client allows too.
        self._parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True)
        self._has_head = False
        self._awaited: asyncio.Future[Response] | None = None
        self._headers: dict[bytes, bytes] = {}
        self._body: list[bytes] = []

    @property
    def is_open(self) -> bool:
        return not self._transport.is_closing()

    def send(self, request: bytes) -> asyncio.Future[Response]:
        if not self.is_open:
            raise ConnectionError("the server closed the connection")
        self._awaited = self._loop.create_future()
        self._transport.write(request)
        return self._awaited

    def give_up(self) -> None:
        self._settle(TimeoutError())

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except (HttpParserError, HttpParserUpgrade):
            self._settle(ConnectionError("the reply is not HTTP"))
            self.close()

    def connection_lost(self, error: Exception | None) -> None:
        has_length = self._headers.keys() & {b"content-length", b"transfer-encoding"}
        if self._has_head and not has_length and error is None:
            # Such a reply ends with its connection.
            self._settle(self._response())
        else:
            self._settle(ConnectionError(str(error or "the server closed the connection")))
        # The parser refers back to this object, and the garbage collector comes rarely.
        del self._parser

    def on_message_begin(self) -> None:
        # Nothing was asked. Some servers say "408" before they hang up.
        if self._awaited is None:
            self.close()

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers[name.lower()] = value

    def on_headers_complete(self) -> None:
        self._has_head = True

    def on_body(self, part: bytes) -> None:
        self._body.append(part)

    def on_message_complete(self) -> None:
        response = self._response()
        self._has_head, self._headers, self._body = False, {}, []
        self.answered_at = time.monotonic()
        # A status below 200 only says that the reply is still to come.
        if response.status >= 200:
            self._settle(response)
            if not self._parser.should_keep_alive():
                self.close()

    def _response(self) -> Response:
        date = self._headers.get(b"date")
        status, body = self._parser.get_status_code(), b"".join(self._body)
        return Response(status, date.decode("latin-1") if date else None, body)

    def _settle(self, outcome: Response | OSError) -> None:
        awaited, self._awaited = self._awaited, None
        if awaited is None or awaited.done():
            return
        if isinstance(outcome, Response):
            awaited.set_result(outcome)
        else:
            awaited.set_exception(outcome)
