"""People, chats, messages and presses, as the stand-in keeps them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from .changes import Changes
from .text import Entity

Json = dict[str, Any]
ChatKind = Literal["private", "group", "supergroup", "forum", "channel", "dialog"]
BotStatus = Literal["left", "kicked", "member", "administrator"]


class RawUpdate(dict[str, Any]):
    """An update written by hand, which need not be one that the Bot API allows."""


@dataclass(unsafe_hash=True, slots=True)
class Person:
    id: int
    first_name: str
    last_name: str | None = None
    language_code: str | None = field(default=None, compare=False)
    username: str | None = None
    is_bot: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}" if self.last_name else self.first_name


@dataclass(frozen=True, slots=True)
class Button:
    text: str
    data: str | None = None
    url: str | None = None
    style: str | None = None


@dataclass(frozen=True, slots=True)
class Upload:
    """A file in a multipart call."""

    filename: str
    content: bytes = field(repr=False)


@dataclass(eq=False, slots=True)
class Message:
    id: int
    chat: Chat = field(repr=False)
    sender: Person = field(repr=False)
    date: int = field(repr=False)
    from_bot: bool = False
    text: str = ""
    """Plain and cleaned, as people see it. For a photo, its caption."""
    html: str = field(default="", repr=False)
    """As it was sent, markup included."""
    entities: list[Entity] = field(default_factory=list, repr=False)
    buttons: list[list[Button]] = field(default_factory=list)
    photo: bytes | None = field(default=None, repr=False)
    topic: int | None = None
    reply_to: Message | None = field(default=None, repr=False)
    sender_chat: Chat | None = field(default=None, repr=False)
    service: Json | None = field(default=None, repr=False)
    """For a service message, its Bot API fields, such as `new_chat_members`."""
    silent: bool = field(default=False, repr=False)
    editable: bool = field(default=True, repr=False)
    edits: int = 0
    edit_date: int | None = field(default=None, repr=False)
    update: Json | None = field(default=None, repr=False)
    """The update that told the bot of it; None if privacy mode hid it."""
    forwarded_from: Person | None = field(default=None, repr=False)
    channel_post: bool = field(default=False, repr=False)
    """A channel's post, as copied into its discussion group."""
    document: Upload | None = field(default=None, repr=False)
    inline_id: str | None = field(default=None, repr=False)
    """Set if its sender posted it through the bot."""
    via_bot: Person | None = field(default=None, repr=False)


@dataclass(eq=False, slots=True)
class Chat:
    id: int
    kind: ChatKind
    title: str
    members: list[Person] = field(default_factory=list, repr=False)
    admins: list[Person] = field(default_factory=list, repr=False)
    messages: list[Message] = field(default_factory=list, repr=False)
    """Live and oldest first. Deleted messages are taken out."""
    bot_status: BotStatus = "left"
    """In a private chat: "left" until the person writes, "kicked" while they block the bot."""
    bot_muted: bool = False
    photos_forbidden: bool = False
    other_bot_spoke_last: bool = field(default=False, repr=False)
    topics: dict[int, Message] = field(default_factory=dict, repr=False)
    """Each topic's opening message, by topic id."""
    closed_topics: set[int | None] = field(default_factory=set, repr=False)
    migrated_to: Chat | None = field(default=None, repr=False)
    last_message_id: int = field(default=0, repr=False)
    changes: Changes = field(default_factory=Changes, repr=False)
    anonymous_admins: list[Person] = field(default_factory=list, repr=False)
    """Those of `admins` whom the list of administrators leaves out."""

    @property
    def has_bot(self) -> bool:
        return self.bot_status in ("member", "administrator")

    def find(self, message_id: object) -> Message | None:
        return next((m for m in reversed(self.messages) if m.id == message_id), None)


@dataclass(frozen=True, slots=True)
class Answer:
    text: str = ""
    alert: bool = False
    url: str | None = None

    @property
    def opens(self) -> str | None:
        """The apps open the link only if there is no text."""
        return None if self.text else self.url


@dataclass(eq=False, slots=True)
class Press:
    """A tap on a button. Times are from `time.monotonic()`."""

    id: str
    person: Person
    message: Message = field(repr=False)
    data: str
    pressed_at: float
    update: Json = field(default_factory=dict, repr=False)
    delivered_at: float | None = None
    answered_at: float | None = None
    answer: Answer | None = None
    changes: Changes = field(default_factory=Changes, repr=False)

    async def answered(self, timeout: float | None = 10) -> Answer:  # noqa: ASYNC109
        try:
            return await self.changes.until(lambda: self.answer, timeout)
        except TimeoutError:
            raise TimeoutError(f"the bot did not answer {self}") from None


@dataclass(eq=False, slots=True)
class Call:
    """One Bot API call. `time` is its arrival, from `time.monotonic()`."""

    method: str
    params: Json
    time: float
    status: int = 0
    """The HTTP status, or 0 if an injected fault withheld the reply."""
    result: Any = None
    """What the call gave; None unless it took effect."""
    error: str | None = None
    fault: str | None = None
