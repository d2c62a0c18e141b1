"""What the computer players at a table choose to do."""

from random import Random

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.tables import play
from tgbot.tables.commands import ComputerMoves
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import awaited, stamp_of


def think(table: AnyTable, chance: Random) -> ComputerMoves:
    """All that the awaited computer has to do on this page, such as a last bid and its payment."""
    game, number, page = GAMES[table.game], awaited(table), stamp_of(table).page
    assert number is not None
    moves: list[object] = []
    while awaited(table) == number and stamp_of(table).page == page:
        moves.append(game.choose(game.view(table.state, number), table.seats[number].level, chance))
        decision = play.computer_moves(table, moves[-1:], table.touched)
        if isinstance(decision, Refusal):
            raise RuntimeError(f"a computer player of {game.name} chose no legal move")
        table = decision.table
    return ComputerMoves(tuple(moves))
