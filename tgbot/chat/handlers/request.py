"""One person asking for one thing, whether by button or by typing, and the reply to it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from tgbot.chat.admins import is_admin
from tgbot.chat.front import ChatFront
from tgbot.chat.limits import EDIT, MESSAGE
from tgbot.games.interface import Refusal
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.language import language_of_app
from tgbot.i18n.words import Words
from tgbot.screens import notices
from tgbot.screens.screen import Rows, Screen, Voice
from tgbot.store.chats import ChatProfile
from tgbot.tables.commands import Actor, Role
from tgbot.tables.ids import NOWHERE, ChatId, UserId
from tgbot.tables.venues import Place

LONGEST_NAME = 20
LONGEST_TITLE = 32


@dataclass(slots=True)
class Reply:
    """A pop-up for a press, or a message for something typed.

    Typed things that succeed usually show on the board, so they are answered only if `spoken`.
    """

    text: Callable[[Words], str] | None = None
    refused: bool = False
    spoken: bool = False
    alert: bool = False
    # The move only added to a draft.
    draft: bool = False
    # A press opens this link instead of showing the text.
    url: str | None = None
    buttons: Callable[[Voice], Rows] | None = None
    # Of the pop-up, if the handler has come across it.
    language: str | None = None


def done(notice: str, *, spoken: bool = False) -> Reply:
    return Reply(lambda words: words.say(notice), spoken=spoken)


def to_private_chat(front: ChatFront, reply: Reply, payload: str = "hand") -> Reply:
    """For someone to whom the bot may be unable to write."""
    url = reply.url = front.voice(None, Place(NOWHERE)).start_link(payload)
    reply.buttons = lambda voice: [[voice.private_chat_button(url)]]
    return reply


def refused(reason: str | Refusal, game: str | None = None) -> Reply:
    if isinstance(reason, str):
        return Reply(lambda words: words.say(reason), refused=True)
    return Reply(lambda words: notices.explain(words, reason, game), refused=True)


def place_of(chat: int, message: int, thread: int, is_topic: bool, post: int = 0) -> Place:
    """A chain of replies has a thread id too, and is no topic. It may hang under a channel's post.

    `post` is that post, where the message replies to it.
    """
    if is_topic:
        return Place(ChatId(chat), thread)
    return Place(ChatId(chat), thread=post or (message if thread else 0))


class TooFast(Exception):  # noqa: N818
    """The person has used up their share of the chat."""


class Sender(Enum):
    PERSON = auto()
    ANONYMOUS_ADMIN = auto()
    CHANNEL = auto()


@dataclass(slots=True, kw_only=True)
class Request:
    front: ChatFront
    # The same when Telegram delivers the update again.
    action: str
    place: Place
    chat_title: str
    topic_name: str = ""
    user: UserId
    user_name: str
    app_language: str | None
    sender: Sender = Sender.PERSON
    pressed: bool
    # The message that was pressed or typed.
    message: int
    # Of a pressed inline message. Nothing can be posted beside one.
    handle: str = ""
    chat_instance: str = ""
    # When a typed message reached the bot, by `time.monotonic`.
    arrived: float = 0
    _profile: ChatProfile | None = None
    # None until it has been looked up, and if Telegram would not say.
    _is_admin: bool | None = None
    _charged: bool = False

    @property
    def name(self) -> str:
        return tidy_name(self.user_name, LONGEST_NAME)

    @property
    def actor(self) -> Actor:
        role = Role.ADMIN if self._is_admin else Role.MEMBER
        return Actor(role, self.user, self.name, self.place.chat)

    async def profile(self) -> ChatProfile:
        """Read once. A request from a group that has become a supergroup follows it."""
        if self._profile is None:
            chats = self.front.store.chats
            self._profile = await chats.read(self.place.chat, self.user, self.action)
            if moved_to := self._profile.moved_to:
                self.place, self.message = Place(moved_to), 0
                self._profile = await chats.read(moved_to, self.user, self.action)
        return self._profile

    async def chat_language(self) -> str:
        """A group keeps the language of whoever first spoke to the bot."""
        if chosen := (await self.profile()).preferences.language:
            return chosen
        if self.place.private:
            return await self.own_language()
        guess = language_of_app(self.app_language, self.front.voice.default_language)
        return await self.front.store.chats.meet(self.place.chat, guess)

    async def own_language(self) -> str:
        """Their choice, else their last game's, else their app's, else that of this chat."""
        profile, tables = await self.profile(), self.front.store.tables
        if profile.own_language:
            return profile.own_language
        entries = [await tables.index_entry(each) for each in await tables.of_person(self.user)]
        languages = {
            entry.place.chat: entry.language for entry in entries if entry and entry.language
        }
        if languages:
            latest = (
                profile.played_language if profile.played_language in languages.values() else None
            )
            return languages.get(self.place.chat) or latest or next(iter(languages.values()))
        if profile.played_language:
            return profile.played_language
        around = profile.preferences.language or self.front.voice.default_language
        return language_of_app(self.app_language, around)

    async def voice(self) -> Voice:
        return self.front.voice(await self.chat_language(), self.place)

    async def look_up_role(self) -> Role:
        """That costs a call to Telegram, so it is done only where being an admin matters."""
        if self.place.private or self.sender is Sender.ANONYMOUS_ADMIN:
            self._is_admin = True
        elif self.sender is Sender.CHANNEL or self.handle:
            self._is_admin = False
        elif self._is_admin is None:
            if not self.front.limits.may_look_up(self.place, self.user):
                raise TooFast
            self._is_admin = await is_admin(self.front.api, self.place.chat, self.user)
        return self.actor.role

    def admins_only(self) -> Reply:
        return refused(notices.ADMINS_UNKNOWN if self._is_admin is None else notices.ADMINS_ONLY)

    def affords(self, cost: float) -> bool:
        """Take a write from the person's share of the chat. A request pays only once."""
        self._charged = self._charged or self.front.limits.may_cause(self.place, self.user, cost)
        return self._charged

    def charge(self, cost: float) -> None:
        if not self.affords(cost):
            raise TooFast

    async def show(
        self, subject: str, screen: Screen, *, in_place: bool = False, alone: bool = False
    ) -> None:
        """Post a screen, or with `in_place` turn the pressed message into it."""
        if in_place and self.pressed and self.message:
            self.charge(EDIT)
            await self.front.letters.post(
                self.place, f"edit:{self.message}", screen, replaces=self.message
            )
        else:
            self.charge(MESSAGE)
            await self.front.letters.post(
                self.place, f"{subject}:{self.place.topic}", screen, alone=alone
            )
