"""The routes under /app/, and the life of a page's socket."""

import asyncio
from collections import Counter
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, web
from msgspec import Struct

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers.request import Request
from tgbot.live.files import Files
from tgbot.live.launch_data import Launch, Signatures
from tgbot.live.pages import Page
from tgbot.live.presses import Press, answer_to
from tgbot.live.rooms import Rooms
from tgbot.store.changes import ChangeReader
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.ids import UserId, private_chat_of
from tgbot.tables.venues import Place

LARGEST_MESSAGE = 4096
PAGES_PER_PERSON = 4
MOST_SOCKETS = 10_000
# Why a socket is closed for good. After any other code the page connects again.
REFUSED, CROWDED = 4401, 4429
_HELLO_SECONDS, _PING_SECONDS = 5, 15
# A page that is only reloaded is back within this.
_GRACE_SECONDS = 2
_REFUSALS_IN_A_ROW = 30


class Hello(Struct):
    launch: str
    table: str


class LiveTables:
    def __init__(self, token: str, app_url: str, default_language: str) -> None:
        self.signatures = Signatures(token)
        self._files = Files(app_url, default_language)
        self._serving: tuple[ChatFront, Rooms] | None = None
        self._sockets: set[web.WebSocketResponse] = set()
        self._pages: Counter[UserId] = Counter()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/app", _add_the_slash),
            web.get("/app/socket", self._connect),
            web.get("/app/{name:[a-z.]*}", self._files.serve),
        ]

    async def serve(self, front: ChatFront, changes: ChangeReader) -> None:
        rooms = Rooms(front, changes)
        self._serving = front, rooms
        await rooms.follow_changes()

    async def close(self) -> None:
        self._serving = None
        await asyncio.gather(*(_close(each, WSCloseCode.GOING_AWAY) for each in self._sockets))

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        if self._serving is None or len(self._sockets) >= MOST_SOCKETS:
            raise web.HTTPServiceUnavailable
        # Compression would cost each page more memory than all the rest.
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=_PING_SECONDS, compress=False, max_msg_size=LARGEST_MESSAGE
        )
        serving = self._serving
        await socket.prepare(request)
        self._sockets.add(socket)
        code: int = WSCloseCode.TRY_AGAIN_LATER
        try:
            with suppress(StoreUnavailable, NewerFormat, TimeoutError):
                code = await self._admit(socket, *serving)
        finally:
            self._sockets.discard(socket)
        await _close(socket, code)
        return socket

    async def _admit(self, socket: web.WebSocketResponse, front: ChatFront, rooms: Rooms) -> int:
        """Returns when the page is done with, with the code to close it by."""
        try:
            hello = msgspec.json.decode(
                await socket.receive_str(timeout=_HELLO_SECONDS), type=Hello
            )
        except (TypeError, msgspec.DecodeError):
            return REFUSED
        launch = self.signatures.launch(hello.launch, front.now())
        table = self.signatures.table_in(hello.table)
        if launch is None or table is None or launch.user.id in front.store.controls.blocked:
            return REFUSED
        user = launch.user.id
        if not front.limits.may_act(user):
            return WSCloseCode.TRY_AGAIN_LATER
        page = Page(socket, launch, table, await _language_of(front, launch))
        if self._pages[user] >= PAGES_PER_PERSON:
            return CROWDED
        self._pages[user] += 1
        rooms.enter(page)
        sending = asyncio.create_task(page.keep_sending())
        reading = asyncio.create_task(self._read(page, front, rooms))
        try:
            await asyncio.wait((sending, reading), return_when=asyncio.FIRST_COMPLETED)
            return reading.result() if reading.done() else WSCloseCode.TRY_AGAIN_LATER
        finally:
            sending.cancel()
            reading.cancel()
            rooms.leave(page)
            self._pages[user] -= 1
            if not self._pages[user]:
                del self._pages[user]
            front.tasks.start(self._after_leaving(rooms, page))

    async def _read(self, page: Page, front: ChatFront, rooms: Rooms) -> int:
        refusals = 0
        async for message in page.socket:
            if front.now() > page.launch.expires or page.user in front.store.controls.blocked:
                return REFUSED
            try:
                press = msgspec.json.decode(message.data, type=Press)
            except (TypeError, msgspec.DecodeError):
                return WSCloseCode.POLICY_VIOLATION
            # A press is seen through even if its page goes away meanwhile.
            answering = answer_to(front, page, rooms.record_at(page.table), press)
            answer = await asyncio.shield(front.tasks.start(answering))
            page.post(answer)
            refusals = refusals + 1 if answer.refused else 0
            if refusals > _REFUSALS_IN_A_ROW:
                return WSCloseCode.POLICY_VIOLATION
            if not answer.refused:
                rooms.refresh(page.table)
        return WSCloseCode.OK

    async def _after_leaving(self, rooms: Rooms, page: Page) -> None:
        await asyncio.sleep(_GRACE_SECONDS if self._serving else 0)
        await rooms.give_back_to_chat(page.table, page.user)


async def _language_of(front: ChatFront, launch: Launch) -> str:
    user = launch.user
    request = Request(
        front=front,
        action="",
        place=Place(private_chat_of(user.id)),
        chat_title="",
        user=user.id,
        user_name="",
        app_language=user.language_code,
        pressed=True,
        message=0,
    )
    return (await request.voice()).words.language.code


async def _close(socket: web.WebSocketResponse, code: int) -> None:
    await socket.close(code=code, drain=False)


async def _add_the_slash(_: web.Request) -> web.Response:
    """Relative, since a proxy may serve the page under another path."""
    raise web.HTTPFound("app/")
