"""People who play with no group: by a link, or on an inline message."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from random import Random

from tests.support.learners import csv_in, is_result
from tests.support.players import asks, buttons_for, intent_of, link_in, moment_of
from tgbot.playground.telegram import Chat, Message, Person, StandIn
from tgbot.reception import intents
from tools.chaos.group import Group, newest

_SECONDS_BEFORE_ASKING_AGAIN = 20


class ByLink(Group):
    takes_typing = False

    def __init__(self, telegram: StandIn, size: int, language: str, chance: Random) -> None:
        super().__init__(telegram, size, language, chance)
        for chat in self.chats_told():
            # So that one wait covers them all.
            chat.changes = self.chat.changes

    def chats_told(self) -> list[Chat]:
        return [self.telegram.private_chat(person) for person in self.people]

    async def begin(self, game: str, computers: int) -> None:
        telegram, (host, *guests) = self.telegram, self.people
        telegram.say(host, telegram.private_chat(host), f"/invite {game}")
        lobby = await self.chat.changes.until(self.new_lobby, None)
        self.tables.append(table := intent_of(buttons_for(lobby, intents.Begin)[0]).table)
        for guest in guests:
            chat = telegram.private_chat(guest)
            while not newest(chat, intents.Begin, table=table):
                telegram.say(guest, chat, f"/start {link_in(lobby)}")
                await self.watch(
                    lambda: newest(chat, intents.Begin, table=table),  # noqa: B023
                    _SECONDS_BEFORE_ASKING_AGAIN,
                )
        await self.start(lobby, computers)

    def board(self) -> Message | None:
        """The message of whoever is asked to move, at the latest moment that anyone is shown."""
        shown = [(each, person) for person in self.people if (each := self.hand(person))]
        asking = [message for message, person in shown if asks(message, person)]
        return max(asking, key=moment_of, default=None)


class Inline(Group):
    takes_typing = False

    async def begin(self, game: str, computers: int) -> None:
        host, *guests = self.people
        message = await self._post(host, game)
        ((join,),) = message.buttons
        await self.insist(host, message, join)
        await self.chat.changes.until(self.new_lobby, None)
        self.tables.append(intent_of(buttons_for(message, intents.Begin)[0]).table)
        for guest in guests:
            await self.insist(guest, message, join)
        await self.start(message, computers)

    async def _post(self, person: Person, game: str) -> Message:
        while True:
            query = self.telegram.inline.ask(person, self.chat, game)
            with suppress(TimeoutError):
                if articles := await query.answered(_SECONDS_BEFORE_ASKING_AGAIN):
                    return self.telegram.inline.choose(query, articles[0])
            await asyncio.sleep(0.1)

    def board(self) -> Message | None:
        board = newest(self.chat, intents.Glance, table=self.tables[-1])
        return board if board and buttons_for(board, intents.Play) else None


class Class(Group):
    """Contests. The pupils take their turns one after another, each at a table of their own."""

    takes_typing = False

    def __init__(self, telegram: StandIn, size: int, language: str, chance: Random) -> None:
        super().__init__(telegram, size, language, chance)
        self._pupils = list(self.people)
        self.teacher = telegram.add_person("Teacher", language_code=language)
        self._desk = telegram.private_chat(self.teacher)
        self._link = ""
        self._last_stop = 0
        self.contests = 0
        for chat in (self._desk, *self.chats_told()):
            chat.changes = self.chat.changes

    def chats_told(self) -> list[Chat]:
        return [self.telegram.private_chat(person) for person in self._pupils]

    async def begin(self, game: str, computers: int) -> None:
        turn = len(self.tables) % len(self._pupils)
        if turn == 0:
            await self.finish()
            await self._open()
        self.people = [pupil := self._pupils[turn]]
        chat = self.telegram.private_chat(pupil)

        def new_table() -> str | None:
            board = newest(chat, intents.Play)
            return board and (table := moment_of(board)[0]) not in self.tables and table

        self.telegram.say(pupil, chat, f"/start {self._link}")
        self.tables.append(await chat.changes.until(new_table, None))

    async def _open(self) -> None:
        asked = self.telegram.say(self.teacher, self._desk, "/contest 3")

        message = await self._desk.changes.until(lambda: self._offer_after(asked.id), None)
        await self.insist(
            self.teacher, message, buttons_for(message, intents.SetContest, deals=0)[0]
        )
        self._link, self.contests = link_in(message), self.contests + 1

    async def finish(self) -> None:
        if self._link:
            self._link = ""
            await self._end(csv_in)

    async def _end(self, is_report: Callable[[Message], object]) -> None:
        self._last_stop = stop = self.telegram.say(self.teacher, self._desk, "/stop").id
        await self._desk.changes.until(
            lambda: any(is_report(each) and each.id > stop for each in self._desk.messages), None
        )

    async def end_restored(self) -> None:
        """A contest that a restore has opened again shows itself, and can be ended."""
        await self._desk.changes.until(lambda: self._offer_after(self._last_stop), None)
        # One that nobody had joined yet has a report, but no file.
        await self._end(lambda message: "🏫" in message.text and not message.buttons)

    def _offer_after(self, message: int) -> Message | None:
        offer = newest(self._desk, intents.EndContest)
        return offer if offer and offer.id > message else None

    def scores_reported(self) -> list[tuple[int, ...]]:
        """Each finisher's distance in each deal, over all its contests.

        A report that is repeated counts once.
        """
        sheets, last = [], None
        for message in self._desk.messages:
            if message.text == "/stop":
                last = message
            elif last and (sheet := csv_in(message)):
                sheets.append(sheet)
                last = None
        rows = (re.split("[,;]", line) for sheet in sheets for line in sheet.splitlines())
        return sorted(tuple(map(int, row[-4:-1])) for row in rows if row[1] == "3")

    def board(self) -> Message | None:
        return self.hand(self.people[0])

    def results(self) -> int:
        """One that is repeated counts once, though it may come after the next lesson's link."""
        return sum(
            len({each.html for each in chat.messages if is_result(each)})
            for chat in self.chats_told()
        )


KINDS = {"group": Group, "contest": Class, "link": ByLink, "inline": Inline}
