"""Whom the learner meets: itself, simple rules, the formula, and what exploits it."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tools.training import simple_rules
from tools.training.simulator import FORMULA, NETWORK, RULE, LineUps

_HOUSE_RULE_PART = 0.1
_SIZES = (4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3, 5, 6, 7)
# Rules breed once each has played about so many games.
_GAMES_TO_BREED = 200


class Kind(Enum):
    """Of table."""

    ITSELF = auto()
    MIXED = auto()
    # One learner among copies: of any rule, of a careful one, of the formula, of an exploiter.
    ANY = auto()
    STEADY = auto()
    FORMER = auto()
    WORST = auto()
    # One exploiter among learners. What does harm differs from table to table.
    LONE = auto()
    LONE_OF_THREE = auto()
    LONE_IN_A_CROWD = auto()
    LONE_IN_A_SHORT_GAME = auto()


# Players, lots, and whether the hands are equal.
_TABLES_OF_EXPLOITERS = {
    Kind.WORST: [(4, 16, 0)],
    Kind.LONE: [(4, 16, 0)],
    Kind.LONE_OF_THREE: [(3, 16, 0)],
    Kind.LONE_IN_A_CROWD: [(5, 16, 0), (6, 16, 0), *[(7, 16, 0)] * 4],
    Kind.LONE_IN_A_SHORT_GAME: [(4, 8, 0), (4, 8, 0), (4, 8, 1)],
}
_LONE = [kind.value for kind in _TABLES_OF_EXPLOITERS if kind is not Kind.WORST]


class Exploiters:
    """Rules that breed by the harm that they do the learner in its own training games."""

    def __init__(self, count, chance):
        self.rules, self._past = simple_rules.drawn(count, chance), []
        self._harm, self._games, self._unbred = np.zeros(count), np.zeros(count), 0
        # Of the better quarter, when they last bred.
        self.harm = 0.0

    def note(self, picks, harms, chance):
        self._harm += np.bincount(picks, harms, len(self.rules))
        self._games += np.bincount(picks, minlength=len(self.rules))
        self._unbred += len(picks)
        if self._unbred >= _GAMES_TO_BREED * len(self.rules):
            self._breed(chance)

    def _breed(self, chance):
        """The worse half makes way for children, strangers, and those that did harm before."""
        quarter, harm = len(self.rules) // 4, self._harm / np.maximum(self._games, 1)
        order = np.argsort(-harm, kind="stable")
        kept, best = order[: 2 * quarter], self.rules[order[:quarter]]
        self._past += list(best[:4])
        self.rules = np.concatenate(
            (
                self.rules[kept],
                simple_rules.bred(best, quarter, chance),
                simple_rules.bred(simple_rules.drawn(quarter, chance), quarter // 2, chance),
                np.array(self._past)[chance.integers(len(self._past), size=quarter // 2)],
            )
        )
        fresh = np.zeros(2 * quarter)
        self._harm, self._games = (np.append(e[kept] / 2, fresh) for e in (self._harm, self._games))
        self.harm, self._unbred = harm[order[:quarter]].mean(), 0


class Draw(NamedTuple):
    """A round's games."""

    line_ups: LineUps
    kinds: np.ndarray
    # In each, the seat that is unlike the others.
    odd: np.ndarray
    # For each kind of exploiter: its games, and which of its rules sits in each.
    picks: dict[Kind, tuple[np.ndarray, np.ndarray]]

    def among_itself(self):
        """Which are whole games of four learners."""
        return (self.kinds == Kind.ITSELF.value) & (self.line_ups.tables == (4, 16, 0)).all(axis=1)


class League:
    def __init__(self, chance):
        counts = {Kind.WORST: 64, Kind.LONE: 24}
        self.exploiters = {
            kind: Exploiters(counts.get(kind, 16), chance) for kind in _TABLES_OF_EXPLOITERS
        }

    def draw(self, games, parts, chance, lapses=0.0):
        """`parts` has each kind's part of the games. In the part `lapses` of them, the learner
        bids recklessly for some lots."""
        weights = np.array(list(parts.values()))
        kinds = chance.choice([each.value for each in parts], games, p=weights / weights.sum())
        tables = np.column_stack(
            (
                chance.choice(_SIZES, games),
                np.where(chance.random(games) < _HOUSE_RULE_PART, 8, 16),
                chance.random(games) < _HOUSE_RULE_PART,
            )
        )
        rule = simple_rules.drawn(games, chance)
        is_steady, is_mixed = kinds == Kind.STEADY.value, kinds == Kind.MIXED.value
        rule[is_steady] = simple_rules.steady(is_steady.sum(), chance)
        # This tells the critic that it is no ordinary rule.
        rule[kinds == Kind.FORMER.value] = simple_rules.LEAST
        picked = {}
        for kind, found in self.exploiters.items():
            theirs = np.flatnonzero(kinds == kind.value)
            picks = chance.integers(len(found.rules), size=len(theirs))
            tables[theirs] = chance.choice(_TABLES_OF_EXPLOITERS[kind], len(theirs))
            rule[theirs], picked[kind] = found.rules[picks], (theirs, picks)
        rules = np.repeat(rule[:, None], 7, axis=1)
        mixed = simple_rules.drawn(7 * is_mixed.sum(), chance)
        rules[is_mixed] = mixed.reshape(-1, *rules.shape[1:])

        is_lone, odd = np.isin(kinds, _LONE), chance.integers(tables[:, 0])
        is_learner = (is_lone | (kinds == Kind.ITSELF.value))[:, None]
        is_learner = is_learner | (is_mixed[:, None] & (chance.random((games, 7)) < 0.5))
        others = np.where(kinds == Kind.FORMER.value, FORMULA, RULE)
        seated = np.where(is_learner, NETWORK, others[:, None])
        seated[np.arange(games), odd] = np.where(is_lone, RULE, NETWORK)

        lapsing = (chance.random(games) < lapses) & ~is_lone
        begins = chance.integers(tables[:, 1] - 1)
        ends = begins + chance.choice([1, 1, 1, 2, 4], games)
        rules[lapsing, odd[lapsing]] = simple_rules.reckless(lapsing.sum(), chance)
        lapses = np.column_stack((np.where(lapsing, odd, -1), begins, ends))
        return Draw(LineUps(tables, seated, rules, lapses), kinds, odd, picked)

    def note(self, draw, shares, chance):
        """Harm is in multiples of an even chance."""
        won = shares[np.arange(len(shares)), draw.odd] * draw.line_ups.tables[:, 0]
        for kind, (games, picks) in draw.picks.items():
            harms = -won[games] if kind is Kind.WORST else won[games]
            self.exploiters[kind].note(picks, harms, chance)
