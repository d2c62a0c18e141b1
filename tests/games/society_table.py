"""A High Society table with chosen hands."""

from msgspec.structs import replace

from tests.games.playing import after
from tgbot.games.society import Society
from tgbot.games.society.model import LUXURY_POINTS, Bid, Pass

GAME = Society()
RICH = (15, 12, 9, 5, 3, 0)


def table(*hands, banker=0, points=(5, 6, 7)):
    """`points` are the luxuries on offer, in order."""
    lots = tuple(LUXURY_POINTS.index(each) for each in points)
    return replace(GAME.start(len(hands), banker, 0), hands=hands, lots=lots)


def said(state, *calls):
    """Speak in turn: a number bids, "pass" passes."""
    return after(GAME, state, *(Pass() if call == "pass" else Bid(call) for call in calls))
