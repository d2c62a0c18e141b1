"""Computer players for High Society."""

from operator import mul
from random import Random

from tgbot.games.interface import Level, Style, style_of
from tgbot.games.society import counting, network, sight
from tgbot.games.society.forecast import Forecast  # noqa: F401  (a released name)
from tgbot.games.society.model import LUXURY_POINTS, Bid, Cards, Hand, Move, Pass, Pay, View
from tgbot.games.society.payments import exact_amounts, without
from tgbot.games.society.weighing import (  # noqa: F401  (released with this module)
    CLOSING_PART,
    LARGE_LUXURY_BONUS,
    OPENING_PART,
    ORDINARY_POINTS,
    SMALLEST_GAIN,
    weigh,
)

# Easy and medium are chosen to feel like a beginner and a regular, and are not tuned.
EASY_RATES = (0.6, 3.4)
EASY_RESERVE = 12
MEDIUM_RESERVE = 28
# Medium budgets for winning this many times an even share of the points.
MEDIUM_AMBITION = 1.25
LARGEST_SIMPLE_RAISE = 3

_LARGEST_RAISE = {Style.BOLD: 5, Style.THRIFTY: 2, Style.SLY: LARGEST_SIMPLE_RAISE}
_LIKING_FOR_RAISES = {
    Style.BOLD: (1, 2, 2, 2),
    Style.THRIFTY: (2, 1, 1, 1),
    Style.SLY: (1, 1, 1, 1),
}

# Most sales are at or below this price, so these are the amounts worth being able to pay.
COMMON_PRICES_UP_TO = 20


def choose(view: View, level: Level, chance: Random) -> Move:
    assert view.hand is not None
    assert view.luxury is not None
    if view.paying:
        return Pay(_most_flexible(view.hand) if level is Level.HARD else view.hand.ways[0])
    money, points = sum(view.hand.cards), LUXURY_POINTS[view.luxury]
    match level:
        case Level.EASY:
            whim = chance.uniform(*EASY_RATES) * points
            return _raise_up_to(min(whim, money - EASY_RESERVE), view, chance)
        case Level.MEDIUM:
            on_offer = points + counting.points_to_come(view)
            wanted = max(points, MEDIUM_AMBITION * on_offer / len(view.players))
            return _raise_up_to((money - MEDIUM_RESERVE) * points / wanted, view, chance)
        case Level.HARD:
            return _as_trained(view, view.hand.cards, chance)


def _raise_up_to(limit: float, view: View, chance: Random) -> Move:
    assert view.turn is not None
    amount = min(int(limit), view.price + chance.randint(1, _LARGEST_RAISE[style_of(view.turn)]))
    return Bid(amount) if amount > view.price else Pass()


def _as_trained(view: View, cards: Cards, chance: Random) -> Move:
    """Whether to stay in is the network's choice alone. A style only sways the size of a raise."""
    assert view.turn is not None
    row = sight.sight_of(view, exact_amounts(cards))
    passing, *raises = network.odds(row)
    if chance.random() * (passing + sum(raises)) <= passing:
        return Pass()
    swayed = map(mul, raises, _LIKING_FOR_RAISES[style_of(view.turn)])
    return Bid(int(chance.choices(row[sight.RAISES : sight.HEAD], list(swayed))[0]))


def _most_flexible(hand: Hand) -> Cards:
    """Of the cheapest payments, the one that leaves the most prices payable exactly."""

    def flexibility(way: Cards) -> int:
        amounts = exact_amounts(without(hand.cards, way))
        return sum(amount <= COMMON_PRICES_UP_TO for amount in amounts)

    return max((way for way in hand.ways if sum(way) == sum(hand.ways[0])), key=flexibility)
