"""Asking to stop, or for a break. A request counts for a few minutes, while its maker plays."""

from tgbot.tables.ids import UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import people_playing

VOTE_SECONDS = 180

Votes = tuple[tuple[UserId, float], ...]


def standing_votes(table: AnyTable, cast: Votes, now: float) -> dict[UserId, float]:
    voters = people_playing(table)
    return {user: at for user, at in cast if now - at < VOTE_SECONDS and user in voters}


def next_lapse(table: AnyTable) -> float | None:
    """A moment by which the oldest has surely lapsed."""
    cast = (*table.stop_votes, *table.break_votes)
    return min(at for _, at in cast) + VOTE_SECONDS + 1 if cast else None
