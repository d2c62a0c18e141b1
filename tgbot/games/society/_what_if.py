"""What a move would lead to, on guesses at the cards that its maker could not see."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.games.interface import Level, Refusal
from tgbot.games.society import computer, network, rules, sight, views
from tgbot.games.society._rivals import Rival
from tgbot.games.society.model import Bid, Move, State
from tgbot.games.society.payments import exact_amounts, next_bid


class Outcome(NamedTuple):
    chance: float
    # What the seat paid for the lot, or 0 if it did not buy.
    paid: int


class WhatIf:
    """The lot is played out, and the trained judge gives the chance of winning from there."""

    def __init__(self, states: Sequence[State], seat: int) -> None:
        others = (each for each in range(len(states[0].hands)) if each != seat)
        self._seat = seat
        self._rivals = {each: Rival(states, each) for each in others}
        self._hard_share = sum(e.is_hard for e in self._rivals.values()) / len(self._rivals)
        last = states[-1]
        self._reached = dict(enumerate(last.reached, len(last.sales) - len(last.reached) + 1))
        self.moves_tried = 0

    def price_of(self, number: int) -> int:
        """What a lot really went for, or 0."""
        return max(self._reached.get(number, (0,)))

    def outcome(self, state: State, move: Move, luck: int, as_it_was: bool) -> Outcome:
        """With `as_it_was`, each rival bids at least as far as it really did."""
        reached = self._reached.get(len(state.sales) + 1) if as_it_was else None
        seat, sold, mover = self._seat, len(state.sales), self._seat
        # Each has a stream of its own, so that two moves meet the same luck.
        seeds = range(luck * len(state.hands), (luck + 1) * len(state.hands))
        chances = [*map(Random, seeds)]
        while True:
            step = rules.apply(state, mover, move)
            assert not isinstance(step, Refusal)
            state, self.moves_tried = step.state, self.moves_tried + 1
            if len(state.sales) > sold:
                sale = state.sales[-1]
                return Outcome(self._chance(state), sum(sale.paid) if sale.buyer == seat else 0)
            assert state.turn is not None
            mover = state.turn
            most = reached[mover] if reached and mover != seat and not state.paying else 0
            if most and (amount := next_bid(state.hands[mover], rules.price(state), most)):
                move = Bid(amount)
            elif state.paying or mover == seat or self._rivals[mover].is_hard:
                move = computer.choose(views.view(state, mover), Level.HARD, chances[mover])
            else:
                move = self._rivals[mover].move(state, seeds[mover])

    def _chance(self, state: State) -> float:
        if result := views.result(state):
            return 1 / len(result.winners) if self._seat in result.winners else 0
        if not any(hand := state.hands[self._seat]):
            return 0
        view = views.view(replace(state, turn=self._seat), self._seat)
        row = sight.sight_of(view, exact_amounts(hand))
        return network._chance_before_the_lot(row, self._hard_share)
