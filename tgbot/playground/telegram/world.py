"""Who and what exists: people, chats and their messages."""

import itertools
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .changes import Changes
from .errors import bad_request, forbidden
from .faults import Faults
from .model import Chat, ChatKind, Json, Message, Person, Press
from .updates import Updates

T = TypeVar("T")

_SUPERGROUP_IDS = -1_000_000_000_000
_RECHECK_SECONDS = 0.05
_NUMBERED_BY_ACCOUNT = ("private", "group")


class World:
    def __init__(self, bot: Person, seed: int, history: int | None) -> None:
        self.bot = bot
        self.people: dict[int, Person] = {}
        self.chats: dict[int, Chat] = {}
        self.unanswered: dict[str, Press] = {}
        self.inline_mode = False
        # The address of the bot's main Mini App, as given to BotFather.
        self.app_url: str | None = None
        self.inline_messages: dict[str, Message] = {}
        self.faults = Faults(seed)
        self.updates = Updates(self.faults)
        self.changes = Changes()
        self._history = history
        self._ids = itertools.count(5_000_000_001)
        self._last_own_id = 0

    def add_person(
        self,
        first_name: str,
        last_name: str | None = None,
        language_code: str | None = None,
        username: str | None = None,
    ) -> Person:
        person = Person(next(self._ids), first_name, last_name, language_code, username)
        self.people[person.id] = person
        self.chats[person.id] = Chat(person.id, "private", person.name, [person])
        self.changes.notify()
        return person

    def add_group(
        self,
        title: str,
        members: Iterable[Person],
        admins: Iterable[Person] = (),
        kind: ChatKind = "group",
        *,
        with_bot: bool = False,
    ) -> Chat:
        """The first admin is the owner. `with_bot` puts the bot in without telling it."""
        chat_id = (0 if kind == "group" else _SUPERGROUP_IDS) - next(self._ids)
        admins = list(admins)
        chat = Chat(chat_id, kind, title, list(dict.fromkeys([*members, *admins])), admins)
        chat.bot_status = "member" if with_bot else "left"
        # In a forum, id 1 stands for General and so is never a topic's.
        chat.last_message_id = 1 if kind == "forum" else 0
        self.chats[chat_id] = chat
        self.changes.notify()
        return chat

    def add_dialog(self, one: Person, other: Person) -> Chat:
        """Two people's own chat, which no bot is in."""
        return self.add_group(other.name, [one, other], kind="dialog")

    def new_id(self) -> str:
        return str(next(self._ids))

    def private_chat(self, person: Person) -> Chat:
        return self.chats[person.id]

    async def until(
        self,
        predicate: Callable[[], T | None],
        timeout: float | None = 10,  # noqa: ASYNC109
        chat: Chat | None = None,
    ) -> T:
        """The predicate's first truthy value. With `chat`, only that chat's changes wake it."""
        try:
            if chat:
                return await chat.changes.until(predicate, timeout)
            return await self.changes.until(predicate, timeout, _RECHECK_SECONDS)
        except TimeoutError:
            shown = [chat] if chat else itertools.islice(self.chats.values(), 12)
            last = "".join(f"\n{c.title}: {c.messages[-1]}" for c in shown if c.messages)
            raise TimeoutError(f"still false after {timeout} s; last messages:{last}") from None

    async def acknowledged(self, timeout: float | None = 10) -> None:  # noqa: ASYNC109
        """Wait until the bot has acknowledged every queued update."""
        try:
            await self.updates.changes.until(lambda: self.updates.all_acknowledged, timeout)
        except TimeoutError:
            waiting = [pending.update for pending in itertools.islice(self.updates.pending, 3)]
            raise TimeoutError(f"the bot did not acknowledge {waiting}") from None

    def post(self, chat: Chat, sender: Person, age: float = 0, **fields: Any) -> Message:
        chat.last_message_id = self._next_message_id(chat)
        if chat.kind in _NUMBERED_BY_ACCOUNT:
            self._last_own_id = chat.last_message_id
        date = int(time.time() - age)
        message = Message(chat.last_message_id, chat, sender, date, sender is self.bot, **fields)
        chat.messages.append(message)
        if self._history:
            del chat.messages[: -self._history]
        self.changed(chat)
        return message

    def _next_message_id(self, chat: Chat) -> int:
        """Only a supergroup or a channel numbers its own messages.

        Elsewhere each account has one series for all its chats, so a gap says nothing of one chat.
        """
        own = self._last_own_id if chat.kind in _NUMBERED_BY_ACCOUNT else 0
        return max(own, chat.last_message_id) + 1

    def changed(self, chat: Chat) -> None:
        chat.changes.notify()
        self.changes.notify()

    def chat_for_bot(self, params: Json) -> Chat:
        """The chat that a call names, or the refusal if the bot has no access to it."""
        if "chat_id" not in params:
            raise bad_request("chat_id is empty")
        chat = self.chats.get(params["chat_id"])
        if chat is None:
            raise bad_request("chat not found")
        if chat.has_bot:
            return chat
        kicked = chat.bot_status == "kicked"
        if chat.kind == "private":
            raise forbidden(
                "bot was blocked by the user"
                if kicked
                else "bot can't initiate conversation with a user"
            )
        place = "the group chat" if chat.kind == "group" else "the supergroup chat"
        raise forbidden(
            f"bot was kicked from {place}" if kicked else f"bot is not a member of {place}"
        )

    def current_chat_for_bot(self, params: Json) -> Chat:
        """The same, but a group that has become a supergroup refuses too."""
        chat = self.chat_for_bot(params)
        if chat.migrated_to:
            raise bad_request(
                "group chat was upgraded to a supergroup chat",
                migrate_to_chat_id=chat.migrated_to.id,
            )
        return chat
