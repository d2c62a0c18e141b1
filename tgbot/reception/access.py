"""What a caller may see or do at a table. It depends on the table's home, and on nothing else.
A competition's group counts as a table's does.

Knowing a link proves only that one was given it. What a role may then ask of the table, such as
an admin or its host, is for `tables.decide` to say.
"""

from collections.abc import Container
from enum import Enum, auto
from typing import assert_never

from tgbot.games.interface import Refusal
from tgbot.reception.callers import Caller, FromGroup, FromInline, FromPage, FromPrivate, Sender
from tgbot.reception.outcomes import Denial
from tgbot.tables import commands
from tgbot.tables.commands import Actor, Command, Role
from tgbot.tables.competitions import commands as asks
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import (
    ByLink,
    Guided,
    InGroup,
    Inline,
    Lesson,
    OfGroup,
    SideTable,
    Solo,
    whereabouts,
)
from tgbot.tables.ids import NOBODY, ChatId
from tgbot.tables.model import AnyTable


class Afterwards(Enum):
    """What can be asked of a game that is over."""

    REMATCH = auto()
    REVIEW = auto()


Wish = Command | Afterwards


class Belonging(Enum):
    """How a caller stands to a table's home."""

    BLOCKED = auto()
    OUTSIDE = auto()
    # Only Telegram can say whether they are in the group.
    UNSURE = auto()
    INSIDE = auto()
    ADMIN = auto()


_ROLES = {Belonging.INSIDE: Role.MEMBER, Belonging.ADMIN: Role.ADMIN}


def belonging(table: AnyTable, caller: Caller, wish: Wish, blocked: Container[int]) -> Belonging:
    home, origin = table.home, caller.origin
    if caller.user in blocked or whereabouts(home).chat in blocked:
        return Belonging.BLOCKED
    match home:
        case InGroup() | SideTable():
            return _in_group(table, home, caller, wish)
        case Inline():
            chat = origin.opened_in if isinstance(origin, FromPage) else caller.place.chat
            inside = chat == home.place.chat or table.seat_held_by(caller.user) is not None
        case ByLink() | Solo() | Lesson() | Guided():
            inside = table.seat_of(caller.user) is not None
        case _:
            assert_never(home)
    return Belonging.INSIDE if inside else Belonging.OUTSIDE


def _in_group(table: AnyTable, home: OfGroup, caller: Caller, wish: Wish) -> Belonging:
    match origin := caller.origin:
        case FromGroup() | FromInline():
            return _from_a_chat(origin, home.place.chat, home.former_chat)
        case FromPrivate() | FromPage():
            # Whoever leaves the group loses their seat, but only while the game goes on.
            if table.seat_of(caller.user) is not None and not _comes_back(wish):
                return Belonging.INSIDE
            may_be_member = _comes_back(wish) or isinstance(origin, FromPage)
            needs_it = wish is not Afterwards.REVIEW
            return Belonging.UNSURE if may_be_member and needs_it else Belonging.OUTSIDE
    assert_never(origin)


def _from_a_chat(origin: FromGroup | FromInline, *group: ChatId) -> Belonging:
    """`group` has its id, and the one that it had before it became a supergroup."""
    if not isinstance(origin, FromGroup) or origin.place.chat not in group:
        return Belonging.OUTSIDE
    return Belonging.ADMIN if origin.sender is Sender.ANONYMOUS_ADMIN else Belonging.INSIDE


def belonging_to(
    competition: Competition, caller: Caller, has_link: bool, blocked: Container[int]
) -> Belonging:
    place, user = competition.place, caller.user
    if user in blocked or place.chat in blocked:
        return Belonging.BLOCKED
    if isinstance(caller.origin, FromGroup | FromInline):
        return _from_a_chat(caller.origin, place.chat, competition.former_chat)
    if user in competition.people:
        return Belonging.UNSURE if user in competition.departed else Belonging.INSIDE
    if not has_link:
        return Belonging.OUTSIDE
    return Belonging.INSIDE if place.private or competition.open_to_all else Belonging.UNSURE


def matters_to_be_admin_of(competition: Competition, caller: Caller, wish: asks.FromPeople) -> bool:
    if isinstance(wish, asks.UndoEnd):
        return competition.closing is not None and competition.closing.undo_by == NOBODY
    if isinstance(wish, asks.StrikeOff):
        return True
    return (
        isinstance(wish, asks.End | asks.Begin | asks.Arrange) and caller.user != competition.opener
    )


def _comes_back(wish: Wish) -> bool:
    return wish is Afterwards.REMATCH or isinstance(wish, commands.Undo)


def matters_to_be_admin(table: AnyTable, wish: Wish) -> bool:
    """Finding out costs a call to Telegram."""
    if isinstance(wish, commands.Undo):
        return any(offer.user == NOBODY for offer in table.undoable)
    return isinstance(wish, commands.AskToStop | commands.Unseat)


def admit(table: AnyTable, caller: Caller, wish: Wish, stands: Belonging) -> Actor | Refusal:
    """The caller in their role at this table, or why they have none for this wish."""
    actor = actor_for(caller, stands)
    if isinstance(actor, Refusal):
        return actor
    if wish is Afterwards.REVIEW and table.seat_held_by(caller.user) is None:
        return Refusal(Denial.ONLY_PLAYERS_REVIEW)
    if _comes_back(wish) and (refusal := _refusal_to_come_back(table, caller, wish, stands)):
        return refusal
    return actor


def actor_for(caller: Caller, stands: Belonging) -> Actor | Refusal:
    if stands is Belonging.BLOCKED:
        return Refusal(Denial.BLOCKED)
    if stands is Belonging.UNSURE:
        return Refusal(Denial.MEMBERS_UNKNOWN)
    user = NOBODY if caller.sender is Sender.ANONYMOUS_ADMIN else caller.user
    return Actor(_ROLES.get(stands, Role.OUTSIDER), user, caller.name)


def _refusal_to_come_back(
    table: AnyTable, caller: Caller, wish: Wish, stands: Belonging
) -> Refusal | None:
    """Whoever has left may undo that, except into a group that they are no longer in."""
    is_outside, is_rematch = stands is Belonging.OUTSIDE, wish is Afterwards.REMATCH
    match table.home:
        case InGroup() | SideTable() if is_outside:
            return Refusal(Denial.NOT_IN_GROUP)
        case InGroup() | SideTable():
            return Refusal(TableFault.NOT_ALLOWED) if is_rematch and table.fixture else None
        case Inline() | ByLink() | Solo():
            why = TableFault.BARRED if table.has_removed(caller.user) else TableFault.NOT_SEATED
            return Refusal(why) if is_rematch and is_outside else None
        case Lesson() | Guided():
            return Refusal(TableFault.NOT_ALLOWED) if is_rematch else None
    assert_never(table.home)
