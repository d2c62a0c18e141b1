"""Bidding by a formula for the chance of winning. `counting` says how its constants were tuned."""

from msgspec.structs import replace

from tgbot.games.society import counting
from tgbot.games.society.forecast import Forecast
from tgbot.games.society.model import Bid, Cards, Move, Pass, View
from tgbot.games.society.payments import exact_amounts

# It buys only for a gain of more than this in its chance of winning, since the forecast is rough.
SMALLEST_GAIN = 0.025
# The forecast undervalues large luxuries: by this part for each point above an ordinary one.
LARGE_LUXURY_BONUS = 0.015
ORDINARY_POINTS = 4
# It opens at this part of the usual price, and from that part on goes straight to the usual price.
OPENING_PART = 0.4
CLOSING_PART = 0.84


def weigh(view: View, cards: Cards, points: int) -> Move:
    """Bid while buying gives a better chance of winning than letting the luxury go."""
    assert view.turn is not None
    rivals, rates = counting.rivals(view), counting.rates(view)
    to_come = counting.points_to_come(view)
    money, owned = sum(cards), view.players[view.turn].points

    buyer = _likely_buyer(view, rivals)
    cost = view.price or rates.going * points
    after_passing = [
        replace(rival, money=max(0, rival.money - cost), points=rival.points + points)
        if rival.seat == buyer
        else rival
        for rival in rivals
    ]
    needed = Forecast(after_passing, rates.going, to_come).chance(money, owned) + SMALLEST_GAIN
    needed /= 1 + LARGE_LUXURY_BONUS * (points - ORDINARY_POINTS)
    after_buying = Forecast(rivals, rates.going, to_come)

    aim = 0 if buyer is None else _aim(view.price, round(rates.usual * points, 2))
    # An amount that needs change costs as much as the next exact one, and is easier to beat.
    affordable = [amount for amount in exact_amounts(cards) if amount > view.price]
    move: Move = Pass()
    for amount in [each for each in affordable if each <= aim] or affordable[:1]:
        if after_buying.chance(money - amount, owned + points) <= needed:
            break
        move = Bid(amount)
    return move


def _likely_buyer(view: View, rivals: list[counting.Rival]) -> int | None:
    """Who gets the luxury after a pass: the highest bidder, or the richest yet to speak."""
    if view.highest:
        return view.highest.seat
    bidding = [rival for rival in rivals if rival.bidding]
    return max(bidding, key=lambda rival: rival.money).seat if bidding else None


def _aim(price: int, usual_price: float) -> float:
    """The bid worth making next. Steps are small only near where bidding usually ends."""
    if price + 1 > usual_price:
        return price + 1 + (price + 1 - usual_price) / 2
    if price >= CLOSING_PART * usual_price:
        return usual_price
    return max(price + 2, OPENING_PART * usual_price)
