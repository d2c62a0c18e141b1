"""Computer players for 1111-9999."""

from random import Random

from tgbot.games.digits.arithmetic import closest
from tgbot.games.digits.model import Answer, Arrange, Move, View
from tgbot.games.interface import Level


def choose(view: View, level: Level, chance: Random) -> Move:
    assert view.hand is not None
    if view.question:
        return Answer(view.question.play.difference)
    return Arrange(closest(view.hand.cards, view.hand.target))
