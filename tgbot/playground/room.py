"""The playground's one group, its people, and what the page may ask of them."""

import asyncio
from collections import Counter
from typing import Annotated, Literal

import msgspec

from .extras import Extra
from .telegram import Chat, Message, Person, StandIn
from .telegram.mini_app import launch_data, launch_url
from .telegram.model import Json
from .telegram.text import clean_text, is_blank

MAX_PEOPLE = 30
EXTRAS_AT_ONCE = 7

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
Language = Annotated[str, msgspec.Meta(pattern=r"^[a-z]{2}\Z")]
Pane = Literal["group", "private"]


class Refusal(Exception):  # noqa: N818
    """Its text is the key of the page's words for the reason."""


class Arrive(msgspec.Struct, tag="arrive"):
    """A tab opens. It is `person` again, else someone whom no tab plays, else a new person."""

    language: Language
    names: Annotated[list[Name], msgspec.Meta(min_length=1)]
    title: Name
    person: int | None = None


class AddPerson(msgspec.Struct, tag="add-person"):
    name: Name
    language: Language


class AddExtras(msgspec.Struct, tag="add-extras"):
    """Made-up people, each called `name` and a number."""

    name: Name
    language: Language


class SetLanguage(msgspec.Struct, tag="set-language"):
    person: int
    language: Language


class AddBot(msgspec.Struct, tag="add-bot"):
    person: int


class Say(msgspec.Struct, tag="say"):
    person: int
    chat: Pane
    text: Annotated[str, msgspec.Meta(max_length=4096)]
    reply_to: int | None = None


class Tap(msgspec.Struct, tag="tap"):
    person: int
    chat: Pane
    message: int
    data: Annotated[str, msgspec.Meta(min_length=1, max_length=64)]


class AskInline(msgspec.Struct, tag="ask-inline"):
    """Type the bot's name. With `post`, choose the result that has this id."""

    person: int
    chat: Pane
    text: Annotated[str, msgspec.Meta(max_length=256)]
    post: str | None = None


class Launch(msgspec.Struct, tag="launch"):
    """Follow a `startapp` link."""

    person: int
    chat: Pane
    start: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]{0,512}\Z")]
    dark: bool = False


Action = Launch | Arrive | AddPerson | AddExtras | SetLanguage | AddBot | Say | Tap | AskInline


class Room:
    def __init__(self, telegram: StandIn) -> None:
        self.telegram = telegram
        self.group = telegram.add_group("Playground", [], kind="supergroup")
        self.tabs: Counter[int] = Counter()
        """How many open tabs play each person."""
        self.extras: dict[int, asyncio.Task[None]] = {}

    def person(self, person_id: int) -> Person:
        if person_id not in self.telegram.people:
            raise Refusal("gone")
        return self.telegram.people[person_id]

    def chat(self, person: Person, pane: Pane) -> Chat:
        return self.group if pane == "group" else self.telegram.private_chat(person)

    async def do(self, action: Action) -> Json:
        if isinstance(action, Arrive):
            return {"person": self._arrive(action).id}
        if isinstance(action, AddPerson):
            return {"person": self._add_person(action.name, action.language).id}
        if isinstance(action, AddExtras):
            self._add_extras(action)
            return {}
        person = self.person(action.person)
        match action:
            case SetLanguage():
                person.language_code = action.language
                self.telegram.changes.notify()
            case AddBot() if not self.group.has_bot:
                self.telegram.add_bot(self.group, by=person)
            case Say() if not is_blank(clean_text(action.text)):
                chat = self.chat(person, action.chat)
                self.telegram.say(person, chat, action.text, reply_to=chat.find(action.reply_to))
            case Launch(start=start) if app := self.telegram.app_url:
                chat = self.chat(person, action.chat)
                data = launch_data(self.telegram.token, person, start, chat)
                return {"url": launch_url(app, start, data, action.dark)}
            case AskInline():
                return await self._ask_inline(person, action)
            case Tap():
                message = self.chat(person, action.chat).find(action.message)
                return await self._tap(person, message, action.data)
        return {}

    def _arrive(self, tab: Arrive) -> Person:
        people = self.group.members
        if not people:
            self.group.title = tab.title
        known = [person for person in people if person.id == tab.person]
        free = [
            person for person in people if not (self.tabs[person.id] or person.id in self.extras)
        ]
        if known or free or len(people) >= MAX_PEOPLE:
            return (known or free or people)[0]
        return self._add_person(tab.names[len(people) % len(tab.names)], tab.language)

    def _add_person(self, name: str, language: str) -> Person:
        if len(self.group.members) >= MAX_PEOPLE:
            raise Refusal("full")
        if is_blank(clean_text(name)):
            raise Refusal("blank")
        person = self.telegram.add_person(clean_text(name).strip(), language_code=language)
        if self.group.members:
            self.telegram.join(person, self.group)
        else:
            self.group.members.append(person)
            self.group.admins.append(person)
        return person

    def _add_extras(self, wanted: AddExtras) -> None:
        for _ in range(EXTRAS_AT_ONCE):
            person = self._add_person(f"{wanted.name} {len(self.extras) + 1}", wanted.language)
            extra = Extra(self.telegram, self.group, person)
            self.extras[person.id] = asyncio.create_task(extra.take_part())

    async def close(self) -> None:
        for task in self.extras.values():
            task.cancel()
        await asyncio.gather(*self.extras.values(), return_exceptions=True)

    async def _ask_inline(self, person: Person, action: AskInline) -> Json:
        query = self.telegram.inline.ask(person, self.chat(person, action.chat), action.text)
        try:
            articles = await query.answered()
        except TimeoutError:
            raise Refusal("unanswered") from None
        for article in articles:
            if article.id == action.post:
                self.telegram.inline.choose(query, article)
        return {"results": [[each.id, each.title, each.description] for each in articles]}

    async def _tap(self, person: Person, message: Message | None, data: str) -> Json:
        if message is None:
            raise Refusal("gone")
        press = self.telegram.press(person, message, data)
        try:
            answer = await press.answered(self.telegram.messaging.answer_seconds)
        except TimeoutError:
            raise Refusal("unanswered") from None
        return {"text": answer.text, "alert": answer.alert, "url": answer.opens}
