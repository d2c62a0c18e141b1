"""The hard player of the first release: the formula alone."""

from dataclasses import dataclass
from random import Random

from tgbot.games.interface import Level
from tgbot.games.society import computer
from tgbot.games.society.model import LUXURY_POINTS, Move, View
from tgbot.games.society.weighing import weigh


@dataclass(frozen=True)
class FormerHard:
    def __call__(self, view: View, chance: Random) -> Move:
        if view.paying:
            return computer.choose(view, Level.HARD, chance)
        return weigh(view, view.hand.cards, LUXURY_POINTS[view.luxury])

    def __str__(self) -> str:
        return "former hard"
