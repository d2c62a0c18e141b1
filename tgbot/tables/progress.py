"""Where a table stands, and the small changes that every action is made of."""

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import with_item
from tgbot.store.records import Announcement, AnyTable, Ended, Ending, Picture, Seat, Shown, Stamp


def stamp_of(table: AnyTable) -> Stamp:
    return Stamp(0 if table.state is None else GAMES[table.game].page(table.state), table.moves)


def awaited(table: AnyTable) -> int | None:
    if table.state is None or table.ending:
        return None
    return GAMES[table.game].awaited(table.state)


def awaits_person(table: AnyTable) -> bool:
    seat = awaited(table)
    return seat is not None and table.seats[seat].playing


def people_playing(table: AnyTable) -> list[int]:
    return [seat.user for seat in table.seats if seat.user and seat.playing]


def paused(table: AnyTable) -> bool:
    return table.silenced or not people_playing(table)


def turn_seconds(table: AnyTable) -> float:
    """The time allowed for the awaited move, or in a lobby for the first; 0 with no clock."""
    game = GAMES[table.game]
    state = game.start(game.players[0], 0, 0) if table.state is None else table.state
    return table.options.turn_seconds * game.turn_length(state)


def unannounced(table: AnyTable, board: Shown) -> tuple[Announcement, ...]:
    return table.outbox[max(0, board.announced - table.outbox_start) :]


def announced_count(table: AnyTable, board: Shown) -> int:
    """How many of all the announcements that the table has ever made are delivered."""
    return table.outbox_start + len(table.outbox) - len(unannounced(table, board))


def announce(table: AnyTable, *announcements: Announcement) -> AnyTable:
    return replace(table, outbox=(*table.outbox, *announcements))


def with_seat(table: AnyTable, number: int, seat: Seat) -> AnyTable:
    return replace(table, seats=with_item(table.seats, number, seat))


def end(table: AnyTable, ending: Ending, now: float) -> AnyTable:
    """A table that nobody is watching ends quietly: only its board changes."""
    table = replace(table, ending=ending, touched=now, stop_votes=())
    if ending is Ending.FINISHED:
        return announce(table, Ended(), Picture())
    return announce(table, Ended()) if ending is Ending.STOPPED else table
