"""Play every kind of table for an hour, with new people for each game, and watch the memory."""

import argparse
import asyncio
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count, product
from pathlib import Path
from random import Random
from statistics import mean

import aiohttp

from tests.support.alerts import samples_in
from tests.support.finishing import finish_table
from tests.support.players import buttons_for, intent_of, newest_with
from tests.support.redis_server import RedisServer
from tgbot.games import GAMES, LESSON
from tgbot.i18n.language import LANGUAGES
from tgbot.launch import run_loop
from tgbot.playground.telegram import Chat, StandIn
from tgbot.reception import intents
from tools.chaos.group import Group
from tools.chaos.groupless import KINDS
from tools.chaos.nights import Club, NightPlayers
from tools.chaos.on_page import OnPages
from tools.chaos.players import Players
from tools.chaos.workers import Worker, hire

# From the first tenth of the second half to the last tenth of the run.
MOST_GROWTH = 1.02

_ALONE = {"solo": "/{game}", "guided": "/learn {game}", "practice": "/practice"}
_IN_COMPANY = KINDS | {"page": OnPages, "night": Club}
EVERY_KIND = (*_IN_COMPANY, *_ALONE, "side")
_AT_ONCE = 12
_SAMPLES = 120
_PATIENCE = 120


@dataclass
class Soak:
    games: Counter[str] = field(default_factory=Counter)
    stuck: Counter[str] = field(default_factory=Counter)
    # The bot's resident set, in megabytes.
    memory: list[float] = field(default_factory=list)
    logged_errors: int = 0

    @property
    def tenths(self) -> list[float]:
        size = len(self.memory) // 10
        return [mean(self.memory[at * size : (at + 1) * size]) for at in range(10)]

    @property
    def growth(self) -> float:
        return self.tenths[-1] / self.tenths[5]

    @property
    def has_tried_every_kind(self) -> bool:
        return set(self.games + self.stuck) == set(EVERY_KIND)

    @property
    def passed(self) -> bool:
        is_sound = self.has_tried_every_kind and not (self.stuck or self.logged_errors)
        return is_sound and self.growth <= MOST_GROWTH


class _Crowd:
    def __init__(
        self, telegram: StandIn, redis: RedisServer, bot: Worker, session: aiohttp.ClientSession
    ) -> None:
        self.figures = Soak()
        self._telegram = telegram
        self._redis = redis.client(decode_responses=True)
        self._bot = bot
        self._session = session
        self._numbers = count()
        self._plans = [*product(LANGUAGES, GAMES, EVERY_KIND)]

    async def keep_playing(self) -> None:
        for number in self._numbers:
            language, game, kind = self._plans[number % len(self._plans)]
            try:
                await self._play(kind, game, language, Random(number))
            except TimeoutError:
                self.figures.stuck[kind] += 1
            else:
                self.figures.games[kind] += 1

    async def _play(self, kind: str, game: str, language: str, chance: Random) -> None:
        telegram = self._telegram
        if kind in _ALONE:
            person = telegram.add_person(f"Guest {chance.getrandbits(16)}", None, language)
            telegram.say(
                person, chat := telegram.private_chat(person), _ALONE[kind].format(game=game)
            )
            await self._finish_table_in(chat)
            return
        group = _IN_COMPANY.get(kind, Group)(
            telegram, 1 if kind == "contest" else 3, language, chance
        )
        if isinstance(group, OnPages):
            group.session, group.addresses = self._session, [self._bot.app_url]
        if kind == "side":
            await self._play_beside(group, game)
        elif isinstance(group, Club):
            await NightPlayers(group, _PATIENCE, lambda: asyncio.sleep(0)).play(game, 0)
        else:
            name = LESSON.name if kind == "contest" else game
            await Players(group, _PATIENCE).play(name, chance.randrange(2))
        await asyncio.wait_for(group.finish(), _PATIENCE)

    async def _play_beside(self, group: Group, game: str) -> None:
        """The last of them comes too late for the group's own table."""
        latecomer, chat = group.people.pop(), group.chat
        await asyncio.wait_for(group.begin(game, 1), _PATIENCE)
        group.command(latecomer, game)
        offer = await chat.changes.until(lambda: newest_with(chat, intents.AnotherTable), _PATIENCE)
        await group.insist(latecomer, offer, buttons_for(offer, intents.AnotherTable)[0])
        await self._finish_table_in(self._telegram.private_chat(latecomer))
        await self._finish_table_in(chat)

    async def _finish_table_in(self, chat: Chat) -> None:
        kind, telegram = intents.Begin | intents.Play | intents.Browse, self._telegram
        shown = await chat.changes.until(lambda: newest_with(chat, kind), _PATIENCE)
        table = intent_of(buttons_for(shown, kind)[0]).table
        await finish_table(telegram, self._redis, f"tgbot:{telegram.bot.id}:", table, _PATIENCE)


async def measure(folder: Path, seconds: float) -> Soak:
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(RedisServer(folder / "redis"))
        telegram = await stack.enter_async_context(StandIn(record=False, history=40))
        (bot,) = hire(1, "tools.chaos.bot", telegram, redis.url, folder)
        stack.push_async_callback(bot.stop, signal.SIGKILL)
        await bot.start()
        session = await stack.enter_async_context(aiohttp.ClientSession())
        crowd = _Crowd(telegram, redis, bot, session)
        async with asyncio.TaskGroup() as tasks:
            playing = [tasks.create_task(crowd.keep_playing()) for _ in range(_AT_ONCE)]
            for _ in range(_SAMPLES):
                await asyncio.sleep(seconds / _SAMPLES)
                async with session.get(bot.app_url.replace("/app/", "/metrics")) as response:
                    held = samples_in(await response.text())["process_resident_memory_bytes"]
                crowd.figures.memory.append(held / 1e6)
            # A very short run would otherwise leave some out.
            await telegram.until(lambda: crowd.figures.has_tried_every_kind, None)
            for task in playing:
                task.cancel()
        crowd.figures.logged_errors = bot.logged_errors()
    return crowd.figures


def report(soak: Soak) -> Iterator[str]:
    yield f"Played: {', '.join(f'{soak.games[kind]} {kind}' for kind in EVERY_KIND)}"
    yield f"Stuck: {dict(soak.stuck) or 'none'}; errors in the bot's log: {soak.logged_errors}"
    yield f"Memory in each tenth of the run, in MB: {' '.join(f'{e:.1f}' for e in soak.tenths)}"
    yield f"Growth over the second half: {soak.growth - 1:.1%}"
    yield "Passed" if soak.passed else "FAILED"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="default: %(default)s")
    minutes = parser.parse_args().minutes
    if sys.platform != "linux":
        parser.error("the bot's metrics tell its memory only on Linux")
    print(f"Playing for {minutes:g} minutes.", flush=True)
    with tempfile.TemporaryDirectory(prefix="tgbot-soak-") as folder:
        soak = run_loop(measure(Path(folder), 60 * minutes))
    print(*report(soak), sep="\n")
    return 0 if soak.passed else 1


if __name__ == "__main__":
    sys.exit(main())
