"""People who play with no group: by a link, or on an inline message."""

import asyncio
from contextlib import suppress
from random import Random

from tests.support.players import asks, buttons_for, intent_of, link_in, moment_of
from tgbot.playground.telegram import Chat, Message, Person, StandIn
from tgbot.screens import intents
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
                if articles := await query.answered(2):
                    return self.telegram.inline.choose(query, articles[0])
            await asyncio.sleep(0.1)

    def board(self) -> Message | None:
        board = newest(self.chat, intents.Glance, table=self.tables[-1])
        return board if board and buttons_for(board, intents.Play) else None


KINDS = {"group": Group, "link": ByLink, "inline": Inline}
