"""A night of High Society with its default settings, timed from what the chats show."""

import asyncio
import time
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean

from tests.support.players import asks, buttons_for, link_in, moment_of, mover_on, newest_with
from tgbot.playground.telegram import Call, Chat, Message, Person, StandIn
from tgbot.reception import intents
from tgbot.tables.competitions.nights.model import INTERVAL
from tools.pace.players import SECONDS_TO_DECIDE, People, bid_or_pay
from tools.pace.run import PROJECT, bot_at_default_rates

_ARRIVING_SECONDS = 120
_LONGEST_NIGHT = 2 * 3600


class Club(People):
    """Nobody sets a limit on an auction, so these are the slowest games that people play."""

    def __init__(self, telegram: StandIn, size: int) -> None:
        super().__init__(telegram, second=1)
        self._chance = Random(size)
        self._people = [telegram.add_person(f"Guest {number:02}") for number in range(size)]
        self._group = telegram.add_group("Club", self._people, kind="supergroup", with_bot=True)
        # Each person's tables in order, and the time of the latest move at each table.
        self._tables: defaultdict[Person, list[str]] = defaultdict(list)
        self._moved: dict[str, float] = {}
        self._delays: list[float] = []
        self._began = self._ended = 0.0

    async def play(self) -> None:
        telegram, group, organiser = self._telegram, self._group, self._people[0]
        telegram.say(organiser, group, "/night")
        sign_up = await telegram.until(lambda: newest_with(group, intents.ShowNight), 60)
        await asyncio.gather(*(self._join(each, link_in(sign_up)) for each in self._people))
        await self._pause(SECONDS_TO_DECIDE)
        playing = [
            asyncio.create_task(self._take_part(person, chat))
            for person in self._people
            for chat in (group, telegram.private_chat(person))
        ]
        self._began = time.monotonic()
        await self._press(organiser, sign_up, buttons_for(sign_up, intents.BeginNight)[0])
        podium = asyncio.create_task(
            group.changes.until(lambda: any(e.photo for e in group.messages), _LONGEST_NIGHT)
        )
        done, others = await asyncio.wait([podium, *playing], return_when=asyncio.FIRST_COMPLETED)
        self._ended = time.monotonic()
        for task in others:
            task.cancel()
        done.pop().result()

    async def _join(self, person: Person, link: str) -> None:
        chat = self._telegram.private_chat(person)
        await self._pause(self._chance.uniform(0, _ARRIVING_SECONDS))
        self._telegram.say(person, chat, f"/start {link}")
        await chat.changes.until(lambda: newest_with(chat, intents.LeaveNight), 60)

    async def _take_part(self, person: Person, chat: Chat) -> None:
        answered, caps = None, {}

        def turn() -> Message | None:
            board = newest_with(chat, intents.Play)
            if not board or moment_of(board) == answered or not asks(board, person):
                return None
            if chat is self._group:
                return board if mover_on(self._telegram, board) is person else None
            # The final is played on the group's board alone.
            return board if buttons_for(board, intents.ShowActions) else None

        while True:
            board = await chat.changes.until(turn, None)
            table, page, _ = answered = moment_of(board)
            if table not in self._tables[person]:
                self._tables[person].append(table)
            due = self._moved.get(table) or self._start_of(len(self._tables[person]) - 1)
            self._delays.append(time.monotonic() - due)
            await self._pause(SECONDS_TO_DECIDE)
            board = newest_with(chat, intents.Play) or board
            cap = caps.setdefault((table, page), self._chance.uniform(1, 3))
            self._moved[table] = time.monotonic()
            await self._try(person, board, bid_or_pay(board, cap))

    def _start_of(self, round_: int) -> float:
        """When it was due: the stated interval after the last move of the round before."""
        if round_ == 0:
            return self._began
        return max(self._moved[each[round_ - 1]] for each in self._tables.values()) + INTERVAL

    def report(self) -> Iterator[str]:
        rounds, length = min(map(len, self._tables.values())), self._ended - self._began
        starts = [*map(self._start_of, range(rounds + 1))]
        waits = [
            sum(start - self._moved[table] for table, start in zip(own, starts[1:], strict=False))
            for own in self._tables.values()
        ]
        calls = [each for each in self._telegram.calls if not each.method.startswith("get")]
        to_the_group = [each for each in calls if each.params.get("chat_id") == self._group.id]
        rings = Counter(
            (person, bisect(starts, call.time))
            for call in filter(_rings, calls)
            for person in self._people
            if call.time > self._began and call.params["chat_id"] in (person.id, self._group.id)
        )
        late, final = sorted(self._delays), starts[-1]
        yield f"People: {len(self._tables)}; rounds: {rounds}; turns: {len(late)}"
        yield f"Minutes: {length / 60:.1f}, of which the final {(self._ended - final) / 60:.1f}"
        yield (
            f"Waiting for other tables: {mean(waits) / length:.0%} of the night, "
            f"and {max(waits) / length:.0%} at most"
        )
        yield f"Writes to the group before the final: {sum(e.time < final for e in to_the_group)}"
        yield f"Most rings for one person in one round: {max(rings.values())}"
        yield f"A mover is asked after: {late[len(late) // 2]:.1f} s, and {late[-1]:.1f} s at most"
        yield f"Calls refused with 429: {sum(each.status == 429 for each in calls)}"


def _rings(call: Call) -> bool:
    is_new = call.method in ("sendMessage", "sendPhoto")
    return is_new and not call.params.get("disable_notification")


async def run_night(folder: Path, size: int) -> list[str]:
    async with bot_at_default_rates(PROJECT, folder, second=1) as telegram:
        club = Club(telegram, size)
        await club.play()
        return list(club.report())
