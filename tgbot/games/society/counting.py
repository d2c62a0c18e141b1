"""What a seat can work out from its view: the money around the table, and the going prices.

Tuned constants here, in `forecast` and in `computer` were found together by an evolution strategy
(CMA-ES) over simulated games against varied opponents, then rounded.
"""

from math import sqrt
from statistics import fmean, median

from msgspec import Struct

from tgbot.games.society.model import HAND_SIZE, LUXURY_POINTS, View, money_decks

# Before any sale, a point is expected to cost this, times the players, over the luxuries.
OPENING_RATE = 5.0
# That first guess weighs as much as this many points sold: in the going rate, and in the average.
GUESS_WEIGHT_IN_GOING_RATE = 23
GUESS_WEIGHT_IN_AVERAGE_RATE = 10
# With each sale, the ones before it keep this much of their weight in the going rate.
PRICE_MEMORY = 0.4
# A buyer who overpays lacks small cards, so the rest are higher: by this much for each 1 lost.
OVERPAYMENT_HINT = 0.7
# How far off a rival's final money may be: with a known hand, and more for unseen cards.
SPENDING_DOUBT = 3.8
UNSEEN_CARD_DOUBT = 1.9


class Rival(Struct, frozen=True):
    """Another seat. `money` is an estimate, and `doubt` the scale of its error."""

    seat: int
    money: float
    doubt: float
    points: int
    bidding: bool


class Rates(Struct, frozen=True):
    """Prices of one point: lately, in the whole game, and the median of the last three sales."""

    going: float
    average: float
    usual: float


def points_to_come(view: View) -> float:
    """The points on offer after this luxury: exact in a full game, an average in a short one."""
    seen = {view.luxury, *(sale.luxury for sale in view.sales)}
    unseen = [points for luxury, points in enumerate(LUXURY_POINTS) if luxury not in seen]
    return fmean(unseen) * (view.lot_count - view.number) if unseen else 0


def rivals(view: View) -> list[Rival]:
    """Everyone but the awaited seat, whose view this is."""
    assert view.hand is not None
    assert view.turn is not None
    paid, billed = [0] * len(view.players), [0] * len(view.players)
    for sale in view.sales:
        if sale.buyer is not None:
            paid[sale.buyer] += sum(sale.paid)
            billed[sale.buyer] += sale.price
    deck, own_money = money_decks(len(view.players)), sum(view.hand.cards)
    cards_paid = sum(HAND_SIZE - player.card_count for player in view.players)
    unseen_cards = len(deck) - len(view.hand.cards) - cards_paid
    average_card = (sum(deck) - own_money - sum(paid)) / unseen_cards
    dealt = own_money + paid[view.turn]
    said = {call.seat: call.amount for call in view.calls}

    def rival(seat: int) -> Rival:
        player, money, doubt = view.players[seat], 0.0, SPENDING_DOUBT
        if view.equal_hands:
            money = dealt - paid[seat]
        elif not player.broke:
            hint = OVERPAYMENT_HINT * (paid[seat] - billed[seat])
            money = max(average_card * player.card_count + hint, said.get(seat) or 1)
            doubt += UNSEEN_CARD_DOUBT * sqrt(player.card_count)
        passed = seat in said and said[seat] is None
        return Rival(seat, money, doubt, player.points, bidding=not (passed or player.broke))

    return [rival(seat) for seat in range(len(view.players)) if seat != view.turn]


def rates(view: View) -> Rates:
    """A withdrawn luxury counts as sold for nothing."""
    guess = OPENING_RATE * len(view.players) / view.lot_count
    sold = [(sale.price, LUXURY_POINTS[sale.luxury]) for sale in view.sales]

    def rate(guess_weight: float, memory: float) -> float:
        all_money, all_points = guess * guess_weight, guess_weight
        for price, points in sold:
            all_money, all_points = all_money * memory + price, all_points * memory + points
        return all_money / all_points

    each = [guess] * 3 + [price / points for price, points in sold]
    return Rates(
        going=rate(GUESS_WEIGHT_IN_GOING_RATE, PRICE_MEMORY),
        average=rate(GUESS_WEIGHT_IN_AVERAGE_RATE, 1),
        usual=median(each[-3:]),
    )
