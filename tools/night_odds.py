"""How often the strongest of eighteen wins a night, under the real seating and scoring.

A share of games won does not say how the other games end, so there are several models of that.
"""

import argparse
from collections.abc import Callable
from functools import cache
from math import sqrt
from random import Random
from statistics import NormalDist

from tests.support.nights import night_of, placed, played_out
from tgbot.tables.competitions.nights.model import Heat, HeatResult
from tgbot.tables.competitions.nights.scoring import podium

PEOPLE, WINS_AT_A_TABLE_OF_FOUR = 18, 0.45
_NORMAL = NormalDist()


def strength_for(wins: float) -> float:
    """The weight that wins so often beside three of weight 1."""
    return 3 * wins / (1 - wins)


@cache
def _lead_for(wins: float) -> float:
    """The lead, in standard deviations, that wins so often against three."""
    quantiles = [_NORMAL.inv_cdf((at + 0.5) / 2000) for at in range(2000)]

    def miss(lead: float) -> float:
        return abs(sum(_NORMAL.cdf(each + lead) ** 3 for each in quantiles) / 2000 - wins)

    return min((step / 200 for step in range(600)), key=miss)


# Each draws a performance for the strong player, or with None for an ordinary one. Lower is better.
MODELS: dict[str, Callable[[Random, float | None], float]] = {
    # Plackett-Luce: each place in turn is drawn by weight.
    "luce": lambda chance, wins: chance.expovariate(strength_for(wins) if wins else 1),
    # Thurstone: scores are normal, and the strong player's are higher.
    "normal": lambda chance, wins: chance.gauss(-_lead_for(wins) if wins else 0),
    # The strong player wins some games outright, and is ordinary in the rest.
    "flashes": lambda chance, wins: (
        -1 if wins and chance.random() < (wins - 0.25) / 0.75 else chance.random()
    ),
}


def share_of_nights_won(model: str, wins: float, nights: int) -> float:
    chance, draw, won = Random(1), MODELS[model], 0
    for number in range(nights):
        # Who joined first breaks the last tie, so the strong player takes each place in turn.
        strong = 1 + number % PEOPLE

        def result_at(heat: Heat, strong: int = strong) -> HeatResult:
            drawn = [draw(chance, wins if user == strong else None) for user in heat.players]
            return placed(*(sorted(drawn).index(each) + 1 for each in drawn))

        won += podium(played_out(night_of(PEOPLE, seed=number), result_at))[0].user == strong
    return won / nights


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.night_odds", description=__doc__)
    parser.add_argument("--nights", type=int, default=20_000, help="default: %(default)s")
    nights = parser.parse_args().nights
    print("| model | nights won | times chance |\n|---|---|---|")
    for model in MODELS:
        share = share_of_nights_won(model, WINS_AT_A_TABLE_OF_FOUR, nights)
        margin = 1.96 * sqrt(share * (1 - share) / nights)
        print(f"| {model} | {share:.1%} ± {margin:.1%} | {share * PEOPLE:.2f} |")


if __name__ == "__main__":
    main()
