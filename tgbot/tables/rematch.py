"""Carrying a game's seating over to its rematch.

Each seat is a short mark: a capital letter for a computer's level, or three hexadecimal digits of a
person's id. Rematch buttons of format 2 carry these marks, so their form never changes.
"""

import re
from collections.abc import Iterable

from tgbot.games.interface import Level
from tgbot.tables.ids import UserId
from tgbot.tables.model import AnyTable, Lineup, Presence, Seat

_LEVELS = {level.name[0]: level for level in Level}
_MARK = re.compile(f"[{''.join(_LEVELS)}]|[0-9a-f]{{3}}")


def _mark(seat: Seat) -> str:
    return seat.level.name[0] if seat.user is None else f"{seat.user % 4093:03x}"


def lineup_of(table: AnyTable) -> Lineup:
    return Lineup("".join(map(_mark, table.seats)), table.leader)


def company_of(seats: Iterable[Seat]) -> list[UserId]:
    """Whom a rematch calls: those who stayed to the end, and have not erased their data."""
    stayed = (seat for seat in seats if seat.ranked and seat.presence is not Presence.LEFT)
    return [seat.user for seat in stayed if seat.user]


def yet_to_come(former: Iterable[Seat], lobby: Iterable[Seat]) -> list[UserId]:
    seated = {seat.user for seat in lobby}
    return [user for user in company_of(former) if user not in seated]


def computers_in(lineup: Lineup) -> list[Seat]:
    return [Seat(level=_LEVELS[mark]) for mark in _MARK.findall(lineup.marks) if mark in _LEVELS]


def reseat(seats: tuple[Seat, ...], previous: Lineup) -> tuple[tuple[Seat, ...], int]:
    """The old order with newcomers last, and the next leader among those who are still there."""
    newcomers = list(seats)
    returning: dict[int, Seat] = {}
    for old_number, mark in enumerate(_MARK.findall(previous.marks)):
        if seat := next((seat for seat in newcomers if _mark(seat) == mark), None):
            newcomers.remove(seat)
            returning[old_number] = seat
    if list(returning) == [previous.leader]:
        leader = 1
    else:
        leader = next((new for new, old in enumerate(returning) if old > previous.leader), 0)
    return (*returning.values(), *newcomers), leader
