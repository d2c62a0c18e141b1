"""Gathering players, and beginning."""

from random import Random

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Level, Refusal
from tgbot.store.records import AnyTable, Began, Seat
from tgbot.tables import rematch
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import announce


def missing_players(table: AnyTable) -> int:
    return max(0, GAMES[table.game].players.start - len(table.seats))


def is_full(table: AnyTable) -> bool:
    return len(table.seats) >= GAMES[table.game].players[-1]


def join(table: AnyTable, newcomer: Seat, now: float) -> AnyTable | Refusal:
    """At a full table a person takes the place of a computer."""
    assert newcomer.user is not None
    if table.seat_of(newcomer.user) is not None:
        return Refusal(TableFault.ALREADY_SEATED)
    if table.state is not None:
        return Refusal(TableFault.ALREADY_BEGUN)
    if newcomer.user in table.barred:
        return Refusal(TableFault.BARRED)
    roomy = _without_last_computer(table) if is_full(table) else table
    if roomy is None:
        return Refusal(TableFault.TABLE_FULL)
    return replace(roomy, seats=(*roomy.seats, newcomer), touched=now)


def add_computer(table: AnyTable, user: int, level: Level, now: float) -> AnyTable | Refusal:
    if refusal := _unless_seated_in_lobby(table, user):
        return refusal
    if is_full(table):
        return Refusal(TableFault.TABLE_FULL)
    return replace(table, seats=(*table.seats, Seat(level=level)), touched=now)


def remove_computer(table: AnyTable, user: int, now: float) -> AnyTable | Refusal:
    if refusal := _unless_seated_in_lobby(table, user):
        return refusal
    smaller = _without_last_computer(table)
    return Refusal(TableFault.NO_COMPUTER) if smaller is None else replace(smaller, touched=now)


def begin(table: AnyTable, user: int, seed: int, now: float) -> AnyTable | Refusal:
    if refusal := _unless_seated_in_lobby(table, user):
        return refusal
    if missing := missing_players(table):
        return Refusal(TableFault.TOO_FEW, (missing,))
    if table.previous:
        seats, leader = rematch.reseat(table.seats, table.previous)
    else:
        # A generator of its own: the lot is public, and must tell nothing about the shuffle.
        seats, leader = table.seats, Random(f"lot:{seed}").randrange(len(table.seats))
    state = GAMES[table.game].start(len(seats), leader, seed, table.options.rules)
    begun = replace(
        table, seats=seats, leader=leader, state=state, previous=None, stop_votes=(), touched=now
    )
    return announce(begun, Began())


def _unless_seated_in_lobby(table: AnyTable, user: int) -> Refusal | None:
    if table.state is not None:
        return Refusal(TableFault.ALREADY_BEGUN)
    return Refusal(TableFault.NOT_SEATED) if table.seat_of(user) is None else None


def _without_last_computer(table: AnyTable) -> AnyTable | None:
    computers = [number for number, seat in enumerate(table.seats) if seat.user is None]
    if not computers:
        return None
    return replace(table, seats=table.seats[: computers[-1]] + table.seats[computers[-1] + 1 :])
