"""Four people who play High Society by what their chats show."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from random import Random
from typing import Any

from msgspec.structs import replace

from tests.support.players import (
    REMATCH,
    buttons_for,
    intent_of,
    moment_of,
    move_buttons,
    mover_on,
    newest_with,
)
from tgbot.playground.telegram import Button, Message, Person, Press, StandIn
from tgbot.reception import intents
from tools.bench.plan import PATIENCE

NAMES = {"fa": ("سارا", "رضا", "Farid", "مینا"), "ru": ("Анна", "Борис", "Dmitri", "Елена")}
# Makes a game about 130 moves long.
_CHANCE_OF_A_BID = 0.6
# The bot notes a board as shown a moment after the players see it.
_CARE = 1.5
_MONEY = re.compile(r"💰\D*(\d+)")


def choose_bid(least: int, money: int, chance: Random) -> int | None:
    """None is a pass."""
    bid = least + chance.randrange(4)
    return bid if chance.random() < _CHANCE_OF_A_BID and bid <= money else None


async def _at_once() -> None:
    pass


class Party:
    """A group that has the bot. Everyone in it has opened their private chat."""

    def __init__(self, telegram: StandIn, number: int, tap_guard: float = 0) -> None:
        self.language = tuple(NAMES)[number % len(NAMES)]
        # Names differ from table to table, or the bot's caches would serve all tables at once.
        self.people = [
            telegram.add_person(f"{name}{number}", language_code=self.language)
            for name in NAMES[self.language]
        ]
        self.chat = telegram.add_group("Friends", self.people, kind="supergroup", with_bot=True)
        for person in self.people:
            telegram.private_chat(person).bot_status = "member"
        self._telegram = telegram
        self._chance = Random(number)
        self._tap_guard = tap_guard
        # When each person last pressed, or was shown a new board.
        self._stirred = dict.fromkeys(self.people, 0.0)

    @property
    def board(self) -> Message | None:
        board: Message | None = newest_with(self.chat, intents.Play)
        return board

    @property
    def lot(self) -> int | None:
        """The number of the auction, or None when no game is on."""
        return moment_of(board)[1] if (board := self.board) else None

    async def begin(self, pause: Callable[[], Awaitable[None]] = _at_once) -> None:
        """Open a lobby, join it and begin."""
        first, *others = self.people
        self._telegram.say(first, self.chat, "/society")
        lobby = await self._until(lambda: newest_with(self.chat, intents.Join))
        for person, kind in [*((other, intents.Join) for other in others), (first, intents.Begin)]:
            await pause()
            await self._press(person, lobby, buttons_for(lobby, kind)[0])
        await self._until(lambda: self.board)
        self._stirred = dict.fromkeys(self.people, time.monotonic())

    async def move(self) -> Press:
        """Make one move, and wait until the chat shows the next board or the result."""
        board = self.board
        assert board is not None
        person, before = mover_on(self._telegram, board), moment_of(board)
        last_message = self.chat.last_message_id

        def outcome() -> Message | None:
            if shown := self.board:
                return shown if moment_of(shown) != before else None
            result = newest_with(self.chat, REMATCH)
            return result if result and result.id > last_message else None

        press = await self._press(person, board, self._choose(person, board))
        await self._until(outcome)
        self._stirred = dict.fromkeys(self.people, time.monotonic())
        return press

    def _choose(self, person: Person, board: Message) -> Button | str:
        buttons: dict[tuple[Any, ...], Button] = {
            tuple(intent_of(each).move): each for each in buttons_for(board, intents.Play)
        }
        if payment := buttons.get(("s",)):
            return payment
        least = min(move[1] for move in buttons if move[0] == "b")
        hand = self._telegram.private_chat(person).messages[-1:]
        money = _MONEY.search(hand[0].text) if hand else None
        bid = choose_bid(least, int(money[1]) if money else 0, self._chance)
        if not bid:
            return move_buttons(board, "x")[0]
        # Every release is given the same bids, whichever of them its board has buttons for.
        return intents.button_data(replace(intent_of(buttons["b", least]), move=["b", bid]))

    async def _press(self, person: Person, message: Message, button: Button | str) -> Press:
        """Never so soon that it would be taken for a double tap."""
        if (rest := self._stirred[person] + _CARE * self._tap_guard - time.monotonic()) > 0:
            await asyncio.sleep(rest)
        press = self._telegram.press(person, message, button)
        await press.answered(PATIENCE)
        return press

    async def _until(self, found: Callable[[], Message | None]) -> Message:
        return await self._telegram.until(found, PATIENCE, self.chat)
