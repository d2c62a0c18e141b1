"""What a seat can work out from its view: the money around the table, and the going prices.

Tuned constants here, in `forecast` and in `weighing` were found together by an evolution strategy
(CMA-ES) over simulated games against varied opponents, then rounded.
"""

from math import sqrt
from statistics import fmean, median

from msgspec import Struct

from tgbot.games.society.model import HAND_SIZE, LUXURY_POINTS, View, money_decks

# Before any sale, a point is expected to cost this, times the players, over the luxuries.
OPENING_RATE = 5.0
# In the going rate, that first guess weighs as much as this many points sold.
GUESS_WEIGHT = 28
# With each sale, the ones before it keep this much of their weight in the going rate.
PRICE_MEMORY = 0.5
# A buyer who overpays lacks small cards, so the rest are higher: by this much for each 1 lost.
OVERPAYMENT_HINT = 1.15
# How far off a rival's final money may be: with a known hand, and more for unseen cards.
SPENDING_DOUBT = 3.5
UNSEEN_CARD_DOUBT = 1.9


class Rival(Struct, frozen=True):
    """Another seat. `money` is an estimate, and `doubt` the scale of its error."""

    seat: int
    money: float
    doubt: float
    points: int
    bidding: bool


class Rates(Struct, frozen=True):
    """Prices of one point: a mean that favours recent sales, and the median of the last three."""

    going: float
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
    all_money, all_points = guess * GUESS_WEIGHT, float(GUESS_WEIGHT)
    each = [guess] * 3
    for sale in view.sales:
        points = LUXURY_POINTS[sale.luxury]
        all_money = all_money * PRICE_MEMORY + sale.price
        all_points = all_points * PRICE_MEMORY + points
        each.append(sale.price / points)
    return Rates(going=all_money / all_points, usual=median(each[-3:]))
