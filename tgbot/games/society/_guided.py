"""The guided game: four lots, in which a learner meets each kind of move once."""

from tgbot.games.interface import Guide
from tgbot.games.society.model import Bid, Limit, Move, Pass, Pay, State

_VASE, _WATCH, _VIOLIN, _ISLAND = 1, 2, 4, 15
_PASS = Pass(ahead=True)

GUIDE: Guide[State, Move] = Guide(
    players=3,
    opening=State(
        banker=0,
        equal_hands=False,
        lots=(_VASE, _ISLAND, _VIOLIN, _WATCH),
        hands=((15, 7, 4, 2, 1), (12, 8, 5, 4, 3), (14, 11, 7, 2, 1)),
        turn=0,
    ),
    script=(
        # The learner is outbid, bids again, and pays exactly.
        *((Bid(1),), (Bid(2),), (_PASS,), (Bid(3),), (_PASS,)),
        # The third seat buys the best lot, for too much.
        *((Bid(4), Bid(7)), (_PASS,), (Bid(25),), (_PASS,)),
        # A limit bids twice by itself.
        *((Limit(8), Limit(12)), (Bid(5),), (_PASS,), (_PASS,)),
        # With no small card left, the learner overpays.
        *((Bid(1), Bid(2), Bid(3)), (_PASS,), (_PASS,), (Pay((4,)),)),
    ),
)
