"""Moves at a table: a person's, a computer's, and the clock's."""

from random import Random
from typing import Any

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Refusal, Step
from tgbot.store.records import AnyTable, Ending, Nudge, PageClosed, Presence, Stamp, StandIn
from tgbot.tables import seats
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import announce, awaited, end, stamp_of, with_seat

MISSED_TURNS_UNTIL_AWAY = 2


def move(table: AnyTable, user: int, seen: Stamp, chosen: object, now: float) -> AnyTable | Refusal:
    """A move counts only on the page where it was seen, and if its maker has not moved since."""
    game = GAMES[table.game]
    number = table.seat_of(user)
    if number is None:
        return Refusal(TableFault.NOT_SEATED)
    if table.state is None:
        return Refusal(TableFault.NOT_BEGUN)
    if not isinstance(chosen, game.move_types):
        return Refusal(TableFault.OTHER_GAME)
    seat = table.seats[number]
    if seen.page != game.page(table.state) or seen.moves > table.moves:
        return Refusal(TableFault.OLD_PAGE)
    if seen.moves < seat.moved_at:
        return Refusal(TableFault.ALREADY_MOVED)
    step = game.apply(table.state, number, chosen)
    if isinstance(step, Refusal):
        return step
    if seat.missed_turns:
        table = with_seat(table, number, replace(seat, missed_turns=0))
    return _take(table, number, step, now)


def move_or_come_back(
    table: AnyTable, user: int, seen: Stamp, chosen: object, now: float
) -> AnyTable | Refusal:
    """Any move brings an absent player back, even one that then does not count."""
    number = table.seat_of(user)
    if number is None or table.seats[number].presence is not Presence.AWAY:
        return move(table, user, seen, chosen, now)
    back = seats.come_back(table, user, now)
    assert not isinstance(back, Refusal)
    moved = move(back, user, seen, chosen, now)
    return back if isinstance(moved, Refusal) else moved


def computer_moves(table: AnyTable, chance: Random, now: float) -> AnyTable:
    """All that the awaited computer has to do on this page, such as a last bid and its payment."""
    game, number, page = GAMES[table.game], awaited(table), stamp_of(table).page
    assert number is not None
    while awaited(table) == number and stamp_of(table).page == page:
        chosen = game.choose(game.view(table.state, number), table.seats[number].level, chance)
        step = game.apply(table.state, number, chosen)
        if isinstance(step, Refusal) or step.draft:
            raise RuntimeError(f"a computer player of {game.name} chose no legal move")
        table = _take(table, number, step, now)
    return table


def nudge(table: AnyTable) -> AnyTable:
    """Also has the board written again, in case someone deleted it."""
    table = replace(table, nudged_at_move=table.moves, board_checks=table.board_checks + 1)
    return announce(table, Nudge(table.moves))


def time_out(table: AnyTable, now: float) -> AnyTable:
    number = awaited(table)
    assert number is not None
    table = _take(table, number, GAMES[table.game].time_out(table.state), now)
    seat = replace(table.seats[number], missed_turns=table.seats[number].missed_turns + 1)
    if seat.missed_turns < MISSED_TURNS_UNTIL_AWAY or table.ending:
        return with_seat(table, number, seat)
    away = replace(seat, presence=Presence.AWAY, missed_turns=0)
    return announce(with_seat(table, number, away), StandIn(number))


def _take(table: AnyTable, number: int, step: Step[Any, Any], now: float) -> AnyTable:
    if step.draft:
        return replace(table, state=step.state)
    moves = table.moves + 1
    table = with_seat(table, number, replace(table.seats[number], moved_at=moves, hand_leaf=0))
    table = replace(table, state=step.state, moves=moves, touched=now)
    if step.events:
        table = announce(table, *map(PageClosed, step.events))
    return end(table, Ending.FINISHED, now) if awaited(table) is None else table
