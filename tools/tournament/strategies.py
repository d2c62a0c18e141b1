"""Who can take a seat in the tournament."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

import numpy as np

from tgbot.games import GAMES
from tgbot.games.interface import Level
from tgbot.games.society.model import LUXURY_POINTS, Bid, Move, Pass, PaySuggested, View
from tgbot.games.society.payments import exact_amounts
from tgbot.games.society.sight import sight_of
from tools.training.simple_rules import bid_by
from tools.training.simulator import MOST_MONEY

Strategy = Callable[[Any, Random], Any]


@dataclass(frozen=True)
class Computer:
    game: str
    level: Level

    def __call__(self, view: Any, chance: Random) -> Any:
        return GAMES[self.game].choose(view, self.level, chance)

    def __str__(self) -> str:
        return self.level.value


@dataclass(frozen=True)
class Baseline:
    """Raises by 1 to 3, up to `rate` times the points, and never bids the last `kept` money."""

    rate: int
    kept: int

    def __call__(self, view: View, chance: Random) -> Move:
        assert view.hand is not None
        assert view.luxury is not None
        if view.paying:
            return PaySuggested()
        cap = min(self.rate * LUXURY_POINTS[view.luxury], sum(view.hand.cards) - self.kept)
        return Bid(min(cap, view.price + chance.randint(1, 3))) if view.price < cap else Pass()

    def __str__(self) -> str:
        return f"baseline r={self.rate} k={self.kept}"


BASELINES = tuple(Baseline(rate, kept) for rate, kept in product((1, 2, 3), (0, 20, 35)))


@dataclass(frozen=True)
class SimpleRule:
    """One of the family that the search for exploits covers."""

    traits: tuple[float, ...]
    name: str

    def __call__(self, view: View, chance: Random) -> Move:
        if view.paying:
            return PaySuggested()
        row, payable = np.array(sight_of(view, ())), np.zeros(MOST_MONEY + 1, np.bool_)
        payable[exact_amounts(view.hand.cards)] = True
        amount = bid_by(np.array(self.traits), row, payable, chance.random(), chance.random())
        return Bid(amount) if amount else Pass()

    def __str__(self) -> str:
        return self.name
