"""What a move would lead to, on guesses at the cards that its maker could not see."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.games.interface import Level, Refusal
from tgbot.games.society import computer, network, rules, sight, views
from tgbot.games.society._rivals import Rival
from tgbot.games.society.model import LUXURY_POINTS, Bid, Cards, Move, State, View, money_decks
from tgbot.games.society.payments import exact_amounts, next_bid, without

_DEALS_TRIED = 30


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
        return network.winning_chance(sight.sight_of(view, exact_amounts(hand)), self._hard_share)


def guess(view: View, seat: int, chance: Random) -> State:
    """A state that the seat cannot tell from the true one."""
    assert view.luxury is not None
    lots = [*(sale.luxury for sale in view.sales), view.luxury]
    unseen = [luxury for luxury in range(len(LUXURY_POINTS)) if luxury not in lots]
    lots += chance.sample(unseen, view.lot_count - len(lots))
    return State(
        banker=view.banker,
        equal_hands=view.equal_hands,
        lots=tuple(lots),
        hands=_guessed_hands(view, seat, chance),
        turn=view.turn,
        sales=view.sales,
        calls=view.calls,
        reached=view.reached,
    )


def _guessed_hands(view: View, own_seat: int, chance: Random) -> tuple[Cards, ...]:
    assert view.hand is not None
    seats, own = range(len(view.players)), view.hand.cards
    paid = [
        tuple(card for sale in view.sales if sale.buyer == seat for card in sale.paid)
        for seat in seats
    ]
    if view.equal_hands:
        return tuple(_sorted(without((*own, *paid[own_seat]), spent)) for spent in paid)
    hands = {seat: (0,) * each.card_count for seat, each in enumerate(view.players) if each.broke}
    hands[own_seat] = own
    seen = tuple(card for cards in (*hands.values(), *paid) for card in cards)
    deck = list(without(money_decks(len(seats)), seen))
    bids = {call.seat: call.amount or max(call.earlier, default=0) for call in view.calls}
    for seat in sorted(set(seats) - set(hands), key=lambda each: -bids.get(each, 0)):
        count, least = view.players[seat].card_count, max(1, bids.get(seat, 0))
        drawn = (_sorted(chance.sample(deck, count)) for _ in range(_DEALS_TRIED))
        hands[seat] = next((each for each in drawn if sum(each) >= least), _sorted(deck)[:count])
        for card in hands[seat]:
            deck.remove(card)
    return tuple(hands[seat] for seat in seats)


def _sorted(cards: Sequence[int]) -> Cards:
    return tuple(sorted(cards, reverse=True))
