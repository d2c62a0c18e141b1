"""People who read the screen, take a while to decide, and press."""

import asyncio
import re
import time
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tests.support.players import (
    asks,
    buttons_for,
    intent_of,
    link_in,
    moment_of,
    move_buttons,
    newest_with,
)
from tgbot.playground.telegram import Button, Chat, Message, Person, StandIn
from tgbot.reception import intents

SECONDS_TO_DECIDE = 3.5
_SECONDS_BETWEEN_REMARKS = 4
# Nobody scrolls: a board under more messages than this is not seen.
_REMARKS_IN_SIGHT = 4
_NAMES = ("Anna", "Boris", "Cyrus", "Dara")


@dataclass(frozen=True)
class Scenario:
    game: str
    people: int
    computers: int = 0
    where: str = "group"
    limits: bool = False
    # Someone else in the group keeps writing, unseen by the bot.
    talk: bool = False

    def __str__(self) -> str:
        people = "1 person" if self.people == 1 else f"{self.people} people"
        computers = [f"{self.computers} computers"] * bool(self.computers)
        habits = ["limits"] * self.limits + ["talk"] * self.talk
        return ", ".join([self.game, self.where, people, *computers, *habits])


@dataclass
class Figures:
    """From the press on Begin to the result. Waiting is the time in which nobody is deciding."""

    seconds: float
    waiting: float
    presses: int
    group_writes: int
    private_writes: int
    rings: int


class Asked(NamedTuple):
    """When a mover was asked, and how long that was after the last press at their table."""

    at: float
    delay: float


class People:
    def __init__(self, telegram: StandIn, second: float) -> None:
        self._telegram = telegram
        self._second = second
        self._presses: Counter[Person] = Counter()
        self._deciding: list[tuple[float, float]] = []
        self._pressed_at = 0.0

    async def _try(self, person: Person, board: Message, choices: list[Button]) -> None:
        """Whoever cannot afford a bid passes."""
        passing = move_buttons(board, "x")
        answer = await self._press(person, board, choices[0])
        if passing and "more than you have" in answer:
            began = time.monotonic()
            await self._pause(1)
            self._deciding.append((began, time.monotonic()))
            await self._press(person, board, passing[0])

    async def _press(self, person: Person, message: Message, button: Button) -> str:
        """A press that was taken for a double tap is made again, as the bot asks."""
        while True:
            self._presses[person] += 1
            self._pressed_at = time.monotonic()
            answer = await self._telegram.press(person, message, button).answered(None)
            if "double tap" not in answer.text:
                return answer.text
            await self._pause(1)

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds * self._second)


class Party(People):
    def __init__(self, telegram: StandIn, scenario: Scenario, seed: int, second: float) -> None:
        super().__init__(telegram, second)
        self.asked: list[Asked] = []
        # For a table.
        self.times_asked = 0
        self._scenario = scenario
        self._seed, self._chance = seed, Random(seed)
        self._people = [telegram.add_person(name) for name in _NAMES[: scenario.people]]
        self._group = telegram.add_group("Friends", self._people, kind="supergroup", with_bot=True)

    async def play(self) -> Figures:
        lobby = await self._gather()
        host, began = self._people[0], time.monotonic()
        self._presses.clear()
        await self._press(host, lobby, buttons_for(lobby, intents.Begin)[0])
        talk = asyncio.create_task(self._talk())
        await asyncio.gather(*map(self._take_part, self._people))
        talk.cancel()
        seconds = time.monotonic() - began
        # The picture and the last edits follow the result.
        await self._pause(12)
        writes = [
            call
            for call in self._telegram.calls
            if call.time > began and call.method in ("sendMessage", "editMessageText", "sendPhoto")
        ]
        by_chat = Counter(call.params["chat_id"] for call in writes)
        ringing = Counter(
            call.params["chat_id"]
            for call in writes
            if call.method != "editMessageText" and not call.params.get("disable_notification")
        )
        return Figures(
            seconds=seconds / self._second,
            waiting=1 - _covered(self._deciding) / seconds,
            presses=max(self._presses.values()),
            group_writes=by_chat[self._group.id],
            private_writes=sum(by_chat[person.id] for person in self._people),
            rings=ringing[self._group.id] + max(ringing[person.id] for person in self._people),
        )

    async def _talk(self) -> None:
        talker, chance = self._telegram.add_person("Emil"), Random(self._seed)
        while self._scenario.talk:
            await self._pause(chance.expovariate(1 / _SECONDS_BETWEEN_REMARKS))
            self._telegram.say(talker, self._group, "Have you heard?")

    def _chat_of(self, person: Person) -> Chat:
        in_group = self._scenario.where == "group"
        return self._group if in_group else self._telegram.private_chat(person)

    async def _gather(self) -> Message:
        telegram, scenario, (host, *guests) = self._telegram, self._scenario, self._people
        for person in self._people:
            telegram.say(person, telegram.private_chat(person), "/start")
        chat = self._chat_of(host)
        by_link = scenario.where == "link"
        # A crowd that comes at once is asked to try again.
        while not (lobby := newest_with(chat, intents.Begin)):
            telegram.say(host, chat, f"/invite {scenario.game}" if by_link else f"/{scenario.game}")
            self.times_asked += 1
            await self._pause(15)
        for guest in guests:
            if by_link:
                telegram.say(guest, self._chat_of(guest), f"/start {link_in(lobby)}")
            else:
                await self._press(guest, lobby, buttons_for(lobby, intents.Join)[0])
        for _ in range(scenario.computers):
            await self._pause(2)
            await self._press(
                host, lobby, buttons_for(lobby, intents.AddComputer, level="medium")[0]
            )
        await self._pause(2 * SECONDS_TO_DECIDE)
        return lobby

    async def _take_part(self, person: Person) -> None:
        chat = self._chat_of(person)
        answered, limited, caps = None, 0, {}

        def has_limit_to_give(board: Message) -> bool:
            is_new_lot = moment_of(board)[1] > limited
            return self._scenario.limits and is_new_lot and bool(move_buttons(board, "l"))

        def next_sight() -> Message | None:
            if result := newest_with(chat, intents.Rematch):
                return result
            board = newest_with(chat, intents.Play)
            is_in_sight = board in chat.messages[-1 - _REMARKS_IN_SIGHT :]
            if board and is_in_sight and (has_limit_to_give(board) or asks(board, person)):
                return board if moment_of(board) != answered else None
            return None

        while True:
            board = await chat.changes.until(next_sight, None)
            if not buttons_for(board, intents.Play):
                return
            began, (_, page, _) = time.monotonic(), moment_of(board)
            answered = moment_of(board)
            if asks(board, person):
                self.asked.append(Asked(began, began - self._pressed_at))
            if cards := move_buttons(board, "c"):
                await self._arrange(person, board, cards)
            else:
                await self._pause(SECONDS_TO_DECIDE)
                # Amid talk it may have been posted anew.
                if not (board := newest_with(chat, intents.Play)):
                    continue
                if has_limit_to_give(board):
                    limited, choices = page, [self._chance.choice(move_buttons(board, "l")[:3])]
                else:
                    choices = bid_or_pay(board, caps.setdefault(page, self._chance.uniform(1, 3)))
                self._deciding.append((began, time.monotonic()))
                await self._try(person, board, choices)

    async def _arrange(self, person: Person, board: Message, cards: list[Button]) -> None:
        """The taps are spread over the time that deciding takes."""
        began, span = time.monotonic(), SECONDS_TO_DECIDE * self._second
        taps = [*self._chance.sample(cards, len(cards)), *move_buttons(board, "k")]
        for number, button in enumerate(taps, 1):
            await asyncio.sleep(began + span * number / (len(cards) + 1) - time.monotonic())
            await self._press(person, board, button)
        self._deciding.append((began, began + span * len(taps) / (len(cards) + 1)))


def bid_or_pay(board: Message, cap_for_a_point: float) -> list[Button]:
    if payment := move_buttons(board, "s") or move_buttons(board, "p"):
        return payment
    bids, points = move_buttons(board, "b"), int(re.findall(r"(\d+) point", board.text)[0])
    is_worth_it = bids and intent_of(bids[0]).move[1] <= cap_for_a_point * points
    return bids if is_worth_it else move_buttons(board, "x")


def _covered(spans: list[tuple[float, float]]) -> float:
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total
