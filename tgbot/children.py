"""Slow work in a child process of low priority, so that no table waits for it.

The bot asks and the child answers, each in a pickle that comes after its length in four bytes.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_LENGTH_BYTES = 4


class Child:
    """It starts with the first question, and ends by itself if the bot is killed."""

    def __init__(self, program: str, longest_seconds: float, **environment: str) -> None:
        """`program` is a file that calls `serve` when it is run."""
        self._program = program
        self._longest = longest_seconds
        self._environment = environment
        self._process: Process | None = None
        self._turn = asyncio.Lock()

    async def ask(self, *arguments: object) -> Any:
        """One question at a time. Raises OSError if the child fails or takes too long."""
        async with self._turn:
            if self._process is None or self._process.returncode is not None:
                # In a session of its own, so that Ctrl-C lets it finish while the bot drains.
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", self._program),
                    stdin=PIPE,
                    stdout=PIPE,
                    start_new_session=True,
                    env=self._environment | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                )
            try:
                async with asyncio.timeout(self._longest):
                    return await _exchange(self._process, arguments)
            except BaseException:
                # Half an answer may be left in the pipe.
                await self.close()
                raise

    async def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


async def _exchange(process: Process, arguments: object) -> Any:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(_framed(arguments))
    try:
        length = int.from_bytes(await process.stdout.readexactly(_LENGTH_BYTES))
        return pickle.loads(await process.stdout.readexactly(length))
    except EOFError:
        raise ChildProcessError("the child has ended without an answer") from None


def _framed(value: object) -> bytes:
    written = pickle.dumps(value)
    return len(written).to_bytes(_LENGTH_BYTES) + written


def serve(work: Callable[..., object], niceness: int) -> None:
    """The child's side: answer each question until the bot goes away."""
    if sys.platform != "win32":
        os.nice(niceness)
    while length := int.from_bytes(sys.stdin.buffer.read(_LENGTH_BYTES)):
        sys.stdout.buffer.write(_framed(work(*pickle.loads(sys.stdin.buffer.read(length)))))
        sys.stdout.buffer.flush()
