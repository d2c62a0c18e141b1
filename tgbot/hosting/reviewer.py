"""Reviews take seconds of CPU, so each is made by a child process that yields to the bot."""

import asyncio

from tgbot.children import Child, serve
from tgbot.tables.ids import SeatId, UserId
from tgbot.tables.log import Log
from tgbot.tables.reviews import Retrospect, look_back

_MOST_WAITING = 20
_LONGEST_SECONDS = 120


class Reviewer:
    """One review at a time, and one in the queue for each person."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting: set[UserId] = set()

    def admit(self, user: UserId) -> bool:
        """Whoever is admitted must go on to `review`."""
        if user in self._waiting or len(self._waiting) >= _MOST_WAITING:
            return False
        self._waiting.add(user)
        return True

    async def review(self, user: UserId, log: Log, seat: SeatId) -> Retrospect | None:
        """Raises OSError if the child fails."""
        # A child for each, since reviews are rare and it holds much memory.
        child = Child(__file__, _LONGEST_SECONDS)
        try:
            async with self._turn:
                found: Retrospect | None = await child.ask(log, seat)
                return found
        finally:
            self._waiting.discard(user)
            await child.close()


if __name__ == "__main__":
    serve(look_back, niceness=10)
