"""A rough chance of winning, which the hard player compares between buying and passing.

`counting` says how the constants were found.
"""

from collections.abc import Sequence
from math import exp, prod, sqrt

from msgspec import Struct

from tgbot.games.society.counting import Rival

# Rivals are expected to spend only the money that they have above this.
RIVAL_RESERVE = 22
# How quickly the luxuries to come draw out the rivals' spare money.
EAGERNESS = 2.7
# A rival is taken to end richer than estimated, by this many times the doubt.
CAUTION = 0.95
# The best bargains to come, against the mean of the going rate and the rate rivals can afford.
BARGAIN_PRICE = 0.67
# How far off the final lead in points may be: at the last luxury, and more with points to come.
LAST_POINTS_DOUBT = 2.9
FUTURE_POINTS_DOUBT = 1.75
# The plans tried: to end this many doubts above the poorest rival.
SAFETY_MARGINS = (-1, 0, 1, 2)


class Outlook(Struct, frozen=True):
    """Where a rival is heading. `share` is its part of the points that the rivals will buy."""

    final_money: float
    doubt: float
    points: int
    share: float


class Forecast:
    """The rest of the game once the current luxury is settled."""

    def __init__(self, rivals: Sequence[Rival], going_rate: float, points_to_come: float) -> None:
        spare = [max(0, rival.money - RIVAL_RESERVE) for rival in rivals]
        all_spare = sum(spare) + 1
        worth_to_come = going_rate * points_to_come
        spent = 1 - exp(-EAGERNESS * worth_to_come / all_spare)
        self._outlooks = [
            Outlook(
                final_money=rival.money - spent * money + CAUTION * rival.doubt,
                doubt=rival.doubt,
                points=rival.points,
                share=money / all_spare,
            )
            for rival, money in zip(rivals, spare, strict=True)
        ]
        self._points_to_come = points_to_come
        self._cost_to_come = BARGAIN_PRICE * sqrt(worth_to_come * all_spare) + 1
        self._points_doubt = LAST_POINTS_DOUBT + FUTURE_POINTS_DOUBT * sqrt(points_to_come)

    def chance(self, money: int, points: int) -> float:
        """The chance of a seat with this much now, if it spends as well as it can from here."""
        if not money:
            return 0
        poorest = min(self._outlooks, key=lambda outlook: outlook.final_money)
        most = min(money - 1, 2 * self._cost_to_come) if self._points_to_come else 0
        budgets = {
            max(0, min(most, money - poorest.final_money - margin * poorest.doubt))
            for margin in SAFETY_MARGINS
        }
        return max(self._chance_spending(budget, money, points) for budget in budgets)

    def _chance_spending(self, budget: float, money: int, points: int) -> float:
        """To win, some rival must end poorer, and all but that one must end with fewer points."""
        # Each further point costs more than the last, since the bargains are taken first.
        left_to_rivals = self._points_to_come * exp(-budget / self._cost_to_come)
        final_points = points + self._points_to_come - left_to_rivals
        poorer, behind = [], []
        for rival in self._outlooks:
            poorer.append(_likelihood(money - budget - rival.final_money, rival.doubt))
            lead = final_points - rival.points - rival.share * left_to_rivals
            behind.append(_likelihood(lead, self._points_doubt))
        survives = 1 - prod(1 - each for each in poorer)
        excused = sum(out / beaten for out, beaten in zip(poorer, behind, strict=True))
        return survives * prod(behind) * excused / sum(poorer)


def _likelihood(lead: float, doubt: float) -> float:
    """The chance that an estimated lead is real. Never 0, since it is divided by."""
    return 1 / (1 + exp(min(30, -lead / doubt)))
