"""Computer players for High Society."""

from random import Random

from tgbot.games.interface import Level
from tgbot.games.society.model import LUXURY_POINTS, Bid, Move, Pass, Pay, View


def choose(view: View, level: Level, chance: Random) -> Move:
    assert view.hand is not None
    assert view.luxury is not None
    if view.paying:
        return Pay(view.hand.ways[0])
    cap = min(2 * LUXURY_POINTS[view.luxury], sum(view.hand.cards) - 20)
    return Bid(min(cap, view.price + chance.randint(1, 3))) if view.price < cap else Pass()
