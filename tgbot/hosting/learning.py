"""Noting what a table that has ended says of its learners."""

import msgspec

from tgbot.games import LESSON, game_named
from tgbot.games.lessons import progress_in
from tgbot.store.learners import Note
from tgbot.store.store import Store
from tgbot.store.tables import Loaded
from tgbot.tables.contests import lesson_at
from tgbot.tables.model import AnyTable, Ending, Presence
from tgbot.tables.timing import Timing


async def note_progress(store: Store, loaded: Loaded, timing: Timing) -> bool:
    """False if the table has changed since it was read."""
    table, is_lesson = loaded.table, loaded.table.game == LESSON.name
    notes = [
        Note(seat.user, progress, _fields(table) if is_lesson else {})
        for number, seat in enumerate(table.seats)
        # A seat that a computer has taken over says nothing of its owner.
        if table.state
        and seat.user
        and seat.ranked
        and (is_lesson or seat.presence is Presence.PRESENT)
        if (progress := progress_in(game_named(table.game), table.state, number))
    ]
    if not notes:
        return True
    contest, marks = (
        (lesson_at(table).plan.contest, lesson_at(table).marks) if is_lesson else ("", ())
    )
    # A table may be closed a week after it was last played.
    history = await store.logs.read(table.id) if is_lesson else None
    week = timing.week_of(history.opening.at if history else table.touched)
    return await store.learners.note(
        table.id, loaded.revision, week, notes, contest, msgspec.json.encode(marks)
    )


def _fields(lesson: AnyTable) -> dict[str, object]:
    plan = lesson_at(lesson).plan
    if plan.kind == "practice":
        return {"cards": plan.cards, "weak": " ".join(plan.weak)}
    if plan.kind == "daily" and lesson.ending is Ending.FINISHED:
        return {"day": plan.day, "streak": plan.streak}
    return {}
