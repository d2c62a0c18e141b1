"""Playing every scenario at once on one bot, and judging the figures."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import mean

from tests.support.redis_server import RedisServer
from tgbot.playground.telegram import StandIn
from tools.bench.loads import no_collections
from tools.pace.players import Figures, Party, Scenario

PROJECT = Path(__file__).parents[2]
# Tables that move in step would queue for the total allowance.
SECONDS_BETWEEN_TABLES = 2.3
_LATENCY = 0.05

# The most that each figure may be, in the worst game.
TARGETS: dict[Scenario, dict[str, float]] = {
    Scenario("society", 1, 3): {"waiting": 0.25, "rings": 3},
    Scenario("digits", 1, 3): {"waiting": 0.25, "rings": 3},
    Scenario("society", 2, 5): {},
    Scenario("society", 1, where="solo"): {"waiting": 0.1},
    Scenario("digits", 1, where="solo"): {"waiting": 0.1},
    Scenario("society", 4): {},
    Scenario("society", 4, where="link"): {"waiting": 0.1},
    Scenario("digits", 4, where="link"): {"waiting": 0.1},
    Scenario("society", 4, limits=True): {"seconds": 300, "presses": 25, "group_writes": 60},
    Scenario("society", 4, talk=True): {"waiting": 0.25},
    Scenario("society", 4, limits=True, talk=True): {"seconds": 300, "presses": 25},
}

Measured = dict[Scenario, list[Figures]]


@asynccontextmanager
async def bot_at_default_rates(code: Path, folder: Path, second: float) -> AsyncIterator[StandIn]:
    """`code` is the folder from which the bot is imported."""
    with RedisServer(folder) as redis, no_collections():
        async with StandIn(True, _LATENCY * second, time_scale=second) as telegram:
            bot = await asyncio.create_subprocess_exec(
                *(sys.executable, Path(__file__).with_name("bot.py")),
                *(telegram.token, telegram.url, redis.url, str(second)),
                env=os.environ | {"PYTHONPATH": str(code)},
            )
            try:
                await telegram.until(lambda: telegram.profile.menus, 60)
                yield telegram
            finally:
                bot.kill()
                await bot.wait()


async def measure(
    code: Path, folder: Path, scenarios: Sequence[Scenario], games: int, second: float
) -> Measured:
    async with bot_at_default_rates(code, folder, second) as telegram:
        tasks = {}
        for scenario in scenarios:
            parties = [Party(telegram, scenario, seed, second) for seed in range(games)]
            tasks[scenario] = asyncio.gather(*(party.play() for party in parties))
            await asyncio.sleep(SECONDS_BETWEEN_TABLES * second)
        return {scenario: await task for scenario, task in tasks.items()}


def missed(scenario: Scenario, games: list[Figures]) -> list[str]:
    targets = TARGETS.get(scenario, {}).items()
    return [name for name, most in targets if any(getattr(game, name) > most for game in games)]


def report(now: Measured, before: Measured) -> Iterator[str]:
    yield (
        "| table | minutes | waiting | presses each | group writes | private writes | rings | "
        "targets |"
    )
    yield "|---" * 8 + "|"
    for scenario, games in now.items():
        earlier = _cells(before[scenario]) if scenario in before else [""] * 6
        cells = [
            f"{new} ({old})" if old else new
            for new, old in zip(_cells(games), earlier, strict=True)
        ]
        misses = ", ".join(missed(scenario, games))
        verdict = f"MISSED: {misses}" if misses else "met" if TARGETS.get(scenario) else ""
        yield f"| {scenario} | {' | '.join(cells)} | {verdict} |"


def _cells(games: list[Figures]) -> list[str]:
    counts = ("presses", "group_writes", "private_writes", "rings")
    return [
        f"{mean(game.seconds for game in games) / 60:.1f}",
        f"{mean(game.waiting for game in games):.0%}",
        *(f"{mean(getattr(game, name) for game in games):.0f}" for name in counts),
    ]
