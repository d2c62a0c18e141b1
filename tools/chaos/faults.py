"""Everything that goes wrong, drawn from a seed."""

import asyncio
import signal
from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum
from random import Random
from typing import Any

from tests.support.redis_server import RedisServer, SentinelCluster, wait_until
from tgbot.playground.telegram import StandIn
from tgbot.tables.competitions.nights.model import INTERVAL
from tgbot.tables.timing import Timing
from tools.chaos.journal import Journal
from tools.chaos.workers import Worker

# The chance of each, for every call and every update.
TELEGRAM_FAULTS: dict[Any, float] = {
    "429": 0.003,
    "5xx": 0.005,
    "garbage": 0.003,
    "garbage_after": 0.003,
    "drop": 0.005,
    "hang_before": 0.0005,
    "hang_after": 0.0005,
    "repeat": 0.05,
    "reorder": 0.05,
}
# Past the bot's time-out for a write.
_HANG_SECONDS = Timing.write_timeout + 1
_SECONDS_BETWEEN_KILLS = (1, 4)
KILLED_BETWEEN_ROUNDS = "bot killed between rounds"


class Outage(StrEnum):
    BOT_KILLED = "bot killed"
    BOT_STOPPED = "bot sent SIGTERM"
    REDIS_KILLED = "Redis killed"
    REDIS_FROZEN = "Redis frozen"
    REDIS_FULL = "Redis full"


def spoil_telegram(telegram: StandIn) -> None:
    """Each fault strikes once for certain, so that a short run has them all, and then by chance."""
    for kind, chance in TELEGRAM_FAULTS.items():
        method = None if kind in ("repeat", "reorder") else "editMessageText"
        telegram.inject(kind, method=method, chance=0.2, seconds=_HANG_SECONDS)
        telegram.inject(kind, times=None, chance=chance, seconds=_HANG_SECONDS)


class Saboteur:
    def __init__(
        self,
        redis: RedisServer | SentinelCluster,
        workers: Sequence[Worker],
        journal: Journal,
        chance: Random,
    ) -> None:
        self.struck: Counter[str] = Counter()
        self.called_off = False
        self._redis = redis
        self._cluster = redis if isinstance(redis, SentinelCluster) else None
        self._workers = workers
        self._journal = journal
        self._chance = chance
        self._kills = Random(chance.random())
        self._between_rounds = asyncio.Lock()

    async def primary(self) -> RedisServer:
        redis = self._redis
        server: RedisServer = await asyncio.to_thread(
            lambda: redis.primary if isinstance(redis, SentinelCluster) else redis
        )
        self._journal.follow(server.folder)
        return server

    async def cause(self, outages: Sequence[Outage], calm: int, moves: Callable[[], int]) -> None:
        """Each outage once, in any order, after about `calm` further moves.

        Counting moves rather than seconds lets the games go on however slow the machine is.
        """
        for outage in self._chance.sample(outages, len(outages)):
            due = moves() + self._chance.uniform(0.5, 1.5) * calm
            while moves() < due:
                await asyncio.sleep(0.02)
                if self.called_off:
                    return
            await self._strike(outage)
            self.struck[outage] += 1

    async def keep_killing(self) -> None:
        while not self.called_off:
            await self._kills.choice(self._workers).restart(signal.SIGKILL)
            self.struck[Outage.BOT_KILLED] += 1
            await asyncio.sleep(self._kills.uniform(*_SECONDS_BETWEEN_KILLS))

    async def kill_between_rounds(self) -> None:
        """In turn as the last result is taken in, and as the next tables are due to open."""
        if self._between_rounds.locked():
            return
        async with self._between_rounds:
            await asyncio.sleep(INTERVAL * (self.struck[KILLED_BETWEEN_ROUNDS] % 2))
            await asyncio.gather(*(each.restart(signal.SIGKILL) for each in self._workers))
            self.struck[KILLED_BETWEEN_ROUNDS] += 1

    async def _strike(self, outage: Outage) -> None:
        worker, server = self._chance.choice(self._workers), await self.primary()
        # From a blink to longer than the bot waits for an uncertain commit.
        seconds = self._chance.uniform(0.5, 8 if self.struck[outage] else 3)
        match outage:
            case Outage.BOT_KILLED:
                await worker.restart(signal.SIGKILL)
            case Outage.BOT_STOPPED:
                await worker.restart(signal.SIGTERM)
            case Outage.REDIS_KILLED:
                await asyncio.to_thread(server.kill)
                await self._absence(server, seconds)
                await asyncio.to_thread(self._cluster.revive if self._cluster else server.start)
            case Outage.REDIS_FROZEN:
                server.freeze()
                await self._absence(server, seconds)
                server.thaw()
                if self._cluster:
                    await asyncio.to_thread(self._cluster.revive)
            case Outage.REDIS_FULL:
                await asyncio.to_thread(_limit_memory, server, 1)
                await asyncio.sleep(seconds)
                await asyncio.to_thread(_limit_memory, server, 0)
        await self.primary()

    async def _absence(self, server: RedisServer, seconds: float) -> None:
        """Under Sentinel, a primary stays away until another has taken its place."""
        if cluster := self._cluster:
            await asyncio.to_thread(wait_until, lambda: cluster.primary is not server, "a failover")
            self.struck["Sentinel failover"] += 1
        else:
            await asyncio.sleep(seconds)


def _limit_memory(server: RedisServer, most: int) -> None:
    with server.client() as client:
        client.config_set("maxmemory", most)
