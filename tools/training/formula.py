"""The formula of `society/weighing.py`, compiled, to spar with. A test holds it to that."""

import numpy as np
from numba import njit

from tgbot.games.society import counting, forecast, weighing
from tgbot.games.society import sight as s

# A line for each rival.
_MONEY, _DOUBT, _OWNED = range(3)
_aim, _likelihood = njit(cache=True)(weighing._aim), njit(cache=True)(forecast._likelihood)


@njit(cache=True)
def bid_by_formula(row, payable, purses, unseen_card, overpaid, prices, points_sold):
    """0 is a pass. `prices` and `points_sold` are of the lots so far."""
    seat, price, points = int(row[s.SEAT]), int(row[s.PRICE]), row[s.POINTS]
    rivals, buyer = _rivals(row, purses, unseen_card, overpaid)
    going, usual = _rates(row, prices, points_sold)
    money, owned = purses[seat], row[s.HEAD + seat * s.BLOCK + s.OWNED]
    after_passing = rivals.copy()
    if buyer >= 0:
        cost = price if price else going * points
        after_passing[buyer, _MONEY] = max(0, rivals[buyer, _MONEY] - cost)
        after_passing[buyer, _OWNED] += points
    needed = _chance(after_passing, going, row[s.TO_COME], money, owned) + weighing.SMALLEST_GAIN
    needed /= 1 + weighing.LARGE_LUXURY_BONUS * (points - weighing.ORDINARY_POINTS)
    aim, bid = _aim(price, round(usual * points, 2)) if buyer >= 0 else 0, 0
    for amount in range(price + 1, money + 1):
        if payable[amount]:
            if bid and amount > aim:
                break
            if _chance(rivals, going, row[s.TO_COME], money - amount, owned + points) <= needed:
                break
            bid = amount
    return bid


@njit(cache=True)
def _rivals(row, purses, unseen_card, overpaid):
    """And which of them is likely to buy after a pass, or -1."""
    rivals, buyer, line = np.zeros((len(purses) - 1, 3)), -1, 0
    for seat in range(len(purses)):
        at = s.HEAD + seat * s.BLOCK
        if seat == row[s.SEAT]:
            continue
        money, doubt, is_in = (
            float(purses[seat]),
            counting.SPENDING_DOUBT,
            row[at + s.STANDING] != s.OUT,
        )
        if money and not row[s.IS_EXACT]:
            money = unseen_card * row[at + s.CARDS] + counting.OVERPAYMENT_HINT * overpaid[seat]
            money = max(money, row[at + s.BID] * is_in, 1)
            doubt += counting.UNSEEN_CARD_DOUBT * np.sqrt(row[at + s.CARDS])
        rivals[line, _MONEY], rivals[line, _DOUBT], rivals[line, _OWNED] = (
            money,
            doubt,
            row[at + s.OWNED],
        )
        is_richest = is_in and (buyer < 0 or money > rivals[buyer, _MONEY])
        if row[at + s.STANDING] == s.HIGHEST or (is_richest and not row[s.PRICE]):
            buyer = line
        line += 1
    return rivals, buyer


@njit(cache=True)
def _rates(row, prices, points_sold):
    guess = counting.OPENING_RATE * row[s.PLAYERS] / row[s.LOT_COUNT]
    money, points, last = (
        guess * counting.GUESS_WEIGHT,
        1.0 * counting.GUESS_WEIGHT,
        np.full(3, guess),
    )
    for number in range(len(prices)):
        money = money * counting.PRICE_MEMORY + prices[number]
        points = points * counting.PRICE_MEMORY + points_sold[number]
        last[number % 3] = prices[number] / points_sold[number]
    return money / points, last.sum() - last.min() - last.max()


@njit(cache=True)
def _chance(rivals, going, to_come, money, owned):
    if not money:
        return 0.0
    spare = np.maximum(0, rivals[:, _MONEY] - forecast.RIVAL_RESERVE)
    all_spare = spare.sum() + 1
    spent = 1 - np.exp(-forecast.EAGERNESS * going * to_come / all_spare)
    finals = rivals[:, _MONEY] - spent * spare + forecast.CAUTION * rivals[:, _DOUBT]
    cost_to_come = forecast.BARGAIN_PRICE * np.sqrt(going * to_come * all_spare) + 1
    points_doubt = forecast.LAST_POINTS_DOUBT + forecast.FUTURE_POINTS_DOUBT * np.sqrt(to_come)
    poorest, best = finals.argmin(), 0.0
    most = min(money - 1, 2 * cost_to_come) if to_come else 0
    for margin in forecast.SAFETY_MARGINS:
        budget = max(0, min(most, money - finals[poorest] - margin * rivals[poorest, _DOUBT]))
        left = to_come * np.exp(-budget / cost_to_come)
        none_poorer, all_behind, excused, poorer = 1.0, 1.0, 0.0, 0.0
        for at in range(len(rivals)):
            out = _likelihood(money - budget - finals[at], rivals[at, _DOUBT])
            lead = owned + to_come - left - rivals[at, _OWNED] - spare[at] / all_spare * left
            behind = _likelihood(lead, points_doubt)
            none_poorer, all_behind = none_poorer * (1 - out), all_behind * behind
            excused, poorer = excused + out / behind, poorer + out
        best = max(best, (1 - none_poorer) * all_behind * excused / poorer)
    return best
