"""The bot's HTTP server: health, metrics, the webhook, and what a front adds."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST

from tgbot.chat.intake.webhook import LARGEST_UPDATE
from tgbot.metrics import Census, Metrics
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store

_SHUTDOWN_SECONDS = 5
# Longer than the minute for which reverse proxies keep theirs, so that they close first.
IDLE_SECONDS = 75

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
    hearing: Callable[[], bool]


@asynccontextmanager
async def listening(
    address: tuple[str, int],
    store: Store,
    metrics: Metrics,
    health: Health,
    routes: Iterable[web.RouteDef],
) -> AsyncIterator[None]:
    async def census() -> tuple[Census | None, float]:
        try:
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
            return web.Response(status=503, text="Redis does not answer\n")
        return web.Response(text="ok\n")

    async def exposition(_: web.Request) -> web.Response:
        body = metrics.exposition(*await census(), health.hearing())
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    @web.middleware
    async def note_use(request: web.Request, handler: Handler) -> web.StreamResponse:
        used.add(id(request.protocol))
        return await handler(request)

    # The connections that have made a request.
    used: set[int] = set()
    app = web.Application(client_max_size=LARGEST_UPDATE, middlewares=[note_use])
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
    sweeper = asyncio.create_task(_close_unused(runner, used))
    try:
        await web.TCPSite(runner, *address, backlog=1024).start()
        yield
    finally:
        sweeper.cancel()
        await runner.cleanup()


async def _close_unused(runner: web.AppRunner, used: set[int]) -> None:
    """aiohttp times a connection out only once it has made a request."""
    assert runner.server is not None
    while True:
        opened = runner.server.connections
        used.intersection_update(map(id, opened))
        await asyncio.sleep(IDLE_SECONDS / 2)
        for connection in opened:
            if id(connection) not in used:
                connection.force_close()
