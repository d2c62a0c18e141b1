"""A 1111-9999 table with chosen cards."""

from msgspec.structs import replace

from tgbot.games.digits import Digits
from tgbot.games.digits.model import Tally

GAME = Digits()


def table(*rules, players=2, scores=None):
    """The worked example. The last seat deals, so seat 0 moves first, reading 4239."""
    state = GAME.start(players, players - 1, 0, rules)
    hands = ((5, 8, 7, 2), *[(3, 8, 6, 10)] * (players - 1))
    tallies = tuple(Tally((score,)) for score in scores) if scores else state.tallies
    return replace(state, centre=(4, 2, 3, 9), hands=hands, tallies=tallies)


def scores(state):
    return [tally.score for tally in state.tallies]
