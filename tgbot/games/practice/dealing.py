"""Deals that suit a learner."""

from random import Random

from tgbot.games.digits.arithmetic import closest, joined, number_of
from tgbot.games.digits.mistakes import Mistake, answers_with
from tgbot.games.digits.model import DECK, HAND_SIZE, Cards
from tgbot.games.lessons import Plan

_TRIES = 150
# No card is a zero, and yet borrowing across one has to be learnt.
_CHANCE_OF_A_ZERO = 0.2


def deal(seed: int, number: int, plan: Plan) -> tuple[Cards, int]:
    """The cards and the target. Every second deal leaves room for a mistake that was made."""
    chance = Random(f"{seed}:{number}")
    wanted = Mistake(plan.weak[number // 2 % len(plan.weak)]) if plan.weak and number % 2 else None
    for _ in range(_TRIES):
        cards, target = _drawn(chance, plan)
        best = closest(cards, target)
        if best != target and (wanted is None or answers_with(wanted, best, target)):
            break
    return cards, target


def _drawn(chance: Random, plan: Plan) -> tuple[Cards, int]:
    size = plan.cards if plan.kind == "practice" else HAND_SIZE
    drawn = chance.sample(DECK, 2 * size)
    first, *rest = map(int, str(number_of(drawn[size:])))
    if plan.kind == "practice" and size > 2:
        rest = [0 if chance.random() < _CHANCE_OF_A_ZERO else digit for digit in rest]
    return tuple(drawn[:size]), joined([first, *rest])
