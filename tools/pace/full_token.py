"""A token that is full: of tables by link, or of one large contest while newcomers arrive."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median, quantiles

from tests.support.players import link_in, newest_with
from tgbot.playground.telegram import StandIn
from tgbot.reception import intents
from tools.pace.contest import Class
from tools.pace.players import Party, Scenario
from tools.pace.run import PROJECT, SECONDS_BETWEEN_TABLES, bot_at_default_rates

PROMPT_SECONDS = 2

_PATIENCE = 600
_PUPILS_ARRIVING_SECONDS = 60
_SECONDS_BETWEEN_NEWCOMERS = 10
_NEWCOMERS = 3 * (
    Scenario("digits", 4, where="link"),
    Scenario("society", 4, limits=True),
    Scenario("digits", 1, where="solo"),
)


async def run_links(folder: Path, tables: int, minutes: float) -> list[str]:
    """The minutes count from when all have begun. None of these games is over in ten."""
    async with bot_at_default_rates(PROJECT, folder, second=1) as telegram:
        scenario = Scenario("society", 4, where="link")
        parties = [Party(telegram, scenario, seed, 1) for seed in range(tables)]
        games = asyncio.create_task(_one_after_another(parties, SECONDS_BETWEEN_TABLES))
        await telegram.until(lambda: all(party.asked for party in parties), _PATIENCE)
        start = time.monotonic()
        await asyncio.sleep(60 * minutes)
        games.cancel()
    end = min(party.asked[-1].at for party in parties)
    delays = [e.delay for party in parties for e in party.asked if start <= e.at <= end]
    writes = sum(
        start <= call.time <= end and "text" in call.params and "chat_id" in call.params
        for call in telegram.calls
    )
    return [
        f"All {tables} tables were in play for {(end - start) / 60:.1f} minutes",
        f"Writes a move: {writes / len(delays):.2f}",
        *_report(telegram, parties, delays),
    ]


async def run_large_contest(folder: Path, size: int) -> list[str]:
    async with bot_at_default_rates(PROJECT, folder, second=1) as telegram:
        teacher = telegram.add_person("Teacher")
        desk = telegram.private_chat(teacher)
        telegram.say(teacher, desk, "/contest")
        link = link_in(await telegram.until(lambda: newest_with(desk, intents.EndContest), 60))
        pupils = Class(telegram, Random(1), _PUPILS_ARRIVING_SECONDS)
        people = [telegram.add_person(f"Pupil {number}") for number in range(size)]
        began = time.monotonic()
        contest = asyncio.gather(*(pupils.take_part(each, link) for each in people))
        await asyncio.sleep(_PUPILS_ARRIVING_SECONDS)
        parties = [Party(telegram, each, seed, 1) for seed, each in enumerate(_NEWCOMERS)]
        await asyncio.gather(contest, _one_after_another(parties, _SECONDS_BETWEEN_NEWCOMERS))
    end, waits = max(map(sum, pupils.waits)), [wait for _, wait in pupils.waits]
    delays = [each.delay for party in parties for each in party.asked if each.at < end]
    return [
        f"The contest of {size} took {(end - began) / 60:.1f} minutes",
        f"A pupil waits: {median(waits):.1f} s, and {max(waits):.1f} s at most",
        f"Newcomers' tables that began meanwhile: "
        f"{sum(party.asked[0].at < end for party in parties)} of {len(parties)}",
        *_report(telegram, parties, delays),
    ]


async def _one_after_another(parties: Sequence[Party], pause: float) -> None:
    async with asyncio.TaskGroup() as games:
        for party in parties:
            games.create_task(party.play())
            await asyncio.sleep(pause)


def _report(telegram: StandIn, parties: Sequence[Party], delays: list[float]) -> Iterator[str]:
    yield f"Times that a table was refused: {sum(party.times_asked - 1 for party in parties)}"
    yield (
        f"A mover is asked after: {median(delays):.2f} s; "
        f"95th percentile {quantiles(delays, n=20)[-1]:.2f} s; {max(delays):.2f} s at most"
    )
    prompt = sum(delay <= PROMPT_SECONDS for delay in delays)
    yield f"Asked within {PROMPT_SECONDS} s: {prompt / len(delays):.1%} of {len(delays)}"
    yield f"Calls refused with 429: {sum(call.status == 429 for call in telegram.calls)}"
