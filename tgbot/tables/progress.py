"""Where a table stands, and the small changes that every decision is made of."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.games.interface import with_item
from tgbot.tables.events import Ended, Event, Moved, Picture
from tgbot.tables.ids import SeatId, UserId
from tgbot.tables.model import AnyTable, Ending, OfGame, Seat, Stamp


class Decision(NamedTuple):
    """The next table, and what happened on the way to it."""

    table: AnyTable
    events: tuple[Event, ...] = ()

    @property
    def is_draft(self) -> bool:
        return any(isinstance(event, Moved) and event.draft for event in self.events)

    def then(self, following: "Decision") -> "Decision":
        return Decision(following.table, self.events + following.events)


def stamp_of(table: AnyTable) -> Stamp:
    return Stamp(
        0 if table.state is None else game_named(table.game).page(table.state), table.moves
    )


def awaited(table: AnyTable) -> SeatId | None:
    if table.state is None or table.ending:
        return None
    seat = game_named(table.game).awaited(table.state)
    return None if seat is None else SeatId(seat)


def awaits_person(table: AnyTable) -> bool:
    seat = awaited(table)
    return seat is not None and table.seats[seat].playing


def people_playing(table: AnyTable) -> list[UserId]:
    return [seat.user for seat in table.seats if seat.user and seat.playing]


def turn_seconds(table: AnyTable) -> float:
    """The time allowed for the awaited move, or in a lobby for the first; 0 with no clock."""
    state = _any_deal(table.game) if table.state is None else table.state
    return table.options.turn_seconds * game_named(table.game).turn_length(state)


def hurried(table: AnyTable, seconds: float, now: float) -> AnyTable:
    """The present turn begins afresh, so that nobody loses it to the change."""
    if table.hurried:
        return table
    turn = seconds / usual_turn_length(table.game)
    options = replace(table.options, turn_seconds=turn)
    return replace(table, options=options, hurried=True, touched=now, nudged=False)


def usual_turn_length(game: str) -> float:
    """By which the game multiplies the turn time that is set."""
    return game_named(game).turn_length(_any_deal(game))


@cache
def _any_deal(game: str) -> OfGame:
    return game_named(game).start(game_named(game).players[0], 0, 0)


def with_seat(table: AnyTable, number: SeatId, seat: Seat) -> AnyTable:
    return replace(table, seats=with_item(table.seats, number, seat))


def end(table: AnyTable, ending: Ending, now: float) -> Decision:
    """A table that nobody is watching ends quietly: only its board changes."""
    table = replace(table, ending=ending, touched=now, stop_votes=(), break_votes=(), undoable=())
    if ending is Ending.FINISHED:
        # A night has one picture, of its podium.
        return Decision(table, (Ended(),) if table.fixture else (Ended(), Picture()))
    return Decision(table, (Ended(),) if ending in (Ending.STOPPED, Ending.CUT_SHORT) else ())
