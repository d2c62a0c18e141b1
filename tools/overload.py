"""Five times as many groups want to play as one token can carry."""

import asyncio
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import aiohttp

from tests.support.alerts import firing, samples_in
from tests.support.players import buttons_for, moment_of, move_buttons, mover_on, newest_with
from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer
from tgbot.playground.telegram import Button, Call, Message, StandIn
from tgbot.reception import intents
from tools.chaos.workers import Worker

GROUPS = 300
MOST_SECONDS_BEHIND, MOST_SECONDS_UNANSWERED = 15, 10
MOST_GROWTH = 1.1
ALERT = "TgbotTurningAway"

_ARRIVING_SECONDS = 60
_SECONDS_BEFORE_ASKING_AGAIN = (90, 180)
_SECONDS_TO_MOVE = 1
_SCRAPE_SECONDS = 15


@dataclass
class Overload:
    admitted: int = 0
    turned_away: int = 0
    most_at_once: int = 0
    refusals: int = 0
    behind: list[float] = field(default_factory=list)
    unanswered: list[float] = field(default_factory=list)
    scrapes: list[dict[str, float]] = field(default_factory=list)
    alerts: set[str] = field(default_factory=set)

    @property
    def memory(self) -> list[float]:
        """From when all have arrived."""
        settled = self.scrapes[_ARRIVING_SECONDS // _SCRAPE_SECONDS :]
        return [each["process_resident_memory_bytes"] / 1e6 for each in settled]

    @property
    def passed(self) -> bool:
        return (
            self.refusals == 0
            and max(self.behind) <= MOST_SECONDS_BEHIND
            and max(self.unanswered) <= MOST_SECONDS_UNANSWERED
            and self.memory[-1] <= MOST_GROWTH * self.memory[0]
            and ALERT in self.alerts
        )


class _Group:
    """One person against computers, quick enough to use all of the group's allowance."""

    def __init__(self, telegram: StandIn, figures: Overload, chance: Random) -> None:
        self._telegram = telegram
        self._figures = figures
        self._chance = chance
        self._person = telegram.add_person("Anna")
        self._chat = telegram.add_group("Friends", [self._person], kind="supergroup", with_bot=True)

    async def keep_trying(self) -> None:
        await asyncio.sleep(self._chance.uniform(0, _ARRIVING_SECONDS))
        await self._ask(self._chance.choice(("/start", "/help")))
        while True:
            lobby = await self._ask("/society")
            if buttons_for(lobby, intents.Begin):
                self._figures.admitted += 1
                await self._play(lobby)
            else:
                self._figures.turned_away += 1
                await asyncio.sleep(self._chance.uniform(*_SECONDS_BEFORE_ASKING_AGAIN))

    async def _ask(self, command: str) -> Message:
        said, began = self._telegram.say(self._person, self._chat, command), time.monotonic()

        def answer() -> Message | None:
            return next((m for m in self._chat.messages if m.id > said.id and m.text), None)

        try:
            return await self._chat.changes.until(answer, None)
        finally:
            self._figures.unanswered.append(time.monotonic() - began)

    async def _play(self, board: Message) -> None:
        chat, (begin,) = self._chat, buttons_for(board, intents.Begin)
        for button in [buttons_for(board, intents.AddComputer)[0]] * 3 + [begin]:
            await self._press(board, button)
        earlier, moment = newest_with(chat, intents.Rematch), None

        def news() -> Message | None:
            if (result := newest_with(chat, intents.Rematch)) is not earlier:
                return result
            shown = newest_with(chat, intents.Play)
            is_new = shown and moment_of(shown) != moment and mover_on(self._telegram, shown)
            return shown if is_new else None

        while True:
            began = time.monotonic()
            try:
                board = await chat.changes.until(news, None)
            finally:
                self._figures.behind.append(time.monotonic() - began)
            if buttons_for(board, intents.Rematch):
                await asyncio.sleep(10)
                return
            moment, bids = moment_of(board), move_buttons(board, "b")
            cheap = bids and int(bids[0].text) < 4 and self._chance.random() < 0.7
            await self._press(
                board,
                (move_buttons(board, "s") or (bids if cheap else move_buttons(board, "x")))[0],
            )

    async def _press(self, message: Message, button: Button) -> None:
        await asyncio.sleep(_SECONDS_TO_MOVE)
        await self._telegram.press(self._person, message, button).answered(None)


async def measure(folder: Path, seconds: float, seed: int) -> Overload:
    figures, listen = Overload(), f"{HOST}:{free_port()}"

    def on_call(call: Call) -> None:
        figures.refusals += call.status == 429

    with RedisServer(folder / "redis") as redis:
        async with StandIn(True, 0.05, record=False, history=20) as telegram:
            telegram.observers.append(on_call)
            settings = {
                "TGBOT_TOKEN": telegram.token,
                "TGBOT_API_URL": telegram.url,
                "TGBOT_REDIS_URL": redis.url,
                "TGBOT_LANGUAGE": "en",
                "TGBOT_LISTEN": listen,
            }
            bot = Worker("tgbot", settings, folder / "bot.log")
            await bot.start()
            groups = [_Group(telegram, figures, Random(f"{seed}:{n}")) for n in range(GROUPS)]
            try:
                async with asyncio.TaskGroup() as tasks:
                    playing = [tasks.create_task(group.keep_trying()) for group in groups]
                    await _scrape(f"http://{listen}/metrics", figures, seconds)
                    for task in playing:
                        task.cancel()
            finally:
                await bot.stop(signal.SIGKILL)
    figures.alerts = firing(figures.scrapes, _SCRAPE_SECONDS, folder)
    return figures


async def _scrape(url: str, figures: Overload, seconds: float) -> None:
    for _ in range(int(seconds / _SCRAPE_SECONDS)):
        await asyncio.sleep(_SCRAPE_SECONDS)
        async with aiohttp.request("GET", url) as response:
            figures.scrapes.append(samples_in(await response.text()))
        figures.most_at_once = max(
            figures.most_at_once, int(figures.scrapes[-1]["tgbot_live_tables"])
        )


def report(figures: Overload) -> Iterator[str]:
    yield f"Groups: {GROUPS}"
    yield f"Tables admitted: {figures.admitted}, at most {figures.most_at_once} at once"
    yield f"Turned away: {figures.turned_away}"
    yield f"Longest that a board was behind: {max(figures.behind):.1f} s"
    yield f"Longest wait for an answer to a command: {max(figures.unanswered):.1f} s"
    yield f"Calls refused with 429: {figures.refusals}"
    yield f"Memory: {figures.memory[0]:.0f} MB, and at the end {figures.memory[-1]:.0f} MB"
    yield f"Alerts: {', '.join(sorted(figures.alerts)) or 'none'}"
    yield "Passed" if figures.passed else "FAILED"
