"""Who is asking, and from where."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import assert_never

from tgbot.caches import short_lived
from tgbot.i18n.direction import tidy_name
from tgbot.tables.ids import NOWHERE, ChatId, UserId, private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.preferences import ChatProfile

LONGEST_NAME = 40
LONGEST_TITLE = 32

_tidied = short_lived(4096)(tidy_name)


class Sender(Enum):
    PERSON = auto()
    ANONYMOUS_ADMIN = auto()
    CHANNEL = auto()


@dataclass(slots=True)
class FromGroup:
    place: ChatPlace
    title: str = ""
    topic_name: str = ""
    sender: Sender = Sender.PERSON
    # The id under which this group's inline messages are known, where the update says.
    alias: ChatId = NOWHERE


@dataclass(slots=True)
class FromPrivate:
    place: ChatPlace


@dataclass(slots=True)
class FromInline:
    """Each inline message is a place of its own, as a topic is."""

    place: ChatPlace
    handle: str


@dataclass(slots=True)
class FromPage:
    # The chat from which it was opened, under the id that its inline messages have.
    opened_in: ChatId
    # It drops the second half of a double tap itself. A page from before an upgrade may not.
    guards_taps: bool = False


Origin = FromGroup | FromPrivate | FromInline | FromPage


@dataclass(slots=True, kw_only=True, eq=False)
class Caller:
    """One person, for the length of one press or message."""

    user: UserId
    origin: Origin
    full_name: str = ""
    app_language: str | None = None
    # The same when Telegram, or a page, sends it again.
    action: str = ""
    # What they are shown now is the first that they see of the bot.
    is_new: bool = False
    # Kept by `Profiles` and by the gate, so that neither works twice for one caller.
    profile: ChatProfile | None = None
    has_paid: bool = False

    @property
    def name(self) -> str:
        return _tidied(self.full_name, LONGEST_NAME)

    @property
    def app_code(self) -> str:
        """Their app's language, without its region."""
        return (self.app_language or "").partition("-")[0][:3]

    @property
    def place(self) -> ChatPlace:
        """What is done on a page counts against the private chat, unless it writes elsewhere."""
        match self.origin:
            case FromGroup() | FromPrivate() | FromInline():
                return self.origin.place
            case FromPage():
                return self.private_place
        assert_never(self.origin)

    @property
    def private_place(self) -> ChatPlace:
        if isinstance(self.origin, FromPrivate):
            return self.origin.place
        return ChatPlace(private_chat_of(self.user))

    @property
    def in_private(self) -> bool:
        return isinstance(self.origin, FromPrivate)

    @property
    def sender(self) -> Sender:
        return self.origin.sender if isinstance(self.origin, FromGroup) else Sender.PERSON
