"""What the bot needs to know of a table whose home is a lesson."""

from typing import NamedTuple

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.games.lessons import Progress
from tgbot.games.practice.model import State as LessonState
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import lesson_of
from tgbot.tables.ids import NOBODY, UserId
from tgbot.tables.model import AnyTable, Ending
from tgbot.tables.progress import Decision, end
from tgbot.tables.seats import seated_again


class Learning(NamedTuple):
    """How far someone has come, with the lessons that are still going on."""

    # By how many weeks ago.
    weeks: list[tuple[int, Progress]]
    cards: int
    # Of daily puzzles, up to today or yesterday.
    streak: int


def lesson_at(table: AnyTable) -> LessonState:
    assert isinstance(table.state, LessonState)
    return table.state


def is_practice(table: AnyTable) -> bool:
    lesson = lesson_of(table.home)
    return lesson is not None and lesson.plan.kind == "practice"


def resume(table: AnyTable, user: UserId, now: float) -> Decision | Refusal:
    """Deals that can be had only once go on where they stopped, with any wrong answer kept."""
    seat = table.seat_held_by(user)
    is_theirs = lesson_of(table.home) and seat is not None and table.seats[seat].ranked
    if not is_theirs or seat is None or table.ending is Ending.FINISHED:
        return Refusal(TableFault.GONE)
    if not table.ending:
        return Decision(table)
    return Decision(seated_again(replace(table, ending=None, undoable=(), touched=now), seat, now))


def cut_short(table: AnyTable, now: float) -> Decision | Refusal:
    """Whoever has just stopped it themselves can no longer take that back."""
    if not table.ending:
        return end(table, Ending.CUT_SHORT, now)
    if any(offer.user != NOBODY for offer in table.undoable):
        return Decision(replace(table, undoable=()))
    return Refusal(TableFault.GONE)
