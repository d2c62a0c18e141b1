"""Dealing the cards that a seat has not seen, so that they fit all that it has."""

from collections.abc import Sequence
from random import Random

from tgbot.games.society.model import LUXURY_POINTS, Cards, State, View, money_decks
from tgbot.games.society.payments import without

_DEALS_TRIED = 30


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
    bids = {call.seat: call._most for call in view.calls}
    for seat in sorted(set(seats) - set(hands), key=lambda each: -bids.get(each, 0)):
        count, least = view.players[seat].card_count, max(1, bids.get(seat, 0))
        drawn = (_sorted(chance.sample(deck, count)) for _ in range(_DEALS_TRIED))
        hands[seat] = next((each for each in drawn if sum(each) >= least), _sorted(deck)[:count])
        for card in hands[seat]:
            deck.remove(card)
    return tuple(hands[seat] for seat in seats)


def _sorted(cards: Sequence[int]) -> Cards:
    return tuple(sorted(cards, reverse=True))
