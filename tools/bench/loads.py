"""One round of presses against one contender."""

import asyncio
import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from tools.bench.contenders import Contender


class Cost(NamedTuple):
    """CPU milliseconds for each move."""

    bot: float
    redis: float


async def keep_in_flight(contender: Contender, presses: int, seconds: float) -> Cost:
    """Counts CPU until everything that the moves set off is delivered."""
    moves = 0

    async def press_on() -> None:
        nonlocal moves
        end = time.monotonic() + seconds
        while not moves or time.monotonic() < end:
            await contender.play()
            moves += 1

    bot, redis = contender.cpu_seconds(), contender.redis_cpu_seconds()
    with no_collections():
        await asyncio.gather(*(press_on() for _ in range(presses)))
        await contender.settle()
    bot, redis = contender.cpu_seconds() - bot, contender.redis_cpu_seconds() - redis
    return Cost(1000 * bot / moves, 1000 * redis / moves)


async def press_at_rate(contender: Contender, rate: int, seconds: float, seed: int) -> list[float]:
    """Milliseconds from each press leaving the stand-in to its answer arriving there.

    Presses come at random moments, whether or not earlier ones have been answered.
    """
    chance, start = Random(seed), time.monotonic()
    moments = sorted(chance.uniform(0, seconds) for _ in range(round(rate * seconds)))
    plays = []
    with no_collections():
        for moment in moments:
            await asyncio.sleep(start + moment - time.monotonic())
            plays.append(asyncio.create_task(contender.play()))
        presses = await asyncio.gather(*plays)
        await contender.settle()
    return [
        1000 * (press.answered_at - press.delivered_at)
        for press in presses
        if press.answered_at and press.delivered_at
    ]


@contextmanager
def no_collections() -> Iterator[None]:
    """In this process, where a pause of the stand-in would be blamed on the bot."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
