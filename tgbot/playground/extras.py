"""Made-up people, who join whatever the group is asked to join in private, and play at random."""

import asyncio
import re
from contextlib import suppress
from random import Random

from .telegram import Button, Chat, Message, Person, StandIn

_SECONDS_TO_DECIDE = 1.0
_MESSAGES_IN_SIGHT = 10
# All that they know of the bot: its signs, and how the data of a move's button begins.
_JOIN, _YOUR_TURN, _CONFIRM, _MOVE = "🙋", "👉", "✅", '"m"'
_BEFORE_A_NAME, _AFTER_A_NAME = "\u2068", "\u2069"


class Extra:
    def __init__(self, telegram: StandIn, group: Chat, person: Person) -> None:
        self._telegram = telegram
        self._group = group
        self._person = person
        self._own_chat = telegram.private_chat(person)
        self._chance = Random(person.id)
        self._followed: set[str] = set()

    async def take_part(self) -> None:
        while True:
            await self._telegram.changes.until(lambda: self._new_link() or self._turn(), None)
            await asyncio.sleep(_SECONDS_TO_DECIDE)
            if payload := self._new_link():
                self._followed.add(payload)
                self._telegram.say(self._person, self._own_chat, "/start " + payload)
            elif message := self._turn():
                for button in self._choose(_moves_on(message)):
                    with suppress(TimeoutError):
                        await self._telegram.press(self._person, message, button).answered()

    def _new_link(self) -> str | None:
        buttons = (button for each in _in_sight(self._group) for button in _buttons_on(each))
        links = (each.url or "" for each in buttons if _JOIN in each.text)
        payloads = {link.partition("?start=")[2] for link in links}
        return min(payloads - self._followed - {""}, default=None)

    def _turn(self) -> Message | None:
        shown = (*_in_sight(self._own_chat), *_in_sight(self._group))
        return next((each for each in shown if _moves_on(each) and self._is_asked(each)), None)

    def _is_asked(self, message: Message) -> bool:
        """By name, or in private by a prompt that names nobody."""
        name = f"{_BEFORE_A_NAME}{self._person.name}{_AFTER_A_NAME}"
        return any(
            name in line or (message.chat is self._own_chat and _BEFORE_A_NAME not in line)
            for line in message.text.splitlines()
            if _YOUR_TURN in line
        )

    def _choose(self, moves: list[Button]) -> list[Button]:
        """One move. Or, where it is to be confirmed, every numbered card first."""
        confirm = [each for each in moves if _CONFIRM in each.text]
        cards = [each for each in moves if re.search(r"\d", each.text) and each not in confirm]
        if confirm:
            return [*self._chance.sample(cards, len(cards)), *confirm]
        return [self._chance.choice(moves)]


def _in_sight(chat: Chat) -> list[Message]:
    return chat.messages[-_MESSAGES_IN_SIGHT:]


def _buttons_on(message: Message) -> list[Button]:
    return [button for row in message.buttons for button in row]


def _moves_on(message: Message) -> list[Button]:
    return [each for each in _buttons_on(message) if (each.data or "").startswith(_MOVE)]
