"""Trying a player's decisions beside other moves, within a fixed amount of work."""

from collections.abc import Sequence
from random import Random
from statistics import fmean

from tgbot.games.society._guesses import guess
from tgbot.games.society._rivals import odds_of
from tgbot.games.society._what_if import Outcome, WhatIf
from tgbot.games.society.model import LUXURY_POINTS, Bid, Limit, Pass, State, View
from tgbot.games.society.payments import exact_amounts

Word = Bid | Pass | Limit

# A move that the hard player makes this often is not questioned.
_SOUND_ODDS = 0.1
_MOST_QUESTIONED = 24
# The limits that are tried instead, for a point.
_RATES = (1, 2, 3.5)
# Moves are counted, not seconds, so that a review is repeatable.
_MOVES_A_LOOK, _MOST_GUESSES = 3500, 200
_LOTS_SHORTLISTED, _LOTS_CONFIRMED = 6, 4
# Of two pieces of advice that are about as good, another limit is more use than a pass, unless it
# would hardly ever buy. And a risk that came true matters more than one that did not.
_FOR_A_USEFUL_LIMIT, _HARDLY_EVER, _FOR_COMING_TRUE = 1.1, 0.1, 1.5


class Decision:
    def __init__(self, view: View, seat: int, made: Word, paid: int, what_if: WhatIf) -> None:
        """`paid` is what the seat really paid for this lot."""
        assert view.hand is not None
        self.view, self.made, self.paid, self.cards = view, made, paid, view.hand.cards
        self._seat, self._what_if = seat, what_if
        self._guesses: dict[int, State] = {}
        self._outcomes: dict[tuple[Word, int], Outcome] = {}

    def is_sound(self) -> bool:
        if self.view.turn != self._seat or isinstance(self.made, Limit):
            return False
        return odds_of(self._guess(0), self.made) >= _SOUND_ODDS

    def alternatives(self) -> list[Word]:
        """One limit beats the price that the lot went for. After a bid, the seat goes on as the
        hard player would."""
        view, made = self.view, self.made
        assert view.luxury is not None
        amounts = [each for each in exact_amounts(self.cards) if each > view.price]
        if isinstance(made, Bid):
            amounts = [each for each in amounts if each < made.amount]
        wishes = (round(rate * LUXURY_POINTS[view.luxury]) for rate in _RATES)
        limits = {max((e for e in amounts if e <= wish), default=0) for wish in wishes} - {0}
        went_for = self._what_if.price_of(view.number)
        if not self.paid and max(limits, default=0) <= went_for:
            limits.update([each for each in amounts if each > went_for][:1])
        others: list[Word] = [] if isinstance(made, Pass) else [Pass(ahead=True)]
        if view.turn == self._seat and not isinstance(made, Limit):
            others += map(Bid, amounts[:1])
        else:
            limits = limits or set(amounts[:1])
        return [each for each in (*others, *map(Limit, sorted(limits))) if each != made]

    def outcome(self, move: Word, number: int) -> Outcome:
        if (move, number) not in self._outcomes:
            # A limit answers whatever comes, so it is tried against the bids that really came.
            as_it_was = isinstance(self.made, Limit)
            outcome = self._what_if.outcome(self._guess(number), move, number, as_it_was)
            self._outcomes[move, number] = outcome
        return self._outcomes[move, number]

    def _guess(self, number: int) -> State:
        if number not in self._guesses:
            chance = Random(f"{self.view.number}:{self.view.price}:{number}")
            self._guesses[number] = guess(self.view, self._seat, chance)
        return self._guesses[number]


class Trial:
    """One decision beside one other move, on the same guesses."""

    def __init__(self, decision: Decision, other: Word) -> None:
        self.decision, self.other = decision, other
        self.as_made: list[Outcome] = []
        self.otherwise: list[Outcome] = []

    def try_on(self, number: int) -> None:
        self.as_made.append(self.decision.outcome(self.decision.made, number))
        self.otherwise.append(self.decision.outcome(self.other, number))

    def gains(self) -> list[float]:
        return [b.chance - a.chance for a, b in zip(self.as_made, self.otherwise, strict=True)]

    def weight(self) -> float:
        weight, made = fmean(self.gains()), self.decision.made
        if isinstance(self.other, Limit):
            buys = fmean(each.paid > 0 for each in self.otherwise)
            weight *= _FOR_A_USEFUL_LIMIT if buys >= _HARDLY_EVER else 1 / _FOR_A_USEFUL_LIMIT
        has_come_true = not isinstance(made, Limit) or self.decision.paid >= usual_cost(
            self.as_made
        )
        return weight * (_FOR_COMING_TRUE if has_come_true else 1)


def usual_cost(outcomes: Sequence[Outcome]) -> int:
    """When the lot is bought; 0 if it never is."""
    return round(fmean([each.paid for each in outcomes if each.paid] or [0]))


def weightiest(decisions: Sequence[Decision], what_if: WhatIf) -> list[Trial]:
    """One for each of a few lots, in order. The last look is afresh, so luck picks none."""
    questioned = [each for each in decisions if not each.is_sound()]
    # Where there are too many, a lot's last word counts for more than those before it.
    last_words = {each.view.number: each for each in questioned}.values()
    questioned = list(dict.fromkeys([*last_words, *questioned]))[:_MOST_QUESTIONED]
    trials = [Trial(each, other) for each in questioned for other in each.alternatives()]
    first = _best_of_each_lot(_looked_at(trials, 0, what_if))[:_LOTS_SHORTLISTED]
    shortlist = [each for each in trials if any(each.decision is e.decision for e in first)]
    second = _best_of_each_lot(_looked_at(shortlist, 1, what_if))[:_LOTS_CONFIRMED]
    return _looked_at([Trial(each.decision, each.other) for each in second], 2, what_if)


def _looked_at(trials: Sequence[Trial], look: int, what_if: WhatIf) -> list[Trial]:
    enough = what_if.moves_tried + _MOVES_A_LOOK
    for number in range(_MOST_GUESSES):
        if number >= 2 and what_if.moves_tried >= enough:
            break
        for trial in trials:
            trial.try_on(look * _MOST_GUESSES + number)
    return sorted(trials, key=Trial.weight, reverse=True)


def _best_of_each_lot(best_first: Sequence[Trial]) -> list[Trial]:
    best: dict[int, Trial] = {}
    for trial in best_first:
        best.setdefault(trial.decision.view.number, trial)
    return list(best.values())
