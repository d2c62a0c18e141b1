"""The bot's HTTP server: health, metrics, the webhook, and what a front adds."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, closing
from typing import NamedTuple

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST

from tgbot.chat.intake.webhook import LARGEST_UPDATE
from tgbot.connections import IDLE_SECONDS, HttpConnection, HttpConnections, connection_of
from tgbot.metrics import Census, Metrics
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store

_SHUTDOWN_SECONDS = 5

log = logging.getLogger(__name__)
# Anyone can break off a request, or send rubbish.
log.addFilter(
    lambda record: (
        not (
            record.exc_info
            and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError)
        )
    )
)


class Health(NamedTuple):
    # Whether this worker can take updates, and whether they are known to be arriving.
    ready: Callable[[], bool]
    updates_arrive: Callable[[], bool]


@asynccontextmanager
async def listening(
    address: tuple[str, int],
    store: Store,
    metrics: Metrics,
    health: Health,
    routes: Iterable[web.RouteDef],
    most_connections: int,
) -> AsyncIterator[None]:
    async def census() -> tuple[Census | None, float]:
        """None if Redis would take no move."""
        try:
            if await store.upkeep.is_full():
                return None, 0
            load = (await store.controls.status()).load
            return await store.jobs.census(), load / store.controls.most_load
        except StoreUnavailable:
            return None, 0

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(_: web.Request) -> web.Response:
        if not health.ready():
            return web.Response(status=503, text="not receiving updates\n")
        if (await census())[0] is None:
            return web.Response(status=503, text="Redis does not answer, or is full\n")
        return web.Response(text="ok\n")

    async def exposition(_: web.Request) -> web.Response:
        body = metrics.exposition(*await census(), health.updates_arrive())
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application(client_max_size=LARGEST_UPDATE, middlewares=[_counted])
    app.add_routes(
        [web.get("/healthz", alive), web.get("/readyz", ready), web.get("/metrics", exposition)]
    )
    app.add_routes(routes)
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=log,
        shutdown_timeout=_SHUTDOWN_SECONDS,
        keepalive_timeout=IDLE_SECONDS,
    )
    await runner.setup()
    http, connections = runner.server, HttpConnections(most_connections)
    assert http is not None
    try:
        server = await asyncio.get_running_loop().create_server(
            lambda: HttpConnection(connections, http()), *address, backlog=1024
        )
        with closing(server):
            yield
    finally:
        await runner.cleanup()


@web.middleware
async def _counted(request: web.Request, handler: Handler) -> web.StreamResponse:
    connection = connection_of(request)
    await connection.begin_request()
    try:
        return _closing_if_spoilt(await handler(request), request, connection)
    except web.HTTPException as refusal:
        _closing_if_spoilt(refusal, request, connection)
        raise
    finally:
        connection.end_request()


def _closing_if_spoilt(
    response: web.StreamResponse, request: web.Request, connection: HttpConnection
) -> web.StreamResponse:
    """A body that nobody reads may get the connection cut off, so a proxy must not use it again."""
    if connection.is_cut_off or not request.content.is_eof():
        response.force_close()
    return response
