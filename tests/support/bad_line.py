"""A TCP proxy on loopback that delays what it carries, and can stall or cut it."""

import asyncio
import contextlib
import time

from tests.support.ports import HOST


class BadLine:
    def __init__(self, port, round_trip=0.4):
        self._port, self._delay = port, round_trip / 2
        # For each connection: set while it carries anything, and its task.
        self._connections = {}
        self._connected = asyncio.Event()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, HOST, 0)
        self.url = f"http://{HOST}:{self._server.sockets[0].getsockname()[1]}/app/"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def stall(self):
        """The connections that are open go silent, without closing. New ones work."""
        for flowing in self._connections:
            flowing.clear()

    def resume(self):
        for flowing in self._connections:
            flowing.set()

    def cut(self):
        """Whatever is on its way is lost."""
        for task in self._connections.values():
            task.cancel()

    def refuse(self):
        """No new connection is made, for good."""
        self._server.close()

    async def next_connection(self):
        self._connected.clear()
        await self._connected.wait()

    async def _serve(self, from_page, to_page):
        self._connected.set()
        flowing = asyncio.Event()
        flowing.set()
        self._connections[flowing] = asyncio.current_task()
        with contextlib.suppress(asyncio.CancelledError, OSError), contextlib.ExitStack() as stack:
            stack.callback(self._connections.pop, flowing)
            stack.callback(to_page.close)
            from_bot, to_bot = await asyncio.open_connection(HOST, self._port)
            stack.callback(to_bot.close)
            await asyncio.gather(
                self._carry(from_page, to_bot, flowing), self._carry(from_bot, to_page, flowing)
            )

    async def _carry(self, reader, writer, flowing):
        on_the_way = asyncio.Queue()

        async def take():
            with contextlib.suppress(OSError):
                while chunk := await reader.read(2**16):
                    on_the_way.put_nowait((time.monotonic() + self._delay, chunk))
            on_the_way.put_nowait((0, b""))

        taking = asyncio.create_task(take())
        try:
            while True:
                due, chunk = await on_the_way.get()
                await asyncio.sleep(due - time.monotonic())
                await flowing.wait()
                if not chunk:
                    return writer.close()
                writer.write(chunk)
        finally:
            taking.cancel()
