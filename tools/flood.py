"""Play as fast as can be against Telegram's flood limits; count 429s and time the boards."""

import argparse
import asyncio
import re
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from tests.support.players import choose_presses, intent_of, moment_of, mover_on
from tests.support.redis_server import RedisServer
from tgbot.hosting.commits import Commits
from tgbot.launch import run_loop
from tgbot.playground.telegram import Call, Person, StandIn
from tgbot.reception import intents
from tgbot.screens.announcements import announcement
from tgbot.screens.drawing import draw, scene_in
from tgbot.screens.voices import Voices
from tgbot.service import Tuning, serving
from tgbot.settings import Settings
from tgbot.tables.events import Ended
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import InlineMessage, TableMessage
from tools import overload
from tools.chaos.group import Group
from tools.chaos.groupless import KINDS

MOST_SECONDS_BEHIND = 10

_SECONDS_TO_REACT = 0.2
_SECONDS_ON_AN_OLD_BOARD = 1.5
_SECONDS_A_QUIET_TURN = 10
_SECONDS_A_BLOW = 0.08
_LATENCY = 0.05
_DEADLINE = re.compile("<tg-time.*</tg-time>")
# A result is known by its button, since its language may change before it is sent.
_RESULT, _AGAIN = "the result", re.compile(r'"[rg]\\?",')
_WRITES = ("sendMessage", "editMessageText", "sendPhoto")
_COMMANDS = ("board", "help", "rules", "top", "me", "lang", "settings", "hand", "stop", "pass")
# Whoever hammers takes no seat, and leaves the next game's rules alone.
_SPARED = intents.Join | intents.Open | intents.Rematch | intents.SetRule | intents.SetTurn


@dataclass(frozen=True)
class Scenario:
    game: str
    people: int
    computers: int = 0
    by_hands: bool = False
    hammered: bool = False
    quiet: bool = False
    kind: str = "group"

    def __str__(self) -> str:
        traits = {
            f"{self.computers} computers": self.computers,
            "by private hands": self.by_hands,
            "hammered": self.hammered,
            "quiet": self.quiet,
            self.kind: self.kind != "group",
        }
        people = "1 person" if self.people == 1 else f"{self.people} people"
        return ", ".join([self.game, people, *(trait for trait, on in traits.items() if on)])


_BUSY = (
    Scenario("society", 4),
    Scenario("society", 7),
    Scenario("digits", 4),
    Scenario("digits", 8, by_hands=True),
    Scenario("society", 1, computers=6),
    Scenario("digits", 1, computers=6),
)
SCENARIOS = (
    *_BUSY,
    *(replace(scenario, hammered=True) for scenario in _BUSY),
    Scenario("society", 3, quiet=True),
    Scenario("society", 4, by_hands=True, kind="link"),
    Scenario("society", 4, kind="inline"),
    Scenario("digits", 3, kind="inline"),
)


@dataclass
class Gauge:
    """One group's figures. A board is behind from a change until it shows that or a later one."""

    games: int = 0
    changes: int = 0
    writes: int = 0
    longest_behind: float = 0
    _unshown: deque[tuple[str, float]] = field(default_factory=deque)
    _newest: str = ""

    def stored(self, text: str, now: float) -> None:
        text = _DEADLINE.sub("", text)
        if text != self._newest:
            self.changes += 1
            self._newest = text
            self._unshown.append((text, now))

    def written(self, text: str | None, now: float) -> None:
        self.writes += 1
        self.read(now)
        text = _DEADLINE.sub("", text or "")
        while any(text == owed for owed, _ in self._unshown):
            self._unshown.popleft()

    def read(self, now: float) -> None:
        if self._unshown:
            self.longest_behind = max(self.longest_behind, now - self._unshown[0][1])


@dataclass
class Measures:
    """Times are in Telegram's seconds."""

    gauges: dict[Scenario, Gauge]
    refusals: int = 0
    seconds: float = 0

    @property
    def passed(self) -> bool:
        longest = max(gauge.longest_behind for gauge in self.gauges.values())
        return self.refusals == 0 and longest <= MOST_SECONDS_BEHIND


class _Party:
    """A group in which everyone presses whatever is in sight, in turn or not."""

    def __init__(self, group: Group, scenario: Scenario, gauge: Gauge, second: float) -> None:
        self.group = group
        self.scenario = scenario
        self.gauge = gauge
        self.has_finished = asyncio.Event()
        self._second = second

    async def play(self) -> None:
        group, scenario = self.group, self.scenario
        while True:
            await group.begin(scenario.game, scenario.computers)
            await asyncio.gather(*map(self._press_away, group.people))
            self.gauge.games += 1
            self.has_finished.set()

    async def _press_away(self, person: Person) -> None:
        group, scenario, clock = self.group, self.scenario, asyncio.get_running_loop().time
        pressed, again_at = None, 0.0
        while not group.has_result():
            await self._pause(_SECONDS_A_QUIET_TURN if scenario.quiet else _SECONDS_TO_REACT)
            message = group.hand(person) if scenario.by_hands else group.board()
            if message is None or (moment_of(message) == pressed and clock() < again_at):
                continue
            if not scenario.quiet or mover_on(group.telegram, message) == person:
                pressed = moment_of(message)
                for button in choose_presses(message, group.chance):
                    await group.press(person, message, button)
                again_at = clock() + _SECONDS_ON_AN_OLD_BOARD * self._second

    async def hammer(self) -> None:
        group, chance = self.group, self.group.chance
        pest = group.telegram.add_person("Pest")
        await group.telegram.until(lambda: group.tables, None)
        while True:
            await self._pause(_SECONDS_A_BLOW)
            if chance.random() < 0.2:
                # Deleted at once, so that the players keep the board in sight.
                group.telegram.delete(group.command(pest, chance.choice(_COMMANDS)))
            elif recent := [each for each in group.chat.messages if each.buttons][-4:]:
                message = chance.choice(recent)
                button = chance.choice(chance.choice(message.buttons))
                if button.data and not isinstance(intent_of(button), _SPARED):
                    await group.press(pest, message, button)

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds * self._second)


def _due_text(voices: Voices, record: TableRecord, venue: TableMessage) -> str:
    """What the group must come to see of a stored table: its board, or its result."""
    scene = scene_in(voices, record, venue)
    if scene.table.result:
        return _RESULT
    screen = announcement(scene, Ended()) if record.table.ending else draw(record, venue, scene)
    assert screen is not None
    return screen.text


async def measure(
    folder: Path,
    scenarios: tuple[Scenario, ...] = SCENARIOS,
    second: float = 1,
    seed: int = 1,
    seconds: float | None = None,
    **rates: Any,
) -> Measures:
    """All groups play at once on one bot, for `seconds` or until each has finished a game."""
    measures = Measures({scenario: Gauge() for scenario in scenarios})
    gauges: dict[int, Gauge] = {}
    began = time.monotonic()

    def now() -> float:
        return (time.monotonic() - began) / second

    def on_call(call: Call) -> None:
        measures.refusals += call.status == 429
        if call.method in _WRITES and call.result:
            chat = call.params.get("chat_id") or chat_of(call.params["inline_message_id"])
            if chat in gauges:
                is_result = _AGAIN.search(str(call.params.get("reply_markup")))
                gauges[chat].written(_RESULT if is_result else call.params.get("text"), now())

    def chat_of(handle: str) -> int:
        return telegram.inline_messages[handle].chat.id

    async def watched_save(*arguments: Any, **options: Any) -> Any:
        stored = await Commits.save(service.commits, *arguments, **options)
        # A result is owed once.
        had_ended = arguments[1] is not None and arguments[1].table.ending
        if isinstance(stored, TableRecord) and not had_ended:
            for venue in stored.messages:
                is_inline = isinstance(venue, InlineMessage)
                chat = chat_of(venue.handle) if is_inline else venue.place.chat
                if chat in gauges:
                    gauges[chat].stored(_due_text(service.courier.voice, stored, venue), now())
        return stored

    telegram = StandIn(True, _LATENCY * second, time_scale=second, record=False)
    telegram.observers.append(on_call)
    parties = []
    for number, (scenario, gauge) in enumerate(measures.gauges.items()):
        group = KINDS[scenario.kind](telegram, scenario.people, "fa", Random(f"{seed}:{number}"))
        gauges[group.chats_told()[0].id] = gauge
        parties.append(_Party(group, scenario, gauge, second))

    with RedisServer(folder) as redis:
        async with telegram:
            settings = Settings(telegram.token, telegram.url, redis_url=redis.url)
            settings = replace(settings, computer_seconds=settings.computer_seconds * second)
            tuning = Tuning(second=second, new_seed=count(seed).__next__, chance=Random(seed))
            async with serving(replace(settings, **rates), tuning) as service:
                service.commits.save = watched_save
                await _play(parties, seconds)
                for gauge in gauges.values():
                    gauge.read(now())
    measures.seconds = now()
    return measures


async def _play(parties: list[_Party], seconds: float | None) -> None:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(party.play()) for party in parties]
        tasks += [group.create_task(party.hammer()) for party in parties if party.scenario.hammered]
        finished = [group.create_task(party.has_finished.wait()) for party in parties]
        await asyncio.wait(finished, timeout=seconds)
        for task in (*tasks, *finished):
            task.cancel()


def report(measures: Measures) -> Iterator[str]:
    yield f"{'group':<48}{'games':>6}{'changes':>9}{'writes':>8}{'longest behind':>16}"
    for scenario, gauge in measures.gauges.items():
        counts = f"{gauge.games:>6}{gauge.changes:>9}{gauge.writes:>8}"
        yield f"{scenario!s:<48}{counts}{gauge.longest_behind:>14.1f} s"
    yield f"\nCalls refused with 429: {measures.refusals}"
    yield f"{'Passed' if measures.passed else 'FAILED'} in {measures.seconds:.0f} s"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.flood", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=600, help="default: %(default)s")
    parser.add_argument("--overload", action="store_true", help=overload.__doc__)
    arguments = parser.parse_args()
    needed = ("redis-server", "promtool") if arguments.overload else ("redis-server",)
    if missing := [tool for tool in needed if not shutil.which(tool)]:
        parser.error(f"not installed: {', '.join(missing)} (promtool comes with Prometheus)")
    print(f"Playing in real time, for {arguments.seconds:g} seconds.", flush=True)
    with tempfile.TemporaryDirectory(prefix="tgbot-flood-") as folder:
        run, tell = (overload.measure, overload.report) if arguments.overload else (measure, report)
        measures = run_loop(run(Path(folder), seconds=arguments.seconds, seed=arguments.seed))
    print(*tell(measures), sep="\n")
    return 0 if measures.passed else 1


if __name__ == "__main__":
    sys.exit(main())
