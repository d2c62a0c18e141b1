"""Seeded random play, and the tables that every game is tested at."""

from itertools import combinations, product
from random import Random
from typing import NamedTuple

import pytest
from msgspec import inspect

from tests.extending.heaps import Heaps
from tgbot.games import GAMES, LESSON
from tgbot.games.interface import AnyGame, Step


class Setup(NamedTuple):
    game: AnyGame
    players: int
    rules: tuple[str, ...]

    def __str__(self):
        return "-".join([self.game.name, str(self.players), *self.rules])

    def start(self, seed):
        return self.game.start(self.players, seed % self.players, seed, self.rules)


SETUPS = [
    Setup(game, players, rules)
    for game in (*GAMES.values(), LESSON, Heaps())
    for players in game.players
    for count in range(len(game.house_rules) + 1)
    for rules in combinations(game.house_rules, count)
]
MOST_TURNS = 2000
ODD_NUMBERS = (-1, 0, 1, 2, 3, 4, 9, 10, 40, 200, 1111, 9999, 10_000, 10**30)
MOST_OF_A_KIND = 200


def odd_values(kind):
    match kind:
        case inspect.IntType():
            return ODD_NUMBERS
        case inspect.BoolType():
            return False, True
        case inspect.StrType():
            return "", "x", "<b>"
        case inspect.EnumType():
            return tuple(kind.cls)
        case inspect.LiteralType():
            return kind.values
        case inspect.NoneType():
            return (None,)
        case inspect.UnionType():
            return [value for each in kind.types for value in odd_values(each)]
        case inspect.VarTupleType():
            items = odd_values(kind.item_type)
            return [(), *((item,) for item in items), tuple(items[-2:]), tuple(items[3:1:-1])]
        case inspect.TupleType():
            return _combinations(kind.item_types)
        case inspect.StructType():
            return [kind.cls(*each) for each in _combinations(f.type for f in kind.fields)]
    raise NotImplementedError(f"give odd_values some of the type {kind}")


def _combinations(kinds):
    every = list(product(*map(odd_values, kinds)))
    return Random(0).sample(every, min(len(every), MOST_OF_A_KIND))


def odd_moves(game):
    """Every kind of move, with values that are mostly wrong."""
    return [move for kind in game.move_types for move in odd_values(inspect.type_info(kind))]


def every_setup(name=None):
    chosen = [setup for setup in SETUPS if name in (None, setup.game.name)]
    return pytest.mark.parametrize("setup", chosen, ids=str)


class Turn(NamedTuple):
    """A move of None is a time-out."""

    before: object
    seat: int
    move: object
    step: Step


def make(game, state, move):
    """The awaited seat's move, which must be accepted."""
    step = game.time_out(state) if move is None else game.apply(state, game.awaited(state), move)
    assert isinstance(step, Step), (move, step)
    return step


def after(game, state, *moves):
    for move in moves:
        state = make(game, state, move).state
    return state


def random_move(game, state, chance):
    """Mostly one of the first few moves, since uniform bids would ruin everyone at once."""
    moves = game.legal_moves(state, game.awaited(state))
    if chance.random() < 0.05:
        return None
    return chance.choice(moves if chance.random() < 0.03 else moves[:3])


def play(setup, seed, pick=random_move):
    """A whole game, turn by turn."""
    game, state, chance = setup.game, setup.start(seed), Random(seed)
    turns = []
    while (seat := game.awaited(state)) is not None:
        assert len(turns) < MOST_TURNS, "the game does not end"
        move = pick(game, state, chance)
        turns.append(Turn(state, seat, move, make(game, state, move)))
        state = turns[-1].step.state
    return turns


def states(turns):
    return [turns[0].before, *(turn.step.state for turn in turns)]
