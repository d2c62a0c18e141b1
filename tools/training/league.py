"""Whom the learner meets: itself, its earlier selves, simple rules, and what exploits it."""

import numpy as np

from tools.training import simple_rules
from tools.training.simulator import FORMULA, RULE, LineUps

_SIZES = (4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3, 5, 6, 7)
_HOUSE_RULE_PART = 0.1
# Of the games against copies of an exploiter, this part is at the usual table.
_USUAL_PART = 0.9
_LONE, _TOGETHER = "one exploiter", "copies of an exploiter"
_STEADY, _FORMULA, _ANY = "copies of a steady rule", "copies of the formula", "copies of a rule"
_ITSELF, _MIXED, _EARLIER = "itself", "a mixed table", "copies of an earlier self"
# The part of the games that each kind of table has.
AT_FIRST = {
    _ITSELF: 0.05,
    _LONE: 0.1,
    _ANY: 0.1,
    _STEADY: 0.3,
    _TOGETHER: 0.35,
    _MIXED: 0.06,
    _EARLIER: 0.04,
}
LATER = {
    _ITSELF: 0.08,
    _LONE: 0.27,
    _TOGETHER: 0.28,
    _STEADY: 0.24,
    _FORMULA: 0.06,
    _MIXED: 0.03,
    _ANY: 0.04,
}
AT_LAST = LATER | {_LONE: 0.34, _TOGETHER: 0.2, _STEADY: 0.22, _FORMULA: 0.09}
FOR_THE_JUDGE = {_ITSELF: 0.4, _MIXED: 0.2, _ANY: 0.15, _STEADY: 0.25}


class Exploiters:
    """Rules that breed by the harm that they do the learner in its own training games."""

    def __init__(self, count, chance):
        self.rules, self._past = simple_rules.drawn(count, chance), []
        self._harm, self._games = np.zeros(count), np.zeros(count)

    def note(self, picks, harms):
        self._harm += np.bincount(picks, harms, len(self.rules))
        self._games += np.bincount(picks, minlength=len(self.rules))

    def breed(self, chance):
        """The worse half makes way for children, strangers, and those that did harm before.

        Gives the harm of the better quarter.
        """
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
        return harm[order[:quarter]].mean()


class League:
    def __init__(self, chance):
        self.earlier = []
        self.exploiters = {_LONE: Exploiters(24, chance), _TOGETHER: Exploiters(64, chance)}

    def networks(self, learner):
        return np.array([learner, *self.earlier])

    def line_ups(self, games, kinds, chance, lapses=0.0):
        """In the part `lapses` of the games, the learner bids recklessly for some lots."""
        weights = np.array(list(kinds.values()))
        kind = self._kind = chance.choice(list(kinds), games, p=weights / weights.sum())
        tables = np.column_stack(
            (
                chance.choice(_SIZES, games),
                np.where(chance.random(games) < _HOUSE_RULE_PART, 8, 16),
                chance.random(games) < _HOUSE_RULE_PART,
            )
        )
        tables[(kind == _TOGETHER) & (chance.random(games) < _USUAL_PART)] = (4, 16, 0)
        every, odd = np.arange(games), chance.integers(tables[:, 0])
        rules = simple_rules.drawn(7 * games, chance).reshape(games, 7, -1)
        is_steady = kind == _STEADY
        rules[is_steady, 0] = simple_rules.steady(is_steady.sum(), chance)
        # This tells the critic that it is no ordinary rule.
        rules[kind == _FORMULA, 0] = simple_rules.LEAST
        self._odd, self._picks = odd, {}
        for name, found in self.exploiters.items():
            self._picks[name] = chance.integers(len(found.rules), size=(kind == name).sum())
            rules[kind == name, 0] = found.rules[self._picks[name]]
        is_mixed = kind == _MIXED
        rules[~is_mixed] = rules[~is_mixed, :1]
        selves = chance.integers(len(self.earlier) + 1, size=(games, 7))
        seated = np.select(
            [
                np.isin(kind, (_ITSELF, _LONE))[:, None],
                (kind == _EARLIER)[:, None],
                is_mixed[:, None] & (chance.random((games, 7)) < 0.5),
                (kind == _FORMULA)[:, None],
            ],
            [0, selves[:, :1], selves, FORMULA],
            RULE,
        )
        seated[every, odd] = np.where(kind == _LONE, RULE, 0)

        lapsing = (chance.random(games) < lapses) & (kind != _LONE)
        begins = chance.integers(tables[:, 1] - 1)
        ends = begins + chance.choice([1, 1, 1, 2, 4], games)
        rules[lapsing, odd[lapsing]] = simple_rules.reckless(lapsing.sum(), chance)
        lapses = np.column_stack((np.where(lapsing, odd, -1), begins, ends))
        return LineUps(tables, seated, rules, lapses)

    def note(self, line_ups, shares):
        """How the last line-ups have done, as if each were a table of four."""
        won = shares[np.arange(len(shares)), self._odd] * line_ups.tables[:, 0] / 4
        for name, found in self.exploiters.items():
            found.note(self._picks[name], (won if name == _LONE else 1 - won)[self._kind == name])
