"""What carries PTB's requests, since its default client costs ten times the CPU under load.

Plain calls go by `DirectClient`. aiohttp takes uploads, and all that needs a proxy or a login.
"""

import asyncio
import json
import ssl
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, TypedDict

import aiohttp
import certifi
import msgspec
from aiohttp_socks import ProxyConnector
from msgspec.json import Decoder
from telegram import Bot
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData
from yarl import URL

from tgbot.chat.direct import DirectClient, Response
from tgbot.chat.telegram_clock import TelegramClock

_CONNECTIONS = 512
_JSON = {"Content-Type": "application/json"}
_UNREADABLE = (ValueError, msgspec.DecodeError, RecursionError)
_parsed = lru_cache(maxsize=64)(URL)


class _Result(TypedDict):
    result: Any


_ANY_RESULT = Decoder(_Result)


class _Received(BaseRequest):
    """A response that is here already. PTB's reading of refusals is reached only through `post`."""

    read_timeout = None

    def __init__(self, response: Response) -> None:
        self._response = response

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    async def do_request(self, *_: Any, **__: Any) -> tuple[int, bytes]:
        return self._response.status, self._response.body

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        return Transport.parse_json_payload(payload)


class Transport(BaseRequest):
    """One time-out covers a whole call, so that a silent proxy cannot hold it for ever."""

    def __init__(self, api_url: str, proxy: str | None, timeout: float) -> None:
        self.clock = TelegramClock()
        self._server = URL(api_url)
        self._proxy = proxy
        self._timeout = timeout
        self._session: aiohttp.ClientSession | None = None
        self._direct: DirectClient | None = None

    @property
    def read_timeout(self) -> float:
        return self._timeout

    async def initialize(self) -> None:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=self._connector(),
                proxy=None if self._socks else self._proxy,
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=None),
            )
            if not self._proxy and "@" not in self._server.raw_authority:
                self._direct = DirectClient(self._server, trusted_authorities(), _CONNECTIONS)

    @property
    def _socks(self) -> bool:
        return (self._proxy or "").lower().startswith("socks")

    def _connector(self) -> aiohttp.TCPConnector:
        trusted = trusted_authorities()
        if self._proxy and self._socks:
            # Names are left to the proxy: where Telegram is blocked, so is its DNS.
            url = "socks5://" + self._proxy.partition("://")[2]
            return ProxyConnector.from_url(url, rdns=True, limit=_CONNECTIONS, ssl=trusted)
        return aiohttp.TCPConnector(limit=_CONNECTIONS, ssl=trusted)

    async def shutdown(self) -> None:
        if self._direct is not None:
            self._direct.close()
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def call(
        self,
        url: str,
        parameters: dict[str, Any],
        seconds: float | None,
        reader: Decoder[Any] | None,
    ) -> Any:
        """What PTB's `post` does, for less CPU, with parameters that are JSON's own types.

        Telegram repeats a board with each press and each edit. A `reader` can skip that.
        """
        response = await self._exchange(url, msgspec.json.encode(parameters), seconds)
        try:
            if response.status == 200:
                return (reader or _ANY_RESULT).decode(response.body)["result"]
        except _UNREADABLE:
            pass
        return await _Received(response).post(url)

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        """Always a POST. PTB asks for a GET only to download a file, which the bot never does."""
        seconds = read_timeout if isinstance(read_timeout, int | float) else None
        response = await self._exchange(url, _encode(request_data), seconds)
        return response.status, response.body

    async def _exchange(
        self, url: str, body: bytes | aiohttp.FormData, seconds: float | None
    ) -> Response:
        if self._session is None:
            raise NetworkError("the connection is closed")
        seconds = self._timeout if seconds is None else seconds
        try:
            if self._direct and isinstance(body, bytes):
                response = await self._direct.post(_parsed(url), body, seconds)
            else:
                async with asyncio.timeout(seconds):
                    response = await _post(self._session, _parsed(url), body)
        except TimeoutError:
            raise TimedOut from None
        except Exception as error:
            # Some of aiohttp's errors quote the URL, which holds the token.
            reason = f"{type(error).__name__}: {error}".replace(url.rpartition("/")[0], "")
            raise NetworkError(reason) from None
        self.clock.read_header(response.date)
        return response

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        parsed = parse_json(payload)
        if not isinstance(parsed, dict) or not parsed.keys() & {"result", "description"}:
            raise NetworkError("the reply is not from the Bot API")
        return parsed


@cache
def trusted_authorities() -> ssl.SSLContext:
    """Mozilla's beside the system's, of which python.org's Python for macOS sees none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def parse_json(payload: bytes) -> object:
    """None if it is no JSON. The second parser is slower, but takes half a character in a name."""
    with suppress(*_UNREADABLE):
        return msgspec.json.decode(payload)
    with suppress(ValueError, RecursionError):
        return json.loads(payload.decode(errors="replace"))
    return None


async def _post(
    session: aiohttp.ClientSession, url: URL, body: bytes | aiohttp.FormData
) -> Response:
    headers = _JSON if isinstance(body, bytes) else None
    async with session.post(url, data=body, headers=headers, allow_redirects=False) as response:
        return Response(response.status, response.headers.get("Date"), await response.read())


def _encode(data: RequestData | None) -> bytes | aiohttp.FormData:
    if data is None or not data.contains_files:
        return msgspec.json.encode(data.parameters if data else {})
    form = aiohttp.FormData(data.json_parameters)
    for name, (filename, content, content_type) in data.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=content_type)
    return form


def make_bot(api_url: str, token: str, proxy: str | None, timeout: float) -> Bot:
    request = Transport(api_url, proxy, timeout)
    return Bot(token, base_url=f"{api_url}/bot", request=request, get_updates_request=request)
