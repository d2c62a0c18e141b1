"""Which of a player's decisions mattered most, judged on what they could see then.

A move is tried on many guesses at the hidden cards. Hard players finish the lot, and the trained
judge gives the chance of winning from there.
"""

from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev

from msgspec import Struct

from tgbot.games.interface import Level, Refusal
from tgbot.games.reviews import Turn
from tgbot.games.society import computer, network, rules, sight, views
from tgbot.games.society.model import (
    LUXURY_POINTS,
    Bid,
    Cards,
    Limit,
    Move,
    Pass,
    Sale,
    State,
    View,
    money_decks,
)
from tgbot.games.society.payments import exact_amounts, without

MOST_SHOWN = 3
# A first look at each decision picks a few. Fresh guesses judge those, so luck picks none.
_MOST_LOOKED_AT, _FIRST_GUESSES, _SHORTLIST, _GUESSES = 60, 5, 6, 40
# A gain is told if it is this many standard errors, and this large: the judge errs too.
_SMALLEST_GAIN, _CERTAINTY = 0.03, 2.6
_DEALS_TRIED = 30


class Lesson(Struct, frozen=True):
    number: int
    luxury: int
    price: int
    made: Bid | Pass | Limit
    better: Bid | Pass
    # In the chance of winning, and half its 95% interval.
    gain: float
    margin: float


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
        (views.view(before, seat), move)
        for before, move in turns
        if before.turn == seat and not before.paying and isinstance(move, Bid | Pass | Limit)
    ]
    return Hindsight(states[0].hands, states[-1].sales, lessons_in(decisions))


def lessons_in(decisions: Sequence[tuple[View, Bid | Pass | Limit]]) -> tuple[Lesson, ...]:
    """At most one for a lot, the weightiest first."""
    # Where there are too many, a lot's last word counts for more than those before it.
    last_words = list({view.number: (view, made) for view, made in decisions}.values())
    in_order = last_words + [each for each in decisions if each not in last_words]
    looked = [
        (fmean(_gains(view, made, other, range(_FIRST_GUESSES))), view, made, other)
        for view, made in in_order[:_MOST_LOOKED_AT]
        for other in _alternatives(view, made)
    ]
    looked.sort(key=lambda each: each[0])
    shortlist = sorted({each[1].number: each for each in looked}.values(), key=lambda e: -e[0])
    lessons = []
    for _, view, made, other in shortlist[:_SHORTLIST]:
        gains = _gains(view, made, other, range(_FIRST_GUESSES, _FIRST_GUESSES + _GUESSES))
        gain, error = fmean(gains), stdev(gains) / len(gains) ** 0.5
        if gain >= max(_SMALLEST_GAIN, _CERTAINTY * error):
            assert view.luxury is not None
            lessons.append(
                Lesson(view.number, view.luxury, view.price, made, other, gain, 2 * error)
            )
    return tuple(sorted(lessons, key=lambda each: -each.gain)[:MOST_SHOWN])


def _alternatives(view: View, made: Move) -> list[Bid | Pass]:
    assert view.hand is not None
    least = [Bid(each) for each in exact_amounts(view.hand.cards) if each > view.price][:1]
    if isinstance(made, Pass):
        return [*least]
    is_a_jump = isinstance(made, Bid) and least and made.amount > least[0].amount + 2
    return [Pass(), *(least if is_a_jump else ())]


def _gains(view: View, made: Move, other: Move, guesses: range) -> list[float]:
    gains = []
    for number in guesses:
        state = guessed(view, Random(f"{view.number}:{view.price}:{number}"))
        better, worse = (_chance_after(state, move, Random(number)) for move in (other, made))
        gains.append(better - worse)
    return gains


def guessed(view: View, chance: Random) -> State:
    """A state that the awaited seat cannot tell from the true one."""
    assert view.luxury is not None
    lots = [*(sale.luxury for sale in view.sales), view.luxury]
    unseen = [luxury for luxury in range(len(LUXURY_POINTS)) if luxury not in lots]
    lots += chance.sample(unseen, view.lot_count - len(lots))
    return State(
        banker=view.banker,
        equal_hands=view.equal_hands,
        lots=tuple(lots),
        hands=_guessed_hands(view, chance),
        turn=view.turn,
        sales=view.sales,
        calls=view.calls,
        reached=view.reached,
    )


def _guessed_hands(view: View, chance: Random) -> tuple[Cards, ...]:
    assert view.hand is not None
    assert view.turn is not None
    seats, own = range(len(view.players)), view.hand.cards
    paid = [
        tuple(card for sale in view.sales if sale.buyer == seat for card in sale.paid)
        for seat in seats
    ]
    if view.equal_hands:
        return tuple(_sorted(without((*own, *paid[view.turn]), spent)) for spent in paid)
    hands = {seat: (0,) * each.card_count for seat, each in enumerate(view.players) if each.broke}
    hands[view.turn] = own
    seen = tuple(card for cards in (*hands.values(), *paid) for card in cards)
    deck = list(without(money_decks(len(seats)), seen))
    bids = {call.seat: call.amount or max(call.earlier, default=0) for call in view.calls}
    for seat in sorted(set(seats) - set(hands), key=lambda each: -bids.get(each, 0)):
        count, least = view.players[seat].card_count, max(1, bids.get(seat, 0))
        drawn = (_sorted(chance.sample(deck, count)) for _ in range(_DEALS_TRIED))
        hands[seat] = next((each for each in drawn if sum(each) >= least), _sorted(deck)[:count])
        deck = list(without(tuple(deck), hands[seat]))
    return tuple(hands[seat] for seat in seats)


def _sorted(cards: Sequence[int]) -> Cards:
    return tuple(sorted(cards, reverse=True))


def _chance_after(state: State, move: Move, chance: Random) -> float:
    seat, sold = state.turn, len(state.sales)
    assert seat is not None
    while True:
        assert state.turn is not None
        step = rules.apply(state, state.turn, move)
        assert not isinstance(step, Refusal)
        state = step.state
        if result := views.result(state):
            return 1 / len(result.winners) if seat in result.winners else 0
        if not any(state.hands[seat]):
            return 0
        view = views.view(state, state.turn)
        if state.turn == seat and len(state.sales) > sold and not state.paying:
            row = sight.sight_of(view, exact_amounts(state.hands[seat]))
            for other, cards in enumerate(state.hands):
                row[sight.HEAD + other * sight.BLOCK + sight.MONEY] = sum(cards)
            return network.winning_chance(row)
        move = computer.choose(view, Level.HARD, chance)
