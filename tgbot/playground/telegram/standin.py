"""The HTTP server that joins the stand-in's parts."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Self

import msgspec
from aiohttp import web

from .errors import ApiError, too_many_requests
from .faults import CallFault, Fault, UpdateFault
from .flood import FloodLimits
from .inline import Inline
from .messaging import Messaging
from .model import Call, Json, Person
from .params import read_params, typed
from .people import People
from .profile import Profile
from .webhook import Webhook

_MAX_BODY = 10 * 2**20
_LONGEST_HOLD = 8
_GARBAGE = b"<html>\xff\xfe not the Bot API"
_ACTS_FIRST = ("garbage_after", "hang_after", "drop")


class StandIn(People):
    """Telegram for one bot: `async with StandIn() as telegram`, then point it at `telegram.url`.

    A call takes effect on arrival, and `latency` delays its reply. `time_scale` multiplies the
    flood windows and the webhook's pauses. `history` caps the messages kept in each chat.
    """

    def __init__(
        self,
        flood_limits: bool = False,
        latency: float = 0.0,
        *,
        time_scale: float = 1.0,
        record: bool = True,
        history: int | None = None,
        answer_seconds: float = 15.0,
        seed: int = 0,
        port: int = 0,
        bot_id: int = 7000000001,
        bot_name: str = "Game Table",
        bot_username: str = "game_table_bot",
    ) -> None:
        super().__init__(
            Person(bot_id, bot_name, username=bot_username, is_bot=True), seed, history
        )
        self.updates.time_scale = time_scale
        self.url = ""
        self.token = f"{bot_id}:stand-in-token-for-loopback-only-00"
        self.bot_username = bot_username
        self.latency = latency
        self.record = record
        self.calls: list[Call] = []
        self.observers: list[Callable[[Call], object]] = []
        flood = FloodLimits(time_scale) if flood_limits else None
        self.messaging = Messaging(self, flood, answer_seconds)
        self.profile = Profile(self)
        self.inline = Inline(self)
        self.webhook = Webhook(self.updates, time_scale, self._call_from_webhook_reply)
        self._port = port
        self._methods: dict[str, Callable[[Json], Any]] = {
            "getme": self.profile.get_me,
            "setwebhook": self.webhook.set,
            "deletewebhook": self.webhook.delete,
            "getwebhookinfo": self.webhook.info,
            "sendmessage": self.messaging.send_message,
            "sendphoto": self.messaging.send_photo,
            "senddocument": self.messaging.send_document,
            "editmessagetext": self.messaging.edit_text,
            "editmessagereplymarkup": self.messaging.edit_markup,
            "deletemessage": self.messaging.delete,
            "answercallbackquery": self.messaging.answer_press,
            "answerinlinequery": self.inline.answer,
            "setmysettings": self.inline.set_settings,
            "setmycommands": self.profile.set_commands,
            "deletemycommands": self.profile.delete_commands,
            "getmycommands": self.profile.get_commands,
            "setmydescription": self.profile.set_description,
            "setmyshortdescription": self.profile.set_short_description,
            "getchatadministrators": self.profile.get_administrators,
            "getchatmember": self.profile.get_member,
        }

    async def __aenter__(self) -> Self:
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.webhook.close()
        await self._runner.cleanup()

    def inject(self, kind: CallFault | UpdateFault, **options: Any) -> Fault:
        """Add a fault; `options` are the fields of `Fault`. By default it strikes once."""
        return self.faults.add(Fault(kind, **options))

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        bot, _, method = request.path[1:].partition("/")
        if not bot.startswith("bot") or not method:
            return _refusal(ApiError(404, "Not Found"))
        if bot[3:] != self.token:
            return _refusal(ApiError(401, "Unauthorized"))
        call = Call(method, {}, time.monotonic())
        # A poll is delayed on its way in, so that a press's `delivered_at` is when it left.
        polling = method == "getUpdates"
        if polling and self.latency:
            await asyncio.sleep(self.latency)
        if request.content_type.startswith("multipart/"):
            request = request.clone(client_max_size=_MAX_BODY)
        fault = None
        try:
            call.params = await read_params(request)
            fault = self.faults.draw(method, call.params.get("chat_id"))
            if fault:
                call.fault = fault.kind
                _refuse_for(fault)
            if fault and fault.kind == "held":
                # The server makes the call even if the caller has stopped waiting.
                await asyncio.shield(self._held_back(call, fault.seconds))
                fault = None
            elif fault is None or fault.kind in _ACTS_FIRST:
                await self._act(call)
            response = _json(200, {"ok": True, "result": call.result})
        except ApiError as error:
            call.error = error.description
            response = _refusal(error)
        spoilt = fault is not None and fault.kind not in ("429", "5xx", "error")
        self._note(call, 0 if spoilt else response.status)
        if self.latency and not polling:
            await asyncio.sleep(self.latency)
        return await _spoilt_reply(request, fault) if fault and spoilt else response

    async def _held_back(self, call: Call, seconds: float) -> None:
        await asyncio.sleep(min(seconds, _LONGEST_HOLD))
        await self._act(call)

    async def _act(self, call: Call) -> None:
        name = call.method.lower()
        if name == "getupdates":
            call.result = await self.updates.poll(call.params)
        elif name in self._methods:
            call.result = self._methods[name](call.params)
        else:
            raise ApiError(404, "Not Found")

    async def _call_from_webhook_reply(self, params: Json) -> None:
        if "method" not in params:
            return
        call, status = Call(str(params.pop("method")), params, time.monotonic()), 200
        try:
            call.params = typed(params)
            await self._act(call)
        except ApiError as error:
            call.error, status = error.description, error.status
        self._note(call, status)

    def _note(self, call: Call, status: int) -> None:
        call.status = status
        if self.record:
            self.calls.append(call)
        for observer in self.observers:
            observer(call)
        self.changes.notify()


def _json(status: int, body: Json) -> web.Response:
    return web.Response(
        status=status, body=msgspec.json.encode(body), content_type="application/json"
    )


def _refusal(error: ApiError) -> web.Response:
    return _json(error.status, error.body())


def _refuse_for(fault: Fault) -> None:
    if fault.kind == "429":
        raise too_many_requests(fault.retry_after)
    if fault.kind in ("5xx", "error"):
        raise (fault.error or ApiError(502, "Bad Gateway")).with_traceback(None)


async def _spoilt_reply(request: web.BaseRequest, fault: Fault) -> web.Response:
    if fault.kind.startswith("hang"):
        await asyncio.sleep(fault.seconds)
    if not fault.kind.startswith("garbage") and request.transport:
        request.transport.abort()
    return web.Response(body=_GARBAGE, content_type="text/html")
