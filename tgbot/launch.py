"""Runs the bot or the playground, with a Redis under it, until a signal says to stop."""

import asyncio
import gc
import signal
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from tgbot.connections import raise_file_limit
from tgbot.playground import serve
from tgbot.playground.telegram import StandIn
from tgbot.reception.limits import TAP_GUARD
from tgbot.service import Tuning, serving
from tgbot.settings import Settings
from tgbot.store.server.process import private_redis

# All that the playground takes from the operator. The proxy serves only to download Valkey.
PLAYGROUND_SETTINGS = ("language", "log_level", "log_format", "proxy")
_NO_LIMIT = 1_000_000
_LOOPBACK = "127.0.0.1"

T = TypeVar("T")


def run_loop(work: Coroutine[Any, Any, T]) -> T:
    if sys.platform == "win32":
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)


async def run_bot(settings: Settings, tuning: Tuning | None = None) -> None:
    # The signal cuts short only the start and the wait. The stack then unwinds in peace.
    stop = _stop_on_signals()
    raise_file_limit()
    async with AsyncExitStack() as stack, _until(stop):
        url = settings.redis_url or await stack.enter_async_context(
            private_redis(settings.data_dir, settings.proxy, give_up=stop.set)
        )
        service = await stack.enter_async_context(serving(settings, tuning, url))
        _calm_the_collector()
        await service.failed()


def _calm_the_collector() -> None:
    """By default it takes a fifth of the CPU under load, and pauses for 50 ms to scan imports."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


async def run_playground(settings: Settings, host: str, port: int) -> None:
    stop = _stop_on_signals()

    @asynccontextmanager
    async def throwaway_bot(telegram: StandIn) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            async with _until(stop):
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="tgbot-"))
                url = await stack.enter_async_context(private_redis(Path(folder), settings.proxy))
                brisk = _brisk(settings, telegram, url)
                telegram.app_url = brisk.app_url
                tuning = Tuning(tap_guard=TAP_GUARD, owners=telegram.people)
                await stack.enter_async_context(serving(brisk, tuning))
            yield

    await serve(host, port, throwaway_bot, stop)


def _brisk(settings: Settings, telegram: StandIn, redis_url: str) -> Settings:
    """Nobody waits for a budget, and a newcomer who stops to read is not timed out."""
    with socket.create_server((_LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    return Settings(
        token=telegram.token,
        api_url=telegram.url,
        listen=(_LOOPBACK, port),
        app_url=f"http://{_LOOPBACK}:{port}/app/",
        redis_url=redis_url,
        language=settings.language,
        turn_seconds=600,
        group_rate=_NO_LIMIT,
        private_rate=_NO_LIMIT,
        total_rate=_NO_LIMIT,
    )


def _stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(stop.set))
        return stop
    loop.add_signal_handler(signal.SIGINT, stop.set)
    loop.add_signal_handler(signal.SIGTERM, stop.set)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
        loop.add_signal_handler(signal.SIGHUP, stop.set)
    return stop


@asynccontextmanager
async def _until(stop: asyncio.Event) -> AsyncIterator[None]:
    """Leave the block quietly, wherever it is, once `stop` is set."""

    async def expire() -> None:
        await stop.wait()
        limit.reschedule(0)

    try:
        async with asyncio.timeout(None) as limit:
            waiter = asyncio.create_task(expire())
            try:
                yield
            finally:
                waiter.cancel()
    except TimeoutError:
        if not limit.expired():
            raise
