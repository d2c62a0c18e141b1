"""One long-lived socket to Redis, shared by every caller.

The commands of one turn of the event loop leave in one write. That saves system calls here, and
lets a server with `appendfsync always` flush them to disk together.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any

from hiredis import pack_command
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

_TICK_SECONDS = 0.25
_WAIT_SECONDS = 0.01

Argument = str | bytes | int | float


class Link:
    """Matches replies to commands by their order. Once broken it stays so: nothing is sent twice.

    A reply's future never raises. A refusal arrives as a `ResponseError` value, and the loss of
    the link as a `ConnectionError` value, so an abandoned future has nothing to complain about.
    """

    def __init__(self, socket: AbstractConnection, timeout: float) -> None:
        self.broken: ConnectionError | None = None
        self.known_scripts: set[str] = set()
        self._socket = socket
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._unsent: list[bytes] = []
        self._has_unsent = asyncio.Event()
        self._awaited: deque[tuple[asyncio.Future[Any], int]] = deque()
        self._ticks = 0
        self._tasks: list[asyncio.Task[None]] = []
        for job in (self._write, self._read, self._keep_time):
            self.accompany(job)

    def send(self, command: tuple[Argument, ...], can_wait: bool = False) -> asyncio.Future[Any]:
        """One that `can_wait` stays a moment, to share the next one's write and flush to disk."""
        reply = self._loop.create_future()
        if self.broken:
            reply.set_result(self.broken)
            return reply
        self._unsent.append(pack_command(command))  # type: ignore[arg-type]
        self._awaited.append((reply, self._ticks))
        if not can_wait:
            self._has_unsent.set()
        elif len(self._unsent) == 1:
            self._loop.call_later(_WAIT_SECONDS, self._send_if_unsent, self._unsent)
        return reply

    def _send_if_unsent(self, batch: list[bytes]) -> None:
        if batch is self._unsent:
            self._has_unsent.set()

    def accompany(self, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Run `job` for as long as the link lives. If the job fails, the link breaks."""
        task = self._loop.create_task(job())
        task.add_done_callback(self._job_ended)
        self._tasks.append(task)

    def abandon(self, reason: str) -> None:
        if self.broken:
            return
        self.broken = ConnectionError(reason)
        for task in self._tasks:
            task.cancel()
        self._tasks.append(self._loop.create_task(self._socket.disconnect(nowait=True)))
        while self._awaited:
            self._settle(self.broken)

    async def close(self) -> None:
        self.abandon("the connection was closed")
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _job_ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.abandon(str(error) or type(error).__name__)

    def _settle(self, value: Any) -> None:
        reply, _ = self._awaited.popleft()
        if not reply.done():
            reply.set_result(value)

    async def _write(self) -> None:
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            # Left to itself redis-py would reconnect here, and replies would meet wrong callers.
            if not self._socket.is_connected:
                raise RedisError("the server closed the connection")
            batch, self._unsent = b"".join(self._unsent), []
            await self._socket.send_packed_command(batch, check_health=False)

    async def _read(self) -> None:
        while True:
            try:
                value = await self._socket.read_response()
            except ResponseError as refusal:
                value = refusal
            self._settle(value)

    async def _keep_time(self) -> None:
        # One clock for all calls is cheaper than a timer each. Counting ticks, not seconds,
        # also keeps a pause of this process from being blamed on the server.
        limit = self._timeout / _TICK_SECONDS
        while not self._awaited or self._ticks - self._awaited[0][1] <= limit:
            await asyncio.sleep(_TICK_SECONDS)
            self._ticks += 1
        raise TimeoutError(f"no answer in {self._timeout:g} seconds")
