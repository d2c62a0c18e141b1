"""Noting what a table says of its learners."""

from tgbot.games import game_named
from tgbot.games.lessons import progress_in
from tgbot.store.learners import ProgressNote
from tgbot.store.store import Store
from tgbot.store.tables import Loaded
from tgbot.tables.homes import lesson_of
from tgbot.tables.ids import UserId
from tgbot.tables.lessons import lesson_at
from tgbot.tables.model import AnyTable, Ending, Presence
from tgbot.tables.timing import Timing


async def note_progress(store: Store, loaded: Loaded, timing: Timing) -> bool:
    """False if the table has changed since it was read."""
    table, is_lesson = loaded.table, lesson_of(loaded.table.home) is not None
    notes = [
        ProgressNote(
            seat.user, progress, await _fields(store, table, seat.user) if is_lesson else {}
        )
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
    return await store.learners.note(loaded, timing.week_of(table.touched), notes)


def crosses_a_week(table: AnyTable, timing: Timing, now: float) -> bool:
    """A lesson is noted before anything is done in it in a new week, so no deal counts for that."""
    is_going_on = lesson_of(table.home) is not None and not table.ending
    return is_going_on and timing.week_of(table.touched) != timing.week_of(now)


async def _fields(store: Store, lesson: AnyTable, user: UserId) -> dict[str, object]:
    plan = lesson_at(lesson).plan
    if plan.kind == "practice":
        return {"cards": plan.cards, "weak": " ".join(plan.weak)}
    is_solved = plan.kind == "daily" and lesson.ending is Ending.FINISHED
    # An earlier day's puzzle may be finished after today's.
    if is_solved and plan.day > (await store.learners.read(user)).day:
        return {"day": plan.day, "streak": plan.streak}
    return {}
