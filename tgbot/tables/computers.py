"""What the computer players at a table choose to do."""

from collections.abc import Iterator
from random import Random

from tgbot.games import game_named
from tgbot.games.interface import Refusal
from tgbot.tables import play
from tgbot.tables.commands import ComputerMoves
from tgbot.tables.guides import scripted_moves
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import awaited, awaits_person


def think(table: AnyTable, chance: Random) -> ComputerMoves:
    return ComputerMoves(tuple(moves_of(table, chance)))


def moves_of(table: AnyTable, chance: Random) -> Iterator[object]:
    """A whole run: every move until a person must decide, or the game is over."""
    game = game_named(table.game)
    while (number := awaited(table)) is not None and not awaits_person(table):
        view, scripted = game.view(table.state, number), scripted_moves(table)
        move = scripted[0] if scripted else game.choose(view, table.seats[number].level, chance)
        decision = play.computer_moves(table, [move], table.touched)
        if isinstance(decision, Refusal):
            raise RuntimeError(f"a computer player of {game.name} chose no legal move")
        table = decision.table
        yield move
