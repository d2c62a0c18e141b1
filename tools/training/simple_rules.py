"""A wide family of simple rules, each a row of numbers."""

import numpy as np
from numba import njit

from tgbot.games.society import computer
from tgbot.games.society import sight as s

# Each trait's least and greatest value, and its value in a plain rule. Most do nothing below 0.
TRAITS = {
    "for a point": (0.3, 6, 2),
    "for any lot": (-6, 8, 0),
    "more for each point over 5": (-0.3, 0.3, 0),
    "more by the last lot": (-0.8, 2, 0),
    "kept at first": (0, 70, 0),
    "kept at last": (0, 55, 0),
    "share of the poorest rival's money kept": (-1, 1.3, 0),
    "share of the average rival's money kept": (-1, 1.1, 0),
    "skips lots up to": (-4, 7, 0),
    "skips lots over": (4, 20, 20),
    "sits out this part of the game": (-0.8, 0.8, 0),
    "stops at points": (12, 90, 90),
    "spends at most": (15, 160, 160),
    "raises by up to": (0, 8, 3),
    "raises only what it pays exactly": (-1, 1, -1),
    "opens at this part of its cap": (-1, 1, 0),
    "follows the going rate by": (-1, 1, 0),
    "budgets by this much": (-1, 1.5, 0),
    "budgets for this many even shares": (0.6, 3, computer.MEDIUM_AMBITION),
    "wavers by": (-1, 0.8, 0),
}
LEAST, MOST, _PLAIN = (np.array(each, float) for each in zip(*TRAITS.values(), strict=True))
(
    _RATE, _BASE, _SLOPE, _LATER, _KEPT_FIRST, _KEPT_LAST, _OF_POOREST, _OF_AVERAGE, _SMALLEST,
    _LARGEST, _SITS_OUT, _ENOUGH, _SPENDS, _STEP, _IS_EXACT, _OPENS, _FOLLOWS, _BUDGETS, _AMBITION,
    _WAVERS,
) = range(len(TRAITS))  # fmt: skip


def plain(rate, kept) -> np.ndarray:
    """Raises by 1 to 3, up to `rate` times the points, and never bids the last `kept` money."""
    rules = np.tile(_PLAIN, (*np.shape(rate), 1))
    rules[..., _RATE], rules[..., _KEPT_FIRST], rules[..., _KEPT_LAST] = rate, kept, kept
    return rules


def drawn(count: int, chance: np.random.Generator) -> np.ndarray:
    """Plain rules, some of which budget, and some with traits changed at random."""
    rules = plain(0.7 + 3.3 * chance.random(count) ** 1.3, chance.uniform(-5, 45, count))
    rules[:, _BUDGETS] = chance.random(count) < 0.25
    rules[:, _IS_EXACT] = chance.choice([-1, -1, 1], count)
    rules[:, _STEP] = chance.choice([1, 2, 3, 3, 3, 5], count)
    odd = chance.random(rules.shape) < chance.choice([0, 0, 0.1, 0.4], (count, 1))
    return np.where(odd, chance.uniform(LEAST, MOST, rules.shape), rules)


def steady(count: int, chance: np.random.Generator) -> np.ndarray:
    """As careful people play: to a modest rate or a budget, with a fair sum kept back."""
    rules = plain(chance.uniform(1.4, 2.8, count), chance.uniform(15, 40, count))
    rules[:, _BUDGETS] = chance.random(count) < 0.5
    rules[:, _AMBITION] = chance.uniform(1, 1.6, count)
    rules[:, _IS_EXACT] = chance.choice([-1, -1, -1, 1], count)
    rules[:, _STEP] = chance.choice([1, 2, 3, 3, 3, 5], count)
    return rules


def bred(parents: np.ndarray, count: int, chance: np.random.Generator) -> np.ndarray:
    """Each takes after one parent mostly and another a little, with a few traits shifted."""
    shape = (count, len(TRAITS))
    one, other = parents[chance.integers(len(parents), size=(2, count))]
    spread = (0.4 * parents.std(axis=0) + 0.12 * (MOST - LEAST)) * (chance.random(shape) < 0.25)
    return np.clip(
        chance.normal(np.where(chance.random(shape) < 0.85, one, other), spread), LEAST, MOST
    )


def known() -> np.ndarray:
    """Kinds that have troubled a hard player: plain, with exact least raises, and by a budget."""
    rates, kept = np.meshgrid([1.4, 1.8, 2.2], [20, 28, 36])
    steady, exact, budgeting = (plain(rates.ravel(), kept.ravel()) for _ in range(3))
    exact[:, _IS_EXACT], exact[:, _STEP] = 1, 1
    budgeting[:, _BUDGETS], budgeting[:, _AMBITION] = 1, rates.ravel() - 0.5
    return np.concatenate((steady, exact, budgeting))


def reckless(count: int, chance: np.random.Generator) -> np.ndarray:
    """From passing everything to staking everything."""
    rules = plain(14 * chance.random(count) ** 2, 0)
    rules[:, _OPENS] = chance.choice([0, 1], count)
    return rules


def described(rule: np.ndarray) -> str:
    traits = zip(TRAITS, rule, _PLAIN, strict=True)
    return "; ".join(f"{name}: {value:.2f}" for name, value, usual in traits if value != usual)


@njit(cache=True)
def bid_by(rule: np.ndarray, row: np.ndarray, payable: np.ndarray, luck: float, whim: float) -> int:
    """0 is a pass. `payable` says which amounts the hand pays exactly. The last two are 0 to 1."""
    own = s.HEAD + int(row[s.SEAT]) * s.BLOCK
    points, price, money = row[s.POINTS], int(row[s.PRICE]), row[own + s.MONEY]
    stage = 1 - row[s.LOTS_LEFT] / (row[s.LOT_COUNT] - 1)
    is_wanted = rule[_SMALLEST] < points <= rule[_LARGEST] and stage >= rule[_SITS_OUT]
    if not is_wanted or row[own + s.OWNED] >= rule[_ENOUGH]:
        return 0
    poorest, average = 200.0, 0.0
    for seat in range(int(row[s.PLAYERS])):
        if seat != row[s.SEAT]:
            theirs = row[s.HEAD + seat * s.BLOCK + s.MONEY]
            poorest, average = min(poorest, theirs), average + theirs / (row[s.PLAYERS] - 1)
    kept = rule[_KEPT_FIRST] + (rule[_KEPT_LAST] - rule[_KEPT_FIRST]) * stage
    kept = max(0, kept, rule[_OF_POOREST] * poorest, rule[_OF_AVERAGE] * average)
    spare = min(money - kept, rule[_SPENDS] - row[own + s._SPENT])

    rate = rule[_RATE]
    if row[s.GOING]:
        rate += max(0, rule[_FOLLOWS]) * (row[s.GOING] - rate)
    wanted = max(points, rule[_AMBITION] * (points + row[s.TO_COME]) / row[s.PLAYERS])
    rate += min(1, max(0, rule[_BUDGETS])) * (spare / wanted - rate)
    rate *= (1 + rule[_SLOPE] * (points - 5)) * (1 + rule[_LATER] * stage)
    rate *= 1 + max(0, rule[_WAVERS]) * (2 * whim - 1)
    cap = int(min(rule[_BASE] + points * rate, spare))
    if cap <= price:
        return 0
    step = 1 + int(luck * max(1, int(rule[_STEP])))
    bid = min(cap, max(price + step, int(rule[_OPENS] * cap)))
    if rule[_IS_EXACT] <= 0:
        return bid
    for amount in range(bid, cap + 1):
        if payable[amount]:
            return amount
    for amount in range(bid - 1, price, -1):
        if payable[amount]:
            return amount
    return 0
