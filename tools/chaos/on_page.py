"""A group in which every second person plays on the live page, at whichever worker answers."""

import asyncio
from contextlib import suppress

import aiohttp

from tests.support.pages import Page, page_key
from tests.support.players import intent_of
from tgbot.playground.telegram import Button, Message, Person
from tgbot.reception import intents
from tgbot.screens.screen import plain
from tools.chaos.answers import Verdict, verdict_of
from tools.chaos.group import Group

_RETRY_SECONDS = 0.3
_TROUBLE = (aiohttp.ClientError, ConnectionError, TimeoutError)


class OnPages(Group):
    """The run gives it `session` and `addresses`."""

    session: aiohttp.ClientSession
    addresses: list[str]

    def __init__(self, *arguments) -> None:
        super().__init__(*arguments)
        self.page_presses = 0
        # Each table, person and money hand that a page was shown.
        self.hands_shown: set[tuple[str, int, tuple[int, ...]]] = set()
        self._pages: dict[Person, Page] = {}
        self._key = ""
        self._connecting = asyncio.Lock()

    async def start(self, lobby: Message, computers: int) -> None:
        await self.finish()
        self._key = page_key(lobby)
        await super().start(lobby, computers)

    async def finish(self) -> None:
        """Each page must come to show the result."""
        for person in list(self._pages):
            while True:
                with suppress(*_TROUBLE):
                    page = await self._page(person)
                    await page.until(lambda: page.closed or page.frame.get("stage") == "over")  # noqa: B023
                    if not page.closed:
                        break
                await asyncio.sleep(_RETRY_SECONDS)
            await self._put_away(person)

    def hand(self, person: Person) -> Message | None:
        return None if person in self.people[1::2] else super().hand(person)

    async def press(self, person: Person, message: Message, button: Button) -> Verdict:
        if person not in self.people[1::2] or not isinstance(intent_of(button), intents.Play):
            return await super().press(person, message, button)
        with suppress(*_TROUBLE):
            page = await self._page(person)
            if answer := await page.press(button.data):
                self.page_presses += 1
                return verdict_of(plain(answer["text"]))
        return Verdict.UNANSWERED

    async def _page(self, person: Person) -> Page:
        async with self._connecting:
            if person not in self._pages or self._pages[person].closed:
                address = self.chance.choice(self.addresses)
                page = await Page.open(self.session, address, self.telegram, person, self._key, 500)
                await self._put_away(person)
                self._pages[person] = page
            return self._pages[person]

    async def _put_away(self, person: Person) -> None:
        if page := self._pages.pop(person, None):
            await page.close()
            for felt in (frame["felt"] for frame in page.frames if frame["type"] == "table"):
                if felt["lot"] and felt["holding"]:
                    cards = tuple(int(card["face"]) for card in felt["holding"]["cards"])
                    self.hands_shown.add((self._key[:8], person.id, cards))
