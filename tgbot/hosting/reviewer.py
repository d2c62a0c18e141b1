"""Reviews take seconds of CPU, so each is made by a child process that yields to the bot."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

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
        try:
            async with self._turn, asyncio.timeout(_LONGEST_SECONDS):
                return await _in_a_child(log, seat)
        finally:
            self._waiting.discard(user)


async def _in_a_child(log: Log, seat: SeatId) -> Retrospect | None:
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=PIPE,
        stdout=PIPE,
        start_new_session=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    try:
        answer, _ = await child.communicate(pickle.dumps((log, seat)))
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
    if not answer:
        raise ChildProcessError(f"the reviewer ended with {child.returncode}")
    found: Retrospect | None = pickle.loads(answer)
    return found


if __name__ == "__main__":
    os.nice(10)
    sys.stdout.buffer.write(pickle.dumps(look_back(*pickle.load(sys.stdin.buffer))))
