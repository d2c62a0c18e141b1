"""Posts updates to the bot's webhook. It never posts anywhere but loopback."""

import asyncio
import contextlib
import itertools
import math
import re
import time
from collections import deque
from collections.abc import Awaitable, Callable, Hashable

import aiohttp
import msgspec
from yarl import URL

from .errors import bad_request, too_many_requests
from .model import Json
from .updates import Pending, Updates

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}
_SECRET = re.compile(r"[A-Za-z0-9_-]{0,256}")
_SILENCE_SECONDS = 60
_LONGEST_PAUSE = 60


class Webhook:
    def __init__(
        self, updates: Updates, time_scale: float, on_reply: Callable[[Json], Awaitable[None]]
    ) -> None:
        self.url = ""
        self.workers: list[str] = []
        """If given, posts rotate over these URLs, as a load balancer at `url` would send them."""
        self._updates = updates
        self._time_scale = time_scale
        self._on_reply = on_reply
        self._headers: dict[str, str] = {}
        self._max_connections = 40
        self._connections = asyncio.Semaphore(self._max_connections)
        self._set_at = -math.inf
        self._last_error: Json = {}
        self._turns = itertools.count()
        self._lanes: dict[Hashable, deque[Pending]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._session: aiohttp.ClientSession | None = None

    def set(self, params: Json) -> bool:
        url, secret = params.get("url", ""), params.get("secret_token", "")
        if not url:
            return self.delete(params)
        if not url.startswith("https://") and not _is_loopback(url):
            raise bad_request("bad webhook: An HTTPS URL must be provided for webhook")
        if not _SECRET.fullmatch(secret):
            raise bad_request("secret token contains unallowed characters")
        if time.monotonic() < self._set_at + self._time_scale:
            raise too_many_requests(1)
        self._set_at = time.monotonic()
        self.delete(params)
        self.url = url
        self._headers = {"Content-Type": "application/json"}
        if secret:
            self._headers["X-Telegram-Bot-Api-Secret-Token"] = secret
        self._max_connections = min(max(params.get("max_connections", 40), 1), 100)
        self._connections = asyncio.Semaphore(self._max_connections)
        self._updates.allowed = params.get("allowed_updates", self._updates.allowed)
        self._updates.forward = self._take
        self._updates.interrupt_poll()
        for pending in self._updates.pending:
            self._take(pending)
        return True

    def delete(self, params: Json) -> bool:
        self.url = ""
        self._updates.forward = None
        self._lanes = {}
        for task in self._tasks:
            task.cancel()
        if params.get("drop_pending_updates"):
            self._updates.acknowledge(*self._updates.pending)
        return True

    def info(self, _: Json) -> Json:
        info = {
            "url": self.url,
            "has_custom_certificate": False,
            "pending_update_count": len(self._updates.pending),
        }
        if self.url:
            info |= {"max_connections": self._max_connections, **self._last_error}
        if self._updates.allowed:
            info["allowed_updates"] = self._updates.allowed
        return info

    async def close(self) -> None:
        self.delete({})
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._session:
            await self._session.close()

    def _take(self, pending: Pending) -> None:
        if pending.lane in self._lanes:
            self._lanes[pending.lane].append(pending)
            return
        self._lanes[pending.lane] = deque([pending])
        task = asyncio.create_task(self._drain(pending.lane))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _drain(self, lane: Hashable) -> None:
        waiting = self._lanes[lane]
        while waiting:
            pending = waiting.popleft()
            pause = 0.0
            while not pending.expired and (asked := await self._post(pending)) is not None:
                await asyncio.sleep(min(asked or pause, _LONGEST_PAUSE) * self._time_scale)
                pause = min(max(2 * pause, 2), _LONGEST_PAUSE)
            self._updates.acknowledge(pending)
        del self._lanes[lane]

    async def _post(self, pending: Pending) -> int | None:
        """None once the update is accepted; else the seconds that the bot asked for, or 0."""
        url = self.workers[next(self._turns) % len(self.workers)] if self.workers else self.url
        if not _is_loopback(url):
            return self._failed("The stand-in posts only to loopback")
        self._session = self._session or aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=_SILENCE_SECONDS)
        )
        try:
            async with self._connections:
                body = msgspec.json.encode(pending.hand_over())
                async with self._session.post(
                    url, data=body, headers=self._headers, allow_redirects=False
                ) as response:
                    reply = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            return self._failed(f"Connection failed: {type(error).__name__}")
        if not 200 <= response.status < 300:
            reason = f"Wrong response from the webhook: {response.status} {response.reason}"
            return self._failed(reason, response.headers.get("Retry-After", ""))
        if reply:
            with contextlib.suppress(msgspec.DecodeError):
                await self._on_reply(msgspec.json.decode(reply, type=Json))
        return None

    def _failed(self, reason: str, retry_after: str = "") -> int:
        self._last_error = {"last_error_date": int(time.time()), "last_error_message": reason}
        return int(retry_after) if retry_after.isdecimal() else 0


def _is_loopback(url: str) -> bool:
    try:
        return URL(url).host in _LOOPBACK
    except ValueError:
        return False
