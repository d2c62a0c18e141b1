"""Which of a player's decisions mattered most, judged on what they could see then."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from statistics import fmean, stdev

from msgspec import Struct

from tgbot.games.reviews import Turn
from tgbot.games.society import views
from tgbot.games.society._rivals import odds_of
from tgbot.games.society._what_if import Outcome, WhatIf, guess
from tgbot.games.society.model import (
    LUXURY_POINTS,
    Bid,
    Cards,
    Limit,
    Pass,
    Sale,
    State,
    View,
    Withdraw,
)
from tgbot.games.society.payments import exact_amounts, next_bid

MOST_SHOWN = 3
# A move that the hard player makes this often is not questioned.
_SOUND_ODDS = 0.1
_MOST_QUESTIONED = 24
# Each look spends so many moves in all, and then keeps so many trials. The last look is on fresh
# guesses, so luck picks nothing. Moves are counted, not seconds, so that a review is repeatable.
_LOOKS = ((4000, 10), (2500, 4), (4000, MOST_SHOWN))
_MOST_GUESSES = 200
# A gain is told if it is this many standard errors, and this large: the judge errs too.
_SMALLEST_GAIN, _CERTAINTY = 0.03, 2.6
# A poor hand has less to lose. Overspending is told if the gain is so many times the chance left.
_SMALLEST_OF_ALL, _MANIFOLD = 0.0005, 3
# The limits that are tried instead, for a point.
_RATES = (1, 2, 3.5)
_FOR_A_LIKE_MOVE = 1.05

_Word = Bid | Pass | Limit


class Lesson(Struct, frozen=True):
    number: int
    luxury: int
    price: int
    made: Bid | Pass | Limit
    better: Bid | Pass | Limit
    # In the chance of winning, and half its 95% interval.
    gain: float
    margin: float
    # The seat's money, and what the lot would cost it when bought by each move; 0 if it never is.
    money: int = 0
    cost: int = 0
    better_cost: int = 0


class Hindsight(Struct, frozen=True):
    hands: tuple[Cards, ...]
    sales: tuple[Sale, ...]
    lessons: tuple[Lesson, ...]

    def money(self, seat: int) -> list[int]:
        """At the deal, and after each lot."""
        left = [sum(self.hands[seat])]
        for sale in self.sales:
            left.append(left[-1] - (sum(sale.paid) if sale.buyer == seat else 0))
        return left


def review(states: Sequence[State], turns: Sequence[Turn], seat: int) -> Hindsight:
    decisions = [(views.view(before, seat), move) for before, move in _words_that_stood(turns)]
    lessons = _lessons(decisions, seat, WhatIf(states, seat))
    return Hindsight(states[0].hands, states[-1].sales, lessons)


def lessons_in(decisions: Sequence[tuple[View, Bid | Pass | Limit]]) -> tuple[Lesson, ...]:
    """For decisions on one seat's turns, with nothing known of the rivals but what it saw."""
    if not decisions:
        return ()
    last, _ = decisions[-1]
    assert last.turn is not None
    return _lessons(decisions, last.turn, WhatIf([guessed(last, Random(0))], last.turn))


def guessed(view: View, chance: Random) -> State:
    """A state that the awaited seat cannot tell from the true one."""
    assert view.turn is not None
    return guess(view, view.turn, chance)


def _words_that_stood(turns: Sequence[Turn]) -> Iterator[tuple[State, _Word]]:
    """An order that was changed or taken back is not held against anyone."""
    spoken = [each for each in turns if isinstance(each.move, _Word | Withdraw)]
    for (before, move), later in zip(spoken, [*spoken[1:], None], strict=False):
        is_last = later is None or len(later.before.sales) > len(before.sales)
        if isinstance(move, Bid) or (is_last and isinstance(move, Pass | Limit)):
            yield before, move


class _Decision:
    def __init__(self, view: View, seat: int, made: _Word, what_if: WhatIf) -> None:
        assert view.hand is not None
        self.view, self.made, self._cards = view, made, view.hand.cards
        self._seat, self._what_if = seat, what_if
        self._guesses: dict[int, State] = {}
        self._outcomes: dict[tuple[_Word, int], Outcome] = {}

    def is_sound(self) -> bool:
        if self.view.turn != self._seat or isinstance(self.made, Limit):
            return False
        return odds_of(self._guess(0), self.made) >= _SOUND_ODDS

    def alternatives(self) -> list[_Word]:
        view, made, is_on_turn = self.view, self.made, self.view.turn == self._seat
        assert view.luxury is not None
        amounts = [each for each in exact_amounts(self._cards) if each > view.price]
        wishes = (round(rate * LUXURY_POINTS[view.luxury]) for rate in _RATES)
        limits = {max((e for e in amounts if e <= wish), default=0) for wish in wishes} - {0}
        others: list[_Word] = [Pass(ahead=True)] * (not isinstance(made, Pass))
        if is_on_turn and (least := next_bid(self._cards, view.price, sum(self._cards))):
            others.append(Bid(least))
        elif amounts and not limits:
            limits = {amounts[0]}
        return [each for each in (*others, *map(Limit, sorted(limits))) if each != made]

    def outcome(self, move: _Word, number: int) -> Outcome:
        if (move, number) not in self._outcomes:
            self._outcomes[move, number] = self._what_if.outcome(self._guess(number), move, number)
        return self._outcomes[move, number]

    def _guess(self, number: int) -> State:
        if number not in self._guesses:
            chance = Random(f"{self.view.number}:{self.view.price}:{number}")
            self._guesses[number] = guess(self.view, self._seat, chance)
        return self._guesses[number]


class _Trial:
    """One decision beside one other move."""

    def __init__(self, decision: _Decision, other: _Word) -> None:
        self.decision, self._other = decision, other
        self.pairs: list[tuple[Outcome, Outcome]] = []

    def try_on(self, number: int) -> None:
        outcome = self.decision.outcome
        self.pairs.append((outcome(self.decision.made, number), outcome(self._other, number)))

    def gains(self) -> list[float]:
        return [other.chance - made.chance for made, other in self.pairs]

    def promise(self) -> float:
        """Where it is about as good, another limit is more useful advice than a pass."""
        is_alike = isinstance(self._other, Limit) and isinstance(self.decision.made, Limit)
        return fmean(self.gains()) * (_FOR_A_LIKE_MOVE if is_alike else 1)

    def lesson(self) -> Lesson | None:
        view, gains = self.decision.view, self.gains()
        gain, error = fmean(gains), stdev(gains) / len(gains) ** 0.5
        left = fmean(made.chance for made, _ in self.pairs)
        cost, better_cost = map(_usual_cost, zip(*self.pairs, strict=True))
        is_ruin = cost > better_cost and gain >= max(_SMALLEST_OF_ALL, _MANIFOLD * left)
        if gain < _CERTAINTY * error or not (gain >= _SMALLEST_GAIN or is_ruin):
            return None
        assert view.luxury is not None
        assert view.hand is not None
        better = Pass() if isinstance(self._other, Pass) else self._other
        spending = sum(view.hand.cards), cost, better_cost
        lot = view.number, view.luxury, view.price
        return Lesson(*lot, self.decision.made, better, gain, 2 * error, *spending)


def _usual_cost(outcomes: Iterable[Outcome]) -> int:
    return round(fmean([each.paid for each in outcomes if each.paid] or [0]))


def _lessons(said: Sequence[tuple[View, _Word]], seat: int, what_if: WhatIf) -> tuple[Lesson, ...]:
    """At most one for a lot, the weightiest first."""
    decisions = (_Decision(view, seat, made, what_if) for view, made in said)
    questioned = [each for each in decisions if not each.is_sound()]
    # Where there are too many, a lot's last word counts for more than those before it.
    last_words = list({each.view.number: each for each in questioned}.values())
    questioned = [*last_words, *(each for each in questioned if each not in last_words)]
    trials = [_Trial(e, other) for e in questioned[:_MOST_QUESTIONED] for other in e.alternatives()]
    for look, (moves, kept) in enumerate(_LOOKS):
        is_last, enough = look == len(_LOOKS) - 1, what_if.moves_tried + moves
        if is_last:
            trials = _best_of_each_lot(trials)
        for trial in trials if is_last else ():
            trial.pairs.clear()
        for number in range(_MOST_GUESSES):
            if number >= 2 and what_if.moves_tried >= enough:
                break
            for trial in trials:
                trial.try_on(look * _MOST_GUESSES + number)
        trials.sort(key=_Trial.promise, reverse=True)
        trials = [*dict.fromkeys([*_best_of_each_lot(trials)[: kept * 2 // 3 + 2], *trials])][:kept]
    return tuple(filter(None, (each.lesson() for each in trials)))


def _best_of_each_lot(best_first: Sequence[_Trial]) -> list[_Trial]:
    best: dict[int, _Trial] = {}
    for trial in best_first:
        best.setdefault(trial.decision.view.number, trial)
    return list(best.values())
