"""A contest: the same deals for many pupils, each of whom plays at a table of their own."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from tgbot.games.lessons import Mark
from tgbot.games.practice.model import State as LessonState
from tgbot.tables.homes import lesson_of
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.places import ChatPlace

MOST_PUPILS = 200
MOST_DEALS = 20
_BEST_SHOWN = 3


class Contest(Struct, frozen=True, kw_only=True):
    id: TableId
    code: str
    opener: UserId
    opener_name: str
    place: ChatPlace
    language: str
    seed: int
    closes: float
    deals: int = 5
    differences: bool = True


class Pupil(Struct, frozen=True):
    name: str
    table: TableId
    marks: tuple[Mark, ...] = ()
    user: UserId = NOBODY

    @property
    def score(self) -> int:
        """The distance beyond the best possible, so that luck plays no part."""
        return sum(mark.beyond for mark in self.marks)


def ranked(pupils: Sequence[Pupil]) -> list[Pupil]:
    return sorted(pupils, key=lambda pupil: (-len(pupil.marks), pupil.score, pupil.name))


def best_of(contest: Contest, pupils: Sequence[Pupil]) -> list[Pupil]:
    """A few, and any who are level with them. Never the last, unless all were perfect."""
    finished = [pupil for pupil in ranked(pupils) if len(pupil.marks) == contest.deals]
    if not finished:
        return []
    worst_shown = finished[min(_BEST_SHOWN, max(1, len(finished) // 2)) - 1].score
    return [
        pupil
        for pupil in finished
        if not pupil.score or (pupil.score <= worst_shown and pupil.score < finished[-1].score)
    ]


def mistakes_of(pupils: Sequence[Pupil]) -> list[tuple[str, int]]:
    """The commonest first."""
    named = (each for pupil in pupils for mark in pupil.marks for each in mark.mistakes)
    return Counter(named).most_common()


def lesson_at(table: AnyTable) -> LessonState:
    assert isinstance(table.state, LessonState)
    return table.state


def is_practice(table: AnyTable) -> bool:
    lesson = lesson_of(table.home)
    return lesson is not None and lesson.plan.kind == "practice"
