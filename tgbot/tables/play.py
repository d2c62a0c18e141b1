"""Moves at a table: a person's, a computer's, and the clock's."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_

import msgspec
from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.games.interface import Fault, Refusal, Step
from tgbot.tables import seats
from tgbot.tables.commands import Move
from tgbot.tables.events import Moved, PageClosed, StandIn
from tgbot.tables.faults import TableFault
from tgbot.tables.guides import scripted_moves
from tgbot.tables.ids import SeatId
from tgbot.tables.model import AnyTable, Ending, OfGame, Options, Presence, Seat
from tgbot.tables.progress import Decision, awaited, awaits_person, end, stamp_of, with_seat

MISSED_TURNS_UNTIL_AWAY = 2


@cache
def _holder_of_a_move(game: str) -> OfGame:
    """msgspec keeps what it has worked out about a struct, but not about a union."""
    move_type = reduce(or_, game_named(game).move_types)
    return msgspec.defstruct("Holder", [("move", move_type)], array_like=True)


def read_move(game: str, written: object) -> object | None:
    """The game's move that this is, or that this is the written form of."""
    if type(written) in game_named(game).move_types:
        return written
    try:
        move: object = msgspec.convert([written], _holder_of_a_move(game)).move
    except msgspec.ValidationError:
        return None
    return move


def move(table: AnyTable, seat: SeatId, command: Move, now: float) -> Decision | Refusal:
    """Any move brings an absent player back, even one that then does not count."""
    if command.seat not in (None, seat):
        return Refusal(Fault.NOT_YOUR_TURN)
    if table.seats[seat].playing:
        return _move(table, seat, command, now)
    back = seats.seated_again(table, seat, now)
    moved = _move(back, seat, command, now)
    return Decision(back) if isinstance(moved, Refusal) else moved


def _move(table: AnyTable, number: SeatId, command: Move, now: float) -> Decision | Refusal:
    """A move counts only on the page where it was seen, and if its maker has not moved since."""
    chosen, seat, stamp = read_move(table.game, command.move), table.seats[number], stamp_of(table)
    if chosen is None:
        return Refusal(TableFault.OTHER_GAME)
    seen = command.seen or stamp
    if seen.page != stamp.page or seen.moves > stamp.moves:
        return Refusal(TableFault.OLD_PAGE)
    if seen.moves < seat.last_move:
        return Refusal(TableFault.ALREADY_MOVED)
    if (scripted := scripted_moves(table)) and (awaited(table) != number or chosen not in scripted):
        return Refusal(TableFault.OFF_SCRIPT)
    step = game_named(table.game).apply(table.state, number, chosen)
    if isinstance(step, Refusal):
        return step
    if seat.missed_turns:
        table = with_seat(table, number, replace(seat, missed_turns=0))
    return _take(table, number, chosen, step, now)


def unfair(game: str, seats: Sequence[Seat], options: Options, written: object) -> Refusal | None:
    """Why a move is barred where people compete, by a game that has a method `unfair`.

    It is no part of `decide`, since older logs hold such moves and must still replay.
    """
    judge = getattr(game_named(game), "unfair", None)
    if judge is None or sum(seat.user is not None for seat in seats) < 2:
        return None
    refusal: Refusal | None = judge(read_move(game, written), options.rules)
    return refusal


def computer_moves(table: AnyTable, moves: Sequence[object], now: float) -> Decision | Refusal:
    """Each must be a whole move of a seat that no person is playing."""
    decision = Decision(table)
    for written in moves:
        table, chosen = decision.table, read_move(table.game, written)
        seat = awaited(table)
        if seat is None or chosen is None or awaits_person(table):
            return Refusal(TableFault.NOT_ALLOWED)
        step = game_named(table.game).apply(table.state, seat, chosen)
        if isinstance(step, Refusal) or step.draft:
            return Refusal(TableFault.NOT_ALLOWED)
        decision = decision.then(_take(table, seat, chosen, step, now))
    return decision


def time_out(table: AnyTable, now: float) -> Decision:
    number = awaited(table)
    assert number is not None
    game = game_named(table.game)
    # Letting a short step such as paying run out is a way to take its default.
    missed = game.turn_length(table.state) >= 1
    table, events = _take(table, number, None, game.time_out(table.state), now)
    seat = replace(table.seats[number], missed_turns=table.seats[number].missed_turns + missed)
    if seat.missed_turns < MISSED_TURNS_UNTIL_AWAY or table.ending:
        return Decision(with_seat(table, number, seat), events)
    away = replace(seat, presence=Presence.AWAY, missed_turns=0)
    return Decision(with_seat(table, number, away), (*events, StandIn(number)))


def _take(
    table: AnyTable, number: SeatId, chosen: object, step: Step[OfGame, OfGame], now: float
) -> Decision:
    moved = Moved(number, chosen, table.state, step.state, step.draft)
    if step.draft:
        return Decision(replace(table, state=step.state), (moved,))
    moves = table.moves + 1
    table = with_seat(table, number, replace(table.seats[number], last_move=moves, hand_leaf=0))
    table = replace(table, state=step.state, moves=moves, touched=now, called=False, nudged=False)
    decision = Decision(table, (moved, *map(PageClosed, step.events)))
    return decision.then(end(table, Ending.FINISHED, now)) if awaited(table) is None else decision
