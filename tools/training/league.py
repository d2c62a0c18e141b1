"""Whom the learner meets: itself, its earlier selves, simple rules, and its own exploiters."""

import numpy as np

from tools.training import simple_rules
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


def tables(games, earlier, exploiters, kinds, chance):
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
            elif kind == "a mixed table":
                seated[game] = np.where(
                    chance.random(7) < 0.5, RULE, chance.integers(earlier + 1, size=7)
                )
            else:
                seated[game] = chance.integers(earlier + 1)
            seated[game, one] = 0
    return shapes, seated, rules
