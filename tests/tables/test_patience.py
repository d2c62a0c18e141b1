"""A group's board waits a moment before it asks someone who is likely to be giving a limit."""

from msgspec.structs import replace

from tests.screens.tables import NAMES, begun, lobby_of
from tgbot.games import GAMES
from tgbot.games.society.model import Bid, Limit, Pass
from tgbot.tables import commands
from tgbot.tables.commands import Actor, Role
from tgbot.tables.decide import decide
from tgbot.tables.homes import InGroup
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.schedule import mover_about_to_move
from tgbot.tables.venues import Shown, shared_messages


def after(table, *moves):
    for move in moves:
        mover = Actor(Role.MEMBER, table.seats[table.state.turn].user)
        table = decide(table, mover, commands.Move(move), 0).table
    return table


def waits(table, board_shows):
    (board,) = shared_messages(InGroup(ChatPlace(-1)))
    board = replace(board, shown=Shown(-1, 1, stamp=stamp_of(board_shows)))
    return mover_about_to_move(TableRecord(table, (board,)), board)


def test_only_for_their_first_word_on_a_lot_whose_buttons_are_shown():
    table = begun(lobby_of("society", NAMES, 3))
    table = replace(table, seats=tuple(replace(s, user=n) for n, s in enumerate(table.seats, 1)))
    lot = replace(table, state=replace(table.state, ordered=(0, 1, 2)))
    second_seat = after(lot, Bid(1))
    assert waits(second_seat, board_shows=lot)
    assert not waits(after(table, Bid(1)), board_shows=table)
    assert not waits(after(second_seat, Bid(2), Bid(3)), board_shows=lot)

    next_lot = after(table, Pass(), Pass(), Pass())
    assert not waits(replace(next_lot, state=replace(next_lot.state, ordered=(0, 1, 2))), table)


def test_a_limit_is_remembered_for_one_lot():
    table = begun(lobby_of("society", NAMES, 3))
    table = replace(table, seats=tuple(replace(s, user=n) for n, s in enumerate(table.seats, 1)))
    giver, seen = table.state.turn, []
    table = after(table, Limit(1))
    for _ in range(2):
        sold = len(table.state.sales)
        while len(table.state.sales) == sold:
            table = after(table, _payment(table) if table.state.paying else Pass())
        seen.append(table.state.ordered)
    assert seen == [(giver,), ()]


def _payment(table):
    return GAMES["society"].legal_moves(table.state, table.state.turn)[0]
