"""A wide family of simple rules, each a row of numbers."""

import numpy as np
from numba import njit

from tgbot.games.society import sight as s

# Each trait's least and greatest value.
TRAITS = {
    "for a point": (0.3, 6),
    "for any lot": (-6, 8),
    "more for each point over 5": (-0.3, 0.3),
    "more by the last lot": (-0.8, 2),
    "kept at first": (0, 70),
    "kept at last": (0, 55),
    "share of the poorest rival's money kept": (-1, 1.3),
    "skips lots up to": (-4, 7),
    "skips lots over": (4, 20),
    "sits out this part of the game": (-0.8, 0.8),
    "stops at points": (12, 90),
    "raises by up to": (0, 8),
    "opens at this part of its cap": (-1, 1),
    "follows the going rate by": (-1, 1),
}
LEAST, MOST = (np.array(bounds, float) for bounds in zip(*TRAITS.values(), strict=True))


def plain(rate: float, kept: float) -> np.ndarray:
    """Raises by 1 to 3, up to `rate` times the points, and never bids the last `kept` money."""
    return np.array([rate, 0, 0, 0, kept, kept, 0, 0, 20, 0, 90, 3, 0, 0], float)


def drawn(chance: np.random.Generator) -> np.ndarray:
    """A plain rule, with some of its traits changed at random."""
    rule = plain(chance.uniform(0.7, 4), chance.uniform(-5, 45))
    odd = chance.random(len(TRAITS)) < chance.choice([0, 0.15, 0.5])
    return np.where(odd, chance.uniform(LEAST, MOST), rule)


def described(rule: np.ndarray) -> str:
    return "; ".join(f"{name}: {value:.2f}" for name, value in zip(TRAITS, rule, strict=True))


@njit(cache=True)
def bid_by(rule: np.ndarray, row: np.ndarray, luck: float) -> int:
    """0 is a pass. `luck` is between 0 and 1."""
    own = s.HEAD + int(row[s.SEAT]) * s.BLOCK
    points, price = row[s.POINTS], row[s.PRICE]
    stage = 1 - row[s.LOTS_LEFT] / (row[s.LOT_COUNT] - 1)
    if not rule[7] < points <= rule[8] or stage < rule[9] or row[own + s.OWNED] >= rule[10]:
        return 0
    poorest = 200.0
    for seat in range(int(row[s.PLAYERS])):
        if seat != row[s.SEAT]:
            poorest = min(poorest, row[s.HEAD + seat * s.BLOCK + s.MONEY])
    rate = rule[0] + (max(0, rule[13]) * (row[s.GOING] - rule[0]) if row[s.GOING] else 0)
    worth = rule[1] + points * rate * (1 + rule[2] * (points - 5)) * (1 + rule[3] * stage)
    kept = max(0, rule[4] + (rule[5] - rule[4]) * stage, rule[6] * poorest)
    cap = int(min(worth, row[own + s.MONEY] - kept))
    step = 1 + int(luck * max(1, int(rule[11])))
    return min(cap, max(int(price) + step, int(rule[12] * cap))) if cap > price else 0
