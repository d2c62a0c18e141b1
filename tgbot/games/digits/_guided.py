"""The guided game: two rounds against a rival whose poor cards reach the limit."""

from tgbot.games.digits.model import Arrange, Draft, Move, State, Tally
from tgbot.games.interface import Guide

GUIDE: Guide[State, Move] = Guide(
    players=2,
    opening=State(
        # It deals the learner a 10 in the second round, and a number within 2 of the target.
        seed=2246,
        dealer=1,
        finish_round=False,
        work_it_out=False,
        tallies=(Tally(),) * 2,
        reviews=(None,) * 2,
        round=1,
        centre=(4, 2, 3, 9),
        hands=((5, 8, 7, 2), (3, 2, 4, 2)),
        drafts=(Draft(),) * 2,
        turn=0,
    ),
    script=((), (Arrange(4322),), (), (Arrange(6632),)),
)
