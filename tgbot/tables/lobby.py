"""Gathering players, and beginning."""

from random import Random

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Level, Refusal
from tgbot.tables import rematch
from tgbot.tables.commands import Actor
from tgbot.tables.faults import TableFault
from tgbot.tables.model import AnyTable, Seat
from tgbot.tables.progress import Decision


def missing_players(table: AnyTable) -> int:
    return max(0, GAMES[table.game].players.start - len(table.seats))


def is_full(table: AnyTable) -> bool:
    return len(table.seats) >= GAMES[table.game].players[-1]


def join(table: AnyTable, newcomer: Actor, now: float) -> Decision | Refusal:
    """At a full table a person takes the place of a computer."""
    if table.state is not None:
        return Refusal(TableFault.ALREADY_BEGUN)
    if newcomer.user in table.barred:
        return Refusal(TableFault.BARRED)
    roomy = _without_last_computer(table) if is_full(table) else table
    if roomy is None or table.solo:
        return Refusal(TableFault.TABLE_FULL)
    seat = Seat(newcomer.user, newcomer.name)
    return Decision(replace(roomy, seats=(*roomy.seats, seat), touched=now))


def add_computer(table: AnyTable, level: Level, now: float) -> Decision | Refusal:
    if is_full(table):
        return Refusal(TableFault.TABLE_FULL)
    return Decision(replace(table, seats=(*table.seats, Seat(level=level)), touched=now))


def remove_computer(table: AnyTable, now: float) -> Decision | Refusal:
    smaller = _without_last_computer(table)
    if smaller is None:
        return Refusal(TableFault.NO_COMPUTER)
    return Decision(replace(smaller, touched=now))


def begin(table: AnyTable, seed: int, now: float) -> Decision | Refusal:
    if missing := missing_players(table):
        return Refusal(TableFault.TOO_FEW, (missing,))
    if table.previous:
        seats, leader = rematch.reseat(table.seats, table.previous)
    else:
        # A generator of its own: the lot is public, and must tell nothing about the shuffle.
        seats, leader = table.seats, Random(f"lot:{seed}").randrange(len(table.seats))
    return deal(replace(table, seats=seats, leader=leader), seed, now)


def deal(table: AnyTable, seed: int, now: float) -> Decision:
    """Start the game with the seats and the leader as they stand."""
    state = GAMES[table.game].start(len(table.seats), table.leader, seed, table.options.rules)
    begun = replace(table, state=state, previous=None, barred=(), stop_votes=(), touched=now)
    return Decision(begun)


def _without_last_computer(table: AnyTable) -> AnyTable | None:
    computers = [number for number, seat in enumerate(table.seats) if seat.user is None]
    if not computers:
        return None
    return replace(table, seats=table.seats[: computers[-1]] + table.seats[computers[-1] + 1 :])
