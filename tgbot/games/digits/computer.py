"""Computer players for 1111-9999. The weaker two make the mistakes that learners make."""

from random import Random

from tgbot.games.digits.arithmetic import closest, digit_of, joined
from tgbot.games.digits.model import HAND_SIZE, Answer, Arrange, Cards, Move, View
from tgbot.games.interface import Level

# How often the easy player reads the centre from the other side of the table.
READS_BACKWARDS = 0.15


def choose(view: View, level: Level, chance: Random) -> Move:
    assert view.hand is not None
    if view.question:
        return Answer(view.question.play.difference)
    cards, target = view.hand.cards, view.hand.target
    wanted = [int(digit) for digit in str(target)]
    match level:
        case Level.EASY:
            thousands = wanted[-1] if chance.random() < READS_BACKWARDS else wanted[0]
            return Arrange(_matching(cards, [thousands], chance))
        case Level.MEDIUM:
            return Arrange(_matching(cards, wanted, chance))
        case Level.HARD:
            return Arrange(closest(cards, target))


def _matching(cards: Cards, wanted: list[int], chance: Random) -> int:
    """Take the nearest card for each wanted digit in turn, and the rest in any order.

    This misses that, once a digit is too high, the ones after it should be as low as possible.
    """
    left = chance.sample([digit_of(card) for card in cards], HAND_SIZE)
    placed = []
    for digit in wanted:
        gaps = [abs(each - digit) for each in left]
        placed.append(left.pop(gaps.index(min(gaps))))
    return joined(placed + left)
