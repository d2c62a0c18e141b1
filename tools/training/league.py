"""Whom the learner meets: itself, its earlier selves, simple rules, and its own exploiters."""

import numpy as np

from tools.training import simple_rules
from tools.training.exploits import share_among
from tools.training.simulator import RULE

_SIZES = (4, 4, 4, 4, 4, 4, 3, 3, 5, 6, 7)
_HOUSE_RULE_PART = 0.1
KINDS = {
    "itself": 0.25,
    "one exploiter": 0.2,
    "copies of a rule": 0.3,
    "a mixed table": 0.15,
    "copies of an earlier self": 0.1,
}
# The first stage meets too few tables that are all thrifty, and learns to end poorest at them.
SECOND_STAGE = {
    "itself": 0.15,
    "one exploiter": 0.17,
    "copies of a rule": 0.13,
    "copies of a troublesome rule": 0.4,
    "a mixed table": 0.08,
    "copies of an earlier self": 0.07,
}
THIRD_STAGE = SECOND_STAGE | {"one exploiter": 0.36, "copies of a troublesome rule": 0.5}


def troublesome(networks, chance):
    """Rules, each drawn the more often the worse the learner does against three of it."""
    plain = [simple_rules.plain(chance.uniform(1, 3.2), chance.uniform(10, 40)) for _ in range(40)]
    rules = np.array([*plain, *(simple_rules.drawn(chance) for _ in range(20))])
    seed = int(chance.integers(2**30))
    shares = np.array([share_among(rule, networks, 100, seed) for rule in rules])
    trouble = np.maximum(0.65 - shares, 0.05) ** 2
    return rules[chance.choice(len(rules), 500, p=trouble / trouble.sum())]


def tables(games, earlier, exploiters, kinds, chance, troubling=()):
    """Networks 1 to `earlier` are earlier selves. Gives what `simulator.play_many` takes."""
    shapes = np.column_stack(
        (
            chance.choice(_SIZES, games),
            np.where(chance.random(games) < _HOUSE_RULE_PART, 8, 16),
            chance.random(games) < _HOUSE_RULE_PART,
        )
    )
    seated, rules = np.zeros((games, 7), np.int64), np.zeros((games, 7, len(simple_rules.TRAITS)))
    pool = np.array([simple_rules.drawn(chance) for _ in range(games // 4)])
    weights = np.array(list(kinds.values()))
    for game, kind in enumerate(chance.choice(list(kinds), games, p=weights / weights.sum())):
        one = chance.integers(shapes[game, 0])
        rules[game] = pool[chance.integers(len(pool), size=7)]
        if kind == "one exploiter":
            seated[game, one] = RULE
            if exploiters:
                # The later ones were found against a learner more like this one.
                rules[game, one] = exploiters[int(len(exploiters) * chance.random() ** 0.4)]
        elif kind != "itself":
            seated[game] = RULE
            if kind == "copies of a rule":
                rules[game] = rules[game, 0]
            elif kind == "copies of a troublesome rule":
                rules[game] = troubling[chance.integers(len(troubling))]
            elif kind == "a mixed table":
                seated[game] = np.where(
                    chance.random(7) < 0.5, RULE, chance.integers(earlier + 1, size=7)
                )
            else:
                seated[game] = chance.integers(earlier + 1)
            seated[game, one] = 0
    return shapes, seated, rules
