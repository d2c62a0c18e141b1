"""The routes under /app/, and the life of a page's socket."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple

from aiohttp import WSCloseCode, web
from msgspec import Meta, Struct

from tgbot.buckets import Bucket, once_a_minute
from tgbot.connections import HttpConnection, connection_of
from tgbot.hosting.background import Tasks
from tgbot.live.files import Files
from tgbot.live.launch_data import Signatures
from tgbot.live.own_tables import OwnTables
from tgbot.live.pages import Page
from tgbot.live.presses import PageAnswer, PagePress, PagePresses
from tgbot.live.rooms import Rooms
from tgbot.live.sockets import LARGEST_MESSAGE, Closing, Reader
from tgbot.metrics import Metrics
from tgbot.reception.afterwards import if_possible
from tgbot.reception.outcomes import Denial
from tgbot.reception.parts import Reception
from tgbot.tables.ids import TableId, UserId

log = logging.getLogger(__name__)

PAGES_PER_PERSON = 4
# Why a socket is closed for good. After any other code the page connects again.
REFUSED, CROWDED = 4401, 4429
# A socket that says no hello is gone after the first two together.
_HELLO_SECONDS, _CLOSING_SECONDS, _PING_SECONDS = 4, 1, 15
# A page that is only reloaded is back within this.
_GRACE_SECONDS = 2
_REFUSALS_IN_A_ROW, _MOST_UNANSWERED = 30, 64
# While more sockets than this end badly, each new one waits, so that coming back is no flood.
_BAD_SOCKETS_AT_ONCE, _BAD_SOCKETS_A_SECOND = 8, 1
_WARY_SECONDS, _WARY_PAUSE = 5, 1


class Hello(Struct):
    launch: str
    # Empty for the start page.
    table: str
    page: Annotated[str, Meta(max_length=40)] = ""


class Serving(NamedTuple):
    """What pages need, which is there only once the bot has signed in."""

    reception: Reception
    presses: PagePresses
    rooms: Rooms
    own_tables: OwnTables
    tasks: Tasks
    metrics: Metrics


class LiveTables:
    def __init__(self, token: str, app_url: str, default_language: str, most_pages: int) -> None:
        self.signatures = Signatures(token)
        self._files = Files(app_url, default_language)
        self._serving: Serving | None = None
        self._sockets: set[web.WebSocketResponse] = set()
        self._pages: dict[UserId, list[Page]] = {}
        self._room_for_pages = self._most_pages = most_pages
        self._bad_sockets = Bucket(_BAD_SOCKETS_AT_ONCE, _BAD_SOCKETS_A_SECOND, time.monotonic)
        self._wary_until = 0.0
        self._complaints = once_a_minute()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/app", _add_the_slash),
            web.get("/app/socket", self._connect),
            web.get("/app/{name:[a-z.]*}", self._files.serve),
        ]

    async def serve(self, serving: Serving) -> None:
        self._serving = serving
        async with asyncio.TaskGroup() as loops:
            loops.create_task(serving.rooms.follow_changes())
            loops.create_task(serving.own_tables.keep_showing(self._open_pages))

    def _open_pages(self) -> list[Page]:
        return [page for pages in self._pages.values() for page in pages]

    async def close(self) -> None:
        self._serving = None
        await asyncio.gather(*(_close(each, WSCloseCode.GOING_AWAY) for each in self._sockets))

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        if time.monotonic() < self._wary_until:
            await asyncio.sleep(_WARY_PAUSE)
        serving, connection = self._serving, connection_of(request)
        if serving is None:
            raise web.HTTPServiceUnavailable
        # Compression would cost each page more memory than all the rest.
        socket = web.WebSocketResponse(
            timeout=_CLOSING_SECONDS,
            heartbeat=_PING_SECONDS,
            autoping=False,
            compress=False,
            max_msg_size=LARGEST_MESSAGE,
        )
        reader = Reader(socket, connection)
        await socket.prepare(request)
        self._sockets.add(socket)
        code: int = WSCloseCode.TRY_AGAIN_LATER
        was_a_page = False
        try:
            with if_possible(), suppress(TimeoutError):
                page = await self._admit(socket, reader, serving)
                was_a_page = True
                await self._keep_open(page, reader, connection, serving)
        except Closing as closing:
            code = closing.code
        finally:
            self._sockets.discard(socket)
        ended_well = was_a_page and code == WSCloseCode.OK and not connection.is_cut_off
        if not ended_well and not self._bad_sockets.take(None):
            self._wary_until = time.monotonic() + _WARY_SECONDS
        await _close(socket, code)
        return socket

    async def _admit(self, socket: web.WebSocketResponse, reader: Reader, serving: Serving) -> Page:
        """Raises Closing, or TimeoutError if no hello comes."""
        async with asyncio.timeout(_HELLO_SECONDS):
            hello: Hello = await reader.next(Hello, if_unreadable=REFUSED)
        gate, profiles = serving.reception.gate, serving.reception.profiles
        launch = self.signatures.launch(hello.launch, serving.reception.now())
        table = self.signatures.table_in(hello.table)
        if launch is None or (table is None and (hello.table or not hello.page)):
            raise Closing(REFUSED)
        if denial := gate.denial(launch.user.id, launch.user.id):
            raise Closing(REFUSED if denial is Denial.BLOCKED else WSCloseCode.TRY_AGAIN_LATER)
        caller = launch.caller()
        await profiles.notice_newcomer(caller)
        speaker, language = await profiles.speaker(caller), await profiles.own_language(caller)
        page = Page(socket, launch, table, hello.page, speaker, language, caller.is_new)
        others = self._pages.get(page.user, [])
        for other in others:
            # Its old socket may have gone silent, and still look open from here.
            if page.name and other.name == page.name:
                other.close(WSCloseCode.OK)
        if sum(not other.closing.done() for other in others) >= PAGES_PER_PERSON:
            raise Closing(CROWDED)
        if not self._room_for_pages:
            serving.metrics.turned_away("pages")
            if self._complaints.take(None):
                log.warning(
                    "Live pages are being turned away: this worker has room for %d. Below 10,000, "
                    "the limit on open files decides that. Games in the chat go on.",
                    self._most_pages,
                )
            raise Closing(WSCloseCode.TRY_AGAIN_LATER)
        return page

    async def _keep_open(
        self, page: Page, reader: Reader, connection: HttpConnection, serving: Serving
    ) -> None:
        """Raises Closing."""
        connection.keep()
        self._room_for_pages -= 1
        self._pages.setdefault(page.user, []).append(page)
        if page.table:
            serving.rooms.enter(page.table, page)
        serving.tasks.start(serving.own_tables.show(page))
        reading = asyncio.create_task(self._read(page, reader, serving))
        try:
            ends: list[asyncio.Future[Any]] = [reading, page.closing]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if reading.done():
                reading.result()
            raise Closing(page.closing.result())
        finally:
            reading.cancel()
            page.stop_sending()
            self._room_for_pages += 1
            self._pages[page.user].remove(page)
            if not self._pages[page.user]:
                del self._pages[page.user]
            if page.table:
                serving.rooms.leave(page.table, page)
                serving.tasks.start(self._after_leaving(serving.rooms, page.table, page.user))

    async def _read(self, page: Page, reader: Reader, serving: Serving) -> None:
        """Raises Closing. A heartbeat is answered at once, even while a press takes its time."""
        reception, unanswered = serving.reception, list[asyncio.Task[None]]()
        while True:
            press = await reader.next(PagePress | None, if_unreadable=WSCloseCode.POLICY_VIOLATION)
            if reception.now() > page.launch.expires or reception.gate.is_blocked(page.user):
                raise Closing(REFUSED)
            if press is None:
                page.post(None)
                continue
            unanswered = [task for task in unanswered if not task.done()]
            if len(unanswered) == _MOST_UNANSWERED:
                raise Closing(WSCloseCode.POLICY_VIOLATION)
            # A press is seen through even if its page goes away meanwhile.
            forgive = partial(reader.forgive, reader.last_length)
            answering = _answer(page, press, serving, unanswered[-1:], forgive)
            unanswered.append(serving.tasks.start(answering))

    async def _after_leaving(self, rooms: Rooms, table: TableId, user: UserId) -> None:
        await asyncio.sleep(_GRACE_SECONDS if self._serving else 0)
        await rooms.give_back_to_chat(table, user)


async def _answer(
    page: Page,
    press: PagePress,
    serving: Serving,
    earlier: list[asyncio.Task[None]],
    forgive: Callable[[], None],
) -> None:
    """In the order of the presses, and after the frame that shows what this one has done."""
    if earlier:
        await asyncio.wait(earlier)
    answer = await serving.presses.answer_to(page, press)
    if not answer.refused:
        forgive()
    if not (answer.refused or answer.sheet or answer.go_to):
        await (serving.rooms.catch_up(page.table) if page.table else serving.own_tables.show(page))
    is_silent = answer == PageAnswer(press.id) and not page.is_older
    page.post(press.id if is_silent else answer)
    page.refusals_in_a_row = page.refusals_in_a_row + 1 if answer.refused else 0
    if page.refusals_in_a_row > _REFUSALS_IN_A_ROW:
        page.close(WSCloseCode.POLICY_VIOLATION)


async def _close(socket: web.WebSocketResponse, code: int) -> None:
    """Even if the other side reads nothing."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_CLOSING_SECONDS):
            await socket.close(code=code, drain=False)


async def _add_the_slash(_: web.Request) -> web.Response:
    """Relative, since a proxy may serve the page under another path."""
    raise web.HTTPFound("app/")
