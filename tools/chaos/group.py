"""A group of people who know nothing but what their chats show."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from tests.support.players import buttons_for, intent_of
from tgbot.games.interface import Level
from tgbot.playground.telegram import Button, Chat, Message, Person, StandIn
from tgbot.reception import intents
from tgbot.tables.record import TableRecord
from tools.chaos.answers import Verdict, verdict_of

_NAMES = ("Anna", "Борис", "سارا", "Dmitri", "رضا", "Елена", "Farid", "مینا")
# Telegram takes no answer to a press after this long.
_ANSWER_SECONDS = 15
_RETRY_SECONDS = 0.5
_LOBBY_SECONDS = 45
_MESSAGES_IN_SIGHT = 30
_SETTLED = (Verdict.ACCEPTED, Verdict.REFUSED)


class Group:
    # Whether moves can be typed where the board is, and be answered there.
    takes_typing = True

    def __init__(self, telegram: StandIn, size: int, language: str, chance: Random) -> None:
        self.telegram = telegram
        self.chance = chance
        self.people = [telegram.add_person(name, language_code=language) for name in _NAMES[:size]]
        self.chat = telegram.add_group(
            "Friends", self.people, kind="supergroup", with_bot=self.takes_typing
        )
        self.tables: list[str] = []
        for person in self.people:
            telegram.say(person, telegram.private_chat(person), "/start")

    async def begin(self, game: str, computers: int) -> None:
        """Open a lobby, seat everyone and begin, trying again whenever told to."""
        host, *guests = self.people
        while not (lobby := self.new_lobby()):
            # At the default rates, whoever opens table after table is told to slow down.
            self.command(host, game)
            await self.watch(self.new_lobby, _LOBBY_SECONDS)
        (join,) = buttons_for(lobby, intents.Join)
        self.tables.append(intent_of(join).table)
        for guest in guests:
            await self.insist(guest, lobby, join)
        await self.start(lobby, computers)

    async def insist(self, person: Person, message: Message, button: Button) -> None:
        while await self.press(person, message, button) not in _SETTLED:  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS)

    async def start(self, lobby: Message, computers: int) -> None:
        host = self.people[0]
        add = intents.AddComputer(self.tables[-1], self.chance.choice(list(Level)))
        (begin,) = buttons_for(lobby, intents.Begin)
        for _ in range(computers):
            await self.insist(host, lobby, Button("", intents.button_data(add)))
        # During a failover, a worker that still reads the old primary can refuse wrongly.
        while not self.board() and await self.press(host, lobby, begin) is not Verdict.ACCEPTED:
            await self.watch(self.board, _RETRY_SECONDS)

    async def finish(self) -> None:
        """End whatever outlasts a game."""

    async def take_up_hand(self, person: Person) -> None:
        """A hand that shows only its cards has one button, to play there."""
        chat = self.telegram.private_chat(person)
        if hand := newest(chat, intents.SendHand, table=self.tables[-1]):
            await self.press(person, hand, buttons_for(hand, intents.SendHand)[0])

    async def ask_for_a_break(self, board: Message) -> None:
        """All at once, by the menu's button."""
        button = Button("", intents.button_data(intents.Pause(self.tables[-1], True)))
        messages = (board if board.chat is self.chat else self.hand(each) for each in self.people)
        asking = zip(self.people, messages, strict=True)
        await asyncio.gather(*(self.press(*each, button) for each in asking if each[1]))

    async def end_any_break(self) -> None:
        if shown := newest(self.chats_told()[0], intents.Pause, table=self.tables[-1], on=False):
            await self.press(self.people[0], shown, buttons_for(shown, intents.Pause, on=False)[0])

    def command(self, person: Person, name: str, argument: object = "") -> Message:
        text = f"/{name}@{self.telegram.bot_username} {argument}"
        return self.telegram.say(person, self.chat, text.strip())

    async def press(self, person: Person, message: Message, button: Button) -> Verdict:
        try:
            answer = await self.telegram.press(person, message, button).answered(_ANSWER_SECONDS)
        except TimeoutError:
            return Verdict.UNANSWERED
        return verdict_of(answer.text)

    async def watch(self, condition: Callable[[], object], seconds: float) -> None:
        """Wait for something to show in the group, but no longer than `seconds`."""
        with suppress(TimeoutError):
            await self.chat.changes.until(condition, seconds)

    def board(self) -> Message | None:
        """The newest board of the present game, if it has buttons to move by."""
        board = newest(self.chat, intents.ShowActions, table=self.tables[-1])
        return board if board and buttons_for(board, intents.Play) else None

    def hand(self, person: Person) -> Message | None:
        return newest(self.telegram.private_chat(person), intents.Play, table=self.tables[-1])

    def chats_told(self) -> list[Chat]:
        """Where each result must stand."""
        return [self.chat]

    def hears(self, record: TableRecord, chat: Chat) -> bool:
        return chat is self.chat or record.venue_in(chat.id) is not None

    def results(self) -> int:
        """How many games have shown their result. One that is repeated counts once."""
        return min(len(_results_in(chat)) for chat in self.chats_told())

    def has_result(self) -> bool:
        return self.results() >= len(self.tables)

    def new_lobby(self) -> Message | None:
        lobby = newest(self.chats_told()[0], intents.Begin)
        if lobby and intent_of(buttons_for(lobby, intents.Begin)[0]).table not in self.tables:
            return lobby
        return None


def newest(chat: Chat, kind: type[intents.Intent], **fields: Any) -> Message | None:
    in_sight = reversed(chat.messages[-_MESSAGES_IN_SIGHT:])
    return next((each for each in in_sight if buttons_for(each, kind, **fields)), None)


def _results_in(chat: Chat) -> set[str]:
    with_one_button = (each for each in chat.messages if len(each.buttons) == 1)
    return {each.html for each in with_one_button if buttons_for(each, intents.Rematch)}
