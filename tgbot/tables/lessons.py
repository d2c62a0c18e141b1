"""What the bot needs to know of a table whose home is a lesson."""

from typing import NamedTuple

from msgspec.structs import replace

from tgbot.games import LESSON
from tgbot.games.interface import Refusal
from tgbot.games.lessons import Progress
from tgbot.games.practice.model import State as LessonState
from tgbot.tables import play
from tgbot.tables.commands import Move
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import lesson_of
from tgbot.tables.ids import NOBODY, SeatId, UserId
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


def _is_worked_out(lesson: LessonState) -> bool:
    """The coach has shown the answer, and only a press on Go on is missing."""
    return lesson.question is not None and lesson.question.revealed


def with_last_answer(lesson: LessonState) -> LessonState:
    """A deal that has been worked out for the pupil counts, or a weak one would seem idle."""
    if not _is_worked_out(lesson):
        return lesson
    step = LESSON.apply(lesson, 0, LESSON.legal_moves(lesson, 0)[0])
    return lesson if isinstance(step, Refusal) else step.state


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
        if lesson_of(table.home) and _is_worked_out(lesson := lesson_at(table)):
            going_on = play.move(table, SeatId(0), Move(LESSON.legal_moves(lesson, 0)[0]), now)
            if isinstance(going_on, Refusal) or going_on.table.ending:
                return going_on
            table = going_on.table
        return end(table, Ending.CUT_SHORT, now)
    if any(offer.user != NOBODY for offer in table.undoable):
        return Decision(replace(table, undoable=()))
    return Refusal(TableFault.GONE)
