"""Draws pictures in a child process: resvg holds the GIL, so even a thread would stall tables."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from tgbot.screens.pictures import rasterise

_LONGEST_DRAWING = 30
_ATTEMPTS = 3


class Painter:
    """The child starts with the first picture, and ends by itself if the bot is killed."""

    def __init__(self) -> None:
        self._child: Process | None = None
        self._turn = asyncio.Lock()

    async def paint(self, svg: str) -> bytes:
        for _ in range(_ATTEMPTS - 1):
            # The child has died, perhaps for want of memory.
            with suppress(EOFError, ConnectionError):
                return await self._paint(svg)
        return await self._paint(svg)

    async def _paint(self, svg: str) -> bytes:
        async with self._turn:
            if self._child is None or self._child.returncode is not None:
                # In a session of its own, so that Ctrl-C lets it finish while the bot drains.
                self._child = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", rasterise.__file__),
                    stdin=PIPE,
                    stdout=PIPE,
                    start_new_session=True,
                )
            try:
                async with asyncio.timeout(_LONGEST_DRAWING):
                    return await _exchange(self._child, svg)
            except BaseException:
                # Half a picture may be left in the pipe.
                await self.close()
                raise

    async def close(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate()


async def _exchange(child: Process, svg: str) -> bytes:
    assert child.stdin is not None
    assert child.stdout is not None
    child.stdin.write(rasterise.framed(svg.encode()))
    length = int.from_bytes(await child.stdout.readexactly(rasterise.LENGTH_BYTES))
    return await child.stdout.readexactly(length)
