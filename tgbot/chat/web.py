"""The bot's HTTP server: health, metrics and the webhook."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from tgbot.chat.intake.webhook import LARGEST_UPDATE, Webhook
from tgbot.metrics import Census, Metrics
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store

_SHUTDOWN_SECONDS = 5


@asynccontextmanager
async def listening(
    address: tuple[str, int],
    store: Store,
    metrics: Metrics,
    webhook: Webhook | None,
    hearing: Callable[[], bool],
) -> AsyncIterator[None]:
    async def census() -> Census | None:
        try:
            return await store.jobs.census()
        except StoreUnavailable:
            return None

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(_: web.Request) -> web.Response:
        if not hearing():
            return web.Response(status=503, text="not receiving updates\n")
        if await census() is None:
            return web.Response(status=503, text="Redis does not answer\n")
        return web.Response(text="ok\n")

    async def exposition(_: web.Request) -> web.Response:
        body = metrics.exposition(await census())
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application(client_max_size=LARGEST_UPDATE)
    app.add_routes(
        [web.get("/healthz", alive), web.get("/readyz", ready), web.get("/metrics", exposition)]
    )
    if webhook:
        app.router.add_post(webhook.path, webhook.receive)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        await web.TCPSite(runner, *address).start()
        yield
    finally:
        await runner.cleanup()
