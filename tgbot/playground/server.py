"""Starts and stops the playground: the stand-in, the page and the bot."""

import asyncio
import contextlib
import errno
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager

from aiohttp import web
from yarl import URL

from .routes import make_app
from .telegram import StandIn

DEFAULT_PORT = 8080
_EVERY_ADDRESS = ("", "0.0.0.0", "::")


class PortInUse(Exception):  # noqa: N818
    """The page cannot listen where it was told to. The text says what to do."""


async def serve(
    host: str,
    port: int,
    run_bot: Callable[[StandIn], AbstractAsyncContextManager[object]],
    stop: asyncio.Event,
) -> None:
    """Serve the page until `stop` is set. `run_bot` holds the bot running."""
    async with (
        StandIn(record=False) as telegram,
        open_page(telegram, host, port) as address,
        run_bot(telegram),
    ):
        print(f"The playground is at {address} (Ctrl-C stops it)", flush=True)
        await stop.wait()


@contextlib.asynccontextmanager
async def open_page(telegram: StandIn, host: str, port: int) -> AsyncIterator[str]:
    """Serve the page for this stand-in, and give its address."""
    runner = web.AppRunner(
        make_app(telegram, host), access_log=None, handler_cancellation=True, shutdown_timeout=0.1
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, OverflowError) as error:
            raise PortInUse(_advice(host, port, error)) from None
        shown = "127.0.0.1" if host in _EVERY_ADDRESS else host
        yield str(URL.build(scheme="http", host=shown, port=runner.addresses[0][1], path="/"))
    finally:
        await runner.cleanup()


def _advice(host: str, port: int, error: Exception) -> str:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return (
            f"Port {port} is already in use on {host}. Stop the program that has it, "
            "or let the playground pick a free one: tgbot playground --port 0"
        )
    return f"The playground cannot listen on {host}, port {port}: {error}. Check --host and --port."
