"""Where a table belongs. Nothing else says what kind of table it is.

Whatever differs between homes is a `match` that ends in `assert_never`, here or where it is needed.
So the type checker names every place that a new home must be added to.
"""

from typing import assert_never

from msgspec import Struct
from msgspec.structs import asdict

from tgbot.games.lessons import Plan
from tgbot.tables.ids import NOWHERE, ChatId
from tgbot.tables.places import ChatPlace

NO_PLACE = ChatPlace(NOWHERE)


class _Home(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class _OfGroup(_Home, frozen=True):
    place: ChatPlace
    language: str = ""
    title: str = ""
    topic_name: str = ""
    # The group's id before it became a supergroup.
    former_chat: ChatId = NOWHERE


class InGroup(_OfGroup, frozen=True, tag="group"):
    """On the board of a group, or of one of its topics."""


class SideTable(_OfGroup, frozen=True, tag="side"):
    """A group's further table. Its allowance carries one board, so this is played in private."""


class Inline(_Home, frozen=True, tag="inline"):
    """On a message that someone has posted through the bot, in a chat that it need not be in."""

    place: ChatPlace
    # Telegram's name for that message.
    handle: str
    language: str = ""


class ByLink(_Home, frozen=True, tag="link"):
    """Everyone plays in their own private chat. The language is that of whoever opened it."""

    language: str = ""


class Solo(_Home, frozen=True, tag="solo"):
    """One person against computers, in their private chat."""

    place: ChatPlace


class Lesson(_Home, frozen=True, tag="lesson"):
    """One person's practice, daily puzzle or part in a contest."""

    plan: Plan


class Guided(_Home, frozen=True, tag="guided"):
    """One person's short game by a script, which teaches it and counts for nothing."""


OfGroup = InGroup | SideTable
Home = InGroup | SideTable | Inline | ByLink | Solo | Lesson | Guided

# Of a game whose log is older than format 3, and does not say in which chat it was played.
UNKNOWN_HOME = InGroup(NO_PLACE)


def place_of(home: Home) -> ChatPlace:
    """The place that the table keeps other tables out of, or NO_PLACE."""
    match home:
        case InGroup() | Inline() | Solo():
            return home.place
        case SideTable() | ByLink() | Lesson() | Guided():
            return NO_PLACE
    assert_never(home)


def whereabouts(home: Home) -> ChatPlace:
    """The chat and topic that it belongs to, whether or not it takes that place."""
    group = group_of(home)
    return group.place if group else place_of(home)


def is_side_table(home: Home) -> bool:
    match home:
        case SideTable():
            return True
        case InGroup() | Inline() | ByLink() | Solo() | Lesson() | Guided():
            return False
    assert_never(home)


def beside(group: OfGroup) -> SideTable:
    return SideTable(**asdict(group))


def is_for_one(home: Home) -> bool:
    match home:
        case Solo() | Lesson() | Guided():
            return True
        case InGroup() | SideTable() | Inline() | ByLink():
            return False
    assert_never(home)


def has_host(home: Home) -> bool:
    """Whether one of its players stands for a group's admins, and invites the others."""
    match home:
        case ByLink():
            return True
        case InGroup() | SideTable() | Inline() | Solo() | Lesson() | Guided():
            return False
    assert_never(home)


def group_of(home: Home) -> OfGroup | None:
    """The group whose admins, language and standings hold at the table."""
    match home:
        case InGroup() | SideTable():
            return home
        case Inline() | ByLink() | Solo() | Lesson() | Guided():
            return None
    assert_never(home)


def lesson_of(home: Home) -> Lesson | None:
    match home:
        case Lesson():
            return home
        case InGroup() | SideTable() | Inline() | ByLink() | Solo() | Guided():
            return None
    assert_never(home)


def is_guided(home: Home) -> bool:
    match home:
        case Guided():
            return True
        case InGroup() | SideTable() | Inline() | ByLink() | Solo() | Lesson():
            return False
    assert_never(home)


def has_one_message(home: Home) -> bool:
    """Whether nothing can be posted in its place, so that each table there overwrites the last."""
    match home:
        case Inline():
            return True
        case InGroup() | SideTable() | ByLink() | Solo() | Lesson() | Guided():
            return False
    assert_never(home)


def language_of(home: Home) -> str:
    """Empty for a table that only one person sees."""
    match home:
        case InGroup() | SideTable() | Inline() | ByLink():
            return home.language
        case Solo() | Lesson() | Guided():
            return ""
    assert_never(home)


def anonymous(home: Home) -> Home:
    """A private chat's id is its owner's."""
    match home:
        case Solo():
            return Solo(NO_PLACE)
        case InGroup() | SideTable() | Inline() | ByLink() | Lesson() | Guided():
            return home
    assert_never(home)
