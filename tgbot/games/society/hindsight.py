"""Which of a player's decisions mattered most, judged on the cards that they could see then.

How the rivals bid is read off the whole game.
"""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean, stdev

from msgspec import Struct

from tgbot.games.interface import Level, Refusal  # noqa: F401  (released with this module)
from tgbot.games.reviews import Turn
from tgbot.games.society import (  # noqa: F401  (the same)
    _guesses,
    _trials,
    _what_if,
    computer,
    network,
    rules,
    sight,
    views,
)
from tgbot.games.society.model import (  # noqa: F401  (the same)
    LUXURY_POINTS,
    Bid,
    Cards,
    Limit,
    Move,
    Pass,
    Sale,
    State,
    View,
    Withdraw,
    money_decks,
)
from tgbot.games.society.payments import exact_amounts, without  # noqa: F401  (the same)

MOST_SHOWN = 3
# A gain is told if it is this many standard errors, and this large: the judge errs too.
_SMALLEST_GAIN, _CERTAINTY = 0.05, 2.6
# A poor hand has little chance to lose. So overspending is told too if it gave up at least the
# first of these, and the second times as much as it left.
_SMALLEST_OF_ALL, _MANIFOLD = 0.0005, 3


class Lesson(Struct, frozen=True):
    number: int
    luxury: int
    price: int
    made: Bid | Pass | Limit
    better: Bid | Pass | Limit
    # In the chance of winning, and half its 95% interval, which leaves out the judge's own error.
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
    decisions = [
        (views.view(before, seat), move) for before, move in _words_that_stood(turns, seat)
    ]
    lessons = _lessons(decisions, seat, states)
    return Hindsight(states[0].hands, states[-1].sales, lessons)


def lessons_in(decisions: Sequence[tuple[View, Bid | Pass | Limit]]) -> tuple[Lesson, ...]:
    """For decisions on one seat's turns, with nothing known of the rivals but what it saw."""
    if not decisions:
        return ()
    last, _ = decisions[-1]
    assert last.turn is not None
    return _lessons(decisions, last.turn, [guessed(last, Random(0))])


def guessed(view: View, chance: Random) -> State:
    """A state that the awaited seat cannot tell from the true one."""
    assert view.turn is not None
    return _guesses.guess(view, view.turn, chance)


def _words_that_stood(turns: Sequence[Turn], seat: int) -> Iterator[tuple[State, _trials.Word]]:
    """An order that was changed or taken back before it made a bid is not held against anyone."""

    def said_by(state: State) -> object:
        return len(state.sales), [call for call in state.calls if call.seat == seat]

    spoken = [each for each in turns if isinstance(each.move, _trials.Word | Withdraw)]
    for (before, move), later in zip(spoken, [*spoken[1:], None], strict=False):
        has_stood = later is None or said_by(later.before) != said_by(before)
        if has_stood and not isinstance(move, Withdraw):
            yield before, move


def _lessons(
    said: Sequence[tuple[View, _trials.Word]], seat: int, states: Sequence[State]
) -> tuple[Lesson, ...]:
    what_if = _what_if.WhatIf(states, seat)
    paid = {sale.number: sum(sale.paid) for sale in states[-1].sales if sale.buyer == seat}
    decisions = [
        _trials.Decision(view, seat, made, paid.get(view.number, 0), what_if) for view, made in said
    ]
    lessons = map(_lesson_from, _trials.weightiest(decisions, what_if))
    shown = [*filter(None, lessons)][:MOST_SHOWN]
    return tuple(sorted(shown, key=lambda each: each.gain, reverse=True))


def _lesson_from(trial: _trials.Trial) -> Lesson | None:
    decision, gains = trial.decision, trial.gains()
    gain, error = fmean(gains), stdev(gains) / len(gains) ** 0.5
    cost, better_cost = map(_trials.usual_cost, (trial.as_made, trial.otherwise))
    left = fmean(each.chance for each in trial.as_made)
    is_ruin = cost > better_cost and (not left or gain >= max(_SMALLEST_OF_ALL, _MANIFOLD * left))
    if gain <= _CERTAINTY * error or not (gain >= _SMALLEST_GAIN or is_ruin):
        return None
    view, better = decision.view, Pass() if isinstance(trial.other, Pass) else trial.other
    assert view.luxury is not None
    money, made = sum(decision.cards), decision.made
    return Lesson(
        view.number,
        view.luxury,
        view.price,
        made,
        better,
        gain,
        2 * error,
        money,
        cost,
        better_cost,
    )
