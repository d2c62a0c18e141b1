"""The page's HTTP routes: its files, actions in, and a live feed out."""

import asyncio
import contextlib
from pathlib import Path

import msgspec
from aiohttp import web

from .feed import Feed
from .guard import add_headers, same_site_only
from .room import Action, Refusal, Room
from .telegram import StandIn
from .telegram.wire import PNG_SIGNATURE

_FILES = Path(__file__).parent / "static"
# Not from `mimetypes`: some systems call a script plain text, and browsers then refuse it.
_FILE_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_MAX_BODY = 64 * 1024
_ROOM = web.AppKey("room", Room)


def make_app(telegram: StandIn, host: str) -> web.Application:
    app = web.Application(middlewares=[same_site_only(host)], client_max_size=_MAX_BODY)
    app[_ROOM] = Room(telegram)
    app.on_cleanup.append(lambda _: app[_ROOM].close())
    app.on_response_prepare.append(add_headers)
    app.router.add_post("/api/do", _do)
    app.router.add_get(r"/api/feed/{person:\d{1,20}}", _feed)
    app.router.add_get(r"/photos/{chat:-?\d{1,20}}/{message:\d{1,20}}", _photo)
    app.router.add_get(r"/{name:(?:[a-z]+\.(?:css|js|json|svg))?}", _file)
    return app


async def _file(request: web.Request) -> web.StreamResponse:
    path = _FILES / (request.match_info["name"] or "index.html")
    content_type = f"{_FILE_TYPES[path.suffix]}; charset=utf-8"
    return web.FileResponse(path, headers={"Content-Type": content_type})


async def _do(request: web.Request) -> web.Response:
    try:
        action = msgspec.json.decode(await request.read(), type=Action)
        return web.json_response(await request.app[_ROOM].do(action))
    except ValueError as error:
        return web.json_response({"refusal": "invalid", "detail": str(error)}, status=400)
    except Refusal as refusal:
        return web.json_response({"refusal": str(refusal)}, status=409)


async def _photo(request: web.Request) -> web.Response:
    chat = request.app[_ROOM].telegram.chats.get(int(request.match_info["chat"]))
    message = chat.find(int(request.match_info["message"])) if chat else None
    if message and message.document:
        return web.Response(
            body=message.document.content, headers={"Content-Disposition": "attachment"}
        )
    if message is None or message.photo is None:
        raise web.HTTPNotFound
    kind = "image/png" if message.photo.startswith(PNG_SIGNATURE) else "image/jpeg"
    return web.Response(body=message.photo, content_type=kind)


async def _feed(request: web.Request) -> web.WebSocketResponse:
    room = request.app[_ROOM]
    person = room.telegram.people.get(int(request.match_info["person"]))
    if person is None:
        raise web.HTTPNotFound
    socket = web.WebSocketResponse(compress=False, max_msg_size=_MAX_BODY)
    await socket.prepare(request)
    pushing = asyncio.create_task(_push(room, Feed(room, person), socket))
    room.tabs[person.id] += 1
    try:
        async for _ in socket:
            pass  # The page sends nothing here; reading notices that it has closed.
    finally:
        room.tabs[person.id] -= 1
        pushing.cancel()
    return socket


async def _push(room: Room, feed: Feed, socket: web.WebSocketResponse) -> None:
    with contextlib.suppress(ConnectionError):
        while True:
            frame = await room.telegram.changes.until(feed.news, None)
            await socket.send_str(msgspec.json.encode(frame).decode())
