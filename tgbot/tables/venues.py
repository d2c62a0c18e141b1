"""The places where a table is shown. What each looks like is the screens' business.

Every message has these traits, most of them fixed by its kind:

key        its name among the table's venues, under which its deliveries are owed
viewer     the one person who sees it, or NOBODY if it is for everyone
follows    it shows every move, and so can start a turn's clock; otherwise only its viewer's hand
announces  the table's news is posted beside it
vital      the table pauses while it is shut
"""

from typing import ClassVar, assert_never

from msgspec import Struct, field

from tgbot.tables.homes import ByLink, Guided, Home, InGroup, Inline, Lesson, SideTable, Solo
from tgbot.tables.ids import NOBODY, NOWHERE, ChatId, UserId
from tgbot.tables.model import Stamp
from tgbot.tables.places import ChatPlace

# The key of the message in the place that the table takes.
BOARD = "board"
# How long a `LivePage` lasts.
PRESENCE_SECONDS = 45


class Shown(Struct, frozen=True, omit_defaults=True):
    """How far delivery to a venue has got. Only the worker that is delivering writes it."""

    chat: ChatId = NOWHERE
    message: int = 0
    # Of the message's content. 0 when that is uncertain.
    digest: int = 0
    reposts: int = field(default=0, name="posts")
    stamp: Stamp = Stamp(-1, 0)
    # When this stamp was first delivered, and when the message last rang.
    at: float = 0
    nudged: float = 0
    # When the first write of this page was begun, and that write's date by Telegram's clock.
    page_at: float = 0
    first_date: int = 0
    # Of a group's board: when it was last posted, when talk will have buried it if that goes on,
    # and how often it had been lifted when talk was last seen. See `tables.lifting`.
    posted: float = 0
    buried_at: float = 0
    lifts_at_talk: int = 0
    announced: int = 0
    failures: int = 0


NOTHING_SHOWN = Shown()


class _Message(Struct, frozen=True, omit_defaults=True, kw_only=True, tag_field="kind"):
    place: ChatPlace
    # It takes no writes. `since` is when it was last shut or reopened.
    shut: bool = False
    since: float = 0
    # Raised to have it posted anew, or written although it seems up to date.
    reposts: int = 0
    rewrites: int = 0
    # The repost that is to ring, as a call to whoever must act.
    call: int = 0
    # For as long as the table stays at this moment, it shows its further buttons.
    options_at: Stamp | None = None
    shown: Shown = NOTHING_SHOWN

    @property
    def version(self) -> int:
        """Rises whenever there is cause to try a failed write again."""
        return self.reposts + self.rewrites

    @property
    def owes_call(self) -> bool:
        return not self.shut and self.shown.reposts < self.call


class GroupBoard(_Message, frozen=True, tag="board"):
    # How often it has been brought to the bottom for a mover who did not answer.
    lifts: int = 0
    key: ClassVar = BOARD
    viewer: ClassVar = NOBODY
    follows: ClassVar = True
    announces: ClassVar = True
    vital: ClassVar = True


class GroupNotice(_Message, frozen=True, tag="notice"):
    """What a group sees of a side table: who waits for players, who plays, and the result."""

    key: ClassVar = BOARD
    viewer: ClassVar = NOBODY
    follows: ClassVar = False
    announces: ClassVar = True
    vital: ClassVar = False


class InlineMessage(_Message, frozen=True, kw_only=True, tag="inline"):
    """It can only be edited."""

    handle: str
    key: ClassVar = BOARD
    viewer: ClassVar = NOBODY
    follows: ClassVar = True
    announces: ClassVar = False
    vital: ClassVar = False


class _InPrivate(_Message, frozen=True, kw_only=True):
    viewer: UserId
    # What suited its viewer when they sat down. See `reception.language`.
    language: str = ""
    # The language of its viewer's app, in which that words a countdown.
    app_language: str = ""
    is_first_table: bool = False
    # When its viewer last sat down or made a move, here or elsewhere.
    active: float = 0
    # When its viewer last pressed on it while it lagged behind the game.
    missed_at: float = 0
    # The answer to its viewer's last typed move. It is shown while that page lasts.
    note: str = ""
    note_page: int = 0
    # The page on which it offers a newcomer the languages.
    languages_page: int = -1

    @property
    def key(self) -> str:
        return f"hand:{self.viewer}"


class HandMessage(_InPrivate, frozen=True, kw_only=True, tag="hand"):
    """Beside a board that everyone sees. It follows the game while its viewer plays there."""

    follows: bool = False
    announces: ClassVar = False
    vital: ClassVar = False


class SeatMessage(_InPrivate, frozen=True, tag="seat"):
    """The board and the hand in one. Nobody's trouble with theirs stops the others."""

    follows: ClassVar = True
    announces: ClassVar = True
    vital: ClassVar = False


class SoloMessage(_InPrivate, frozen=True, tag="solo"):
    """The same, at a table that has the private chat for its place."""

    follows: ClassVar = True
    announces: ClassVar = True
    vital: ClassVar = True

    @property
    def key(self) -> str:
        return BOARD


class LivePage(Struct, frozen=True, tag="page", tag_field="kind"):
    """A player has the live table open. It lapses unless renewed, in case its worker dies."""

    viewer: UserId
    until: float


SharedMessage = GroupBoard | InlineMessage
PrivateMessage = HandMessage | SeatMessage | SoloMessage
TableMessage = SharedMessage | GroupNotice | PrivateMessage
Venue = TableMessage | LivePage
Venues = tuple[Venue, ...]


def shared_messages(home: Home) -> Venues:
    """What a new table in this home begins with, apart from each person's own message."""
    match home:
        case InGroup():
            return (GroupBoard(place=home.place),)
        case SideTable():
            return (GroupNotice(place=home.place),)
        case Inline():
            return (InlineMessage(place=home.place, handle=home.handle),)
        case ByLink() | Solo() | Lesson() | Guided():
            return ()
    assert_never(home)


def own_message(home: Home, user: UserId, place: ChatPlace, language: str = "") -> PrivateMessage:
    """`place` is in the person's private chat."""
    match home:
        case InGroup() | Inline():
            return HandMessage(place=place, viewer=user, language=language)
        case SideTable() | ByLink() | Lesson() | Guided():
            return SeatMessage(place=place, viewer=user, language=language)
        case Solo():
            return SoloMessage(place=home.place, viewer=user, language=language)
    assert_never(home)
