"""Draws pictures in a child process: resvg holds the GIL, so even a thread would stall tables."""

from contextlib import suppress

from tgbot.children import Child
from tgbot.screens.pictures import rasterise

_LONGEST_SECONDS = 30
_ATTEMPTS = 3
# Has Linux's C library reuse one picture's memory for the next, which is quicker than asking anew.
_KEEP_MEMORY = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**24))


class Painter:
    def __init__(self) -> None:
        self._child = Child(rasterise.__file__, _LONGEST_SECONDS, **_KEEP_MEMORY)
        self.close = self._child.close

    async def paint(self, svg: str) -> bytes:
        """Raises OSError."""
        for _ in range(_ATTEMPTS - 1):
            # The child has died, perhaps for want of memory.
            with suppress(ChildProcessError, ConnectionError):
                return bytes(await self._child.ask(svg))
        return bytes(await self._child.ask(svg))
