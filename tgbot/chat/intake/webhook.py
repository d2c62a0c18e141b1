"""The webhook. Any number of workers may serve it, since none keeps any state."""

import asyncio
import hmac
import logging
import time
from functools import partial
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError

from tgbot.buckets import once_a_minute
from tgbot.chat.api import UPDATE_KINDS, Api
from tgbot.chat.intake.inbox import Inbox
from tgbot.chat.startup import persistently
from tgbot.chat.transport import parse_json
from tgbot.connections import connection_of
from tgbot.metrics import Metrics

log = logging.getLogger(__name__)

LARGEST_UPDATE = 256 * 1024
_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
_READING_SECONDS = 30
_CONNECTIONS = 100
_FLOWING_SECONDS = 1


class Webhook:
    def __init__(self, url: str, secret: str, metrics: Metrics) -> None:
        self._metrics = metrics
        self._complaints = once_a_minute()
        self.path = urlsplit(url).path or "/"
        self.inbox: Inbox | None = None
        self._url = url
        self._taken_at = 0.0
        self._secret = secret

    async def register(self, api: Api) -> None:
        """Updates that are waiting stay, so a switch from polling loses nothing."""
        call = partial(
            api.call,
            "setWebhook",
            url=self._url,
            secret_token=self._secret,
            allowed_updates=UPDATE_KINDS,
            max_connections=_CONNECTIONS,
        )
        await persistently("set the webhook", call)

    async def is_flowing(self, held: int, failing: bool) -> bool:
        """A busy bot always has some updates on their way to it."""
        return not held or (not failing and time.monotonic() - self._taken_at < _FLOWING_SECONDS)

    def _note_wrong_secret(self) -> None:
        self._metrics.error("secret")
        if self._complaints.take(None):
            log.warning(
                "A request to the webhook lacked the right secret. If it was Telegram's, the "
                "workers differ in TGBOT_WEBHOOK_SECRET, or a proxy drops the header."
            )

    async def receive(self, request: web.Request) -> web.Response:
        """Anything but 200 makes Telegram send the update again."""
        offered = request.headers.get(_SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(offered, self._secret.encode()):
            self._note_wrong_secret()
            return web.Response(status=403)
        if (request.content_length or 0) > LARGEST_UPDATE:
            return web.Response(status=413)
        connection_of(request).trust()
        try:
            async with asyncio.timeout(_READING_SECONDS):
                raw = parse_json(await request.read())
        except (OSError, HttpProcessingError, web.RequestPayloadError):
            return web.Response(status=400)
        if not isinstance(raw, dict):
            return web.Response(status=400)
        stored = self.inbox is not None and await self.inbox.take(raw)
        if not stored:
            return web.Response(status=503)
        self._taken_at = time.monotonic()
        return web.Response(status=200)
