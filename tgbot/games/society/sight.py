"""What a seat can see, as a flat row of numbers, and the features that the networks read off it.

`tools/training` compiles the functions that take a row, and fills the same row from its own
simulator, so those keep to plain loops and indexes.
"""

from collections.abc import MutableSequence, Sequence

from tgbot.games.society import counting
from tgbot.games.society.model import HAND_SIZE, LUXURY_POINTS, MONEY_DECK, View, money_decks

# The row's head. _SMALL_SUMS is how many prices up to _SMALL the hand pays exactly.
PLAYERS, SEAT, POINTS, PRICE, LOTS_LEFT, LOT_COUNT, TO_COME, IS_EXACT, GOING = range(9)
_SMALL_SUMS, RAISES = 9, 10
_SMALL = 12
# RAISES are the amounts on offer, or 0 where the hand cannot make one. All but the last beat the
# price by at least these steps. The last goes as far as any rival who is still in has gone.
STEPS = (1, 3, 7)
HEAD = RAISES + len(STEPS) + 1
# Then a block for each seat. A rival's MONEY is an estimate, unless IS_EXACT.
MONEY, CARDS, OWNED, STANDING, BID, REACH, WEIGHT, LAST_RATE, PEAK_RATE = range(9)
_SPENT, _TOP_RATE, _LATE_REACH, _LATE_WEIGHT = range(9, 13)
BLOCK = 13
LENGTH = HEAD + 7 * BLOCK
# A seat's STANDING in this auction.
OUT, YET_TO_SPEAK, OUTBID, HIGHEST = -1, 0, 1, 2

# How much of a seat's earlier bidding still counts after each further lot.
MEMORY, _SHORT_MEMORY = 0.85, 0.5
FEATURES = 99

_AVERAGE_HAND = HAND_SIZE * sum(MONEY_DECK) / len(MONEY_DECK)


def sight_of(view: View, amounts: Sequence[int]) -> list[float]:
    """For the awaited seat, whose view this is. `amounts` are those that its hand pays exactly."""
    assert view.luxury is not None
    assert view.turn is not None
    row = [0.0] * LENGTH
    row[PLAYERS], row[SEAT], row[PRICE] = len(view.players), view.turn, view.price
    row[POINTS], row[TO_COME] = LUXURY_POINTS[view.luxury], counting.points_to_come(view)
    row[LOTS_LEFT], row[LOT_COUNT] = view.lot_count - view.number, view.lot_count
    row[IS_EXACT], row[_SMALL_SUMS] = view.equal_hands, sum(each <= _SMALL for each in amounts)
    for seat, player in enumerate(view.players):
        at = HEAD + seat * BLOCK
        row[at + CARDS], row[at + OWNED] = player.card_count, player.points
        row[at + STANDING] = OUT if player.broke else YET_TO_SPEAK
    for call in view.calls:
        at, has_passed = HEAD + call.seat * BLOCK, call.amount is None
        row[at + STANDING] = OUT if has_passed else HIGHEST if call == view.highest else OUTBID
        row[at + BID] = call.amount or max(call.earlier, default=0)
    _note_habits(view, row)
    for seat, (money, spent) in enumerate(zip(estimated_money(view), _spent(view), strict=True)):
        at = HEAD + seat * BLOCK
        row[at + MONEY], row[at + _SPENT] = max(money, row[at + BID]), spent
    for number in range(HEAD - RAISES):
        least = _least_for(row, number)
        row[RAISES + number] = next((each for each in amounts if each >= least), 0)
    return row


def _least_for(row: Sequence[float], number: int) -> float:
    """What this raise must come to."""
    if number < len(STEPS):
        return row[PRICE] + STEPS[number]
    furthest = 0.0
    for seat in range(int(row[PLAYERS])):
        at = HEAD + seat * BLOCK
        if seat != row[SEAT] and row[at + STANDING] != OUT:
            furthest = max(furthest, row[at + _TOP_RATE])
    # Rounded up, this is their rate times the points, rounded down.
    return max(row[PRICE] + 2, furthest * row[POINTS] - 0.9)


def _note_habits(view: View, row: list[float]) -> None:
    """How far each seat has gone for a point. A game begun before this was kept has less."""
    sold = worth = 0.0
    for sale, reached in zip(
        view.sales[len(view.sales) - len(view.reached) :], view.reached, strict=True
    ):
        points = LUXURY_POINTS[sale.luxury]
        sold, worth = sold * MEMORY + sale.price, worth * MEMORY + points
        for seat, bid in enumerate(reached):
            note_bid(row, HEAD + seat * BLOCK, bid, points)
    row[GOING] = sold / worth if worth else 0


def note_bid(row: MutableSequence[float], at: int, bid: float, points: float) -> None:
    row[at + REACH] = row[at + REACH] * MEMORY + bid
    row[at + WEIGHT] = row[at + WEIGHT] * MEMORY + points
    row[at + _LATE_REACH] = row[at + _LATE_REACH] * _SHORT_MEMORY + bid
    row[at + _LATE_WEIGHT] = row[at + _LATE_WEIGHT] * _SHORT_MEMORY + points
    row[at + LAST_RATE] = rate = bid / points
    peak, top = row[at + PEAK_RATE] * 0.85, row[at + _TOP_RATE] * 0.99
    row[at + PEAK_RATE] = rate if rate > peak else peak
    # A small lot says little about a rate.
    row[at + _TOP_RATE] = rate if rate > top and points > 2 else top


def _spent(view: View) -> list[int]:
    spent = [0] * len(view.players)
    for sale in view.sales:
        if sale.buyer is not None:
            spent[sale.buyer] += sum(sale.paid)
    return spent


def estimated_money(view: View) -> list[float]:
    assert view.hand is not None
    assert view.turn is not None
    spent, own = _spent(view), sum(view.hand.cards)
    if view.equal_hands:
        return [own + spent[view.turn] - each for each in spent]
    deck = money_decks(len(view.players))
    seen = len(view.hand.cards) + sum(HAND_SIZE - player.card_count for player in view.players)
    average = (sum(deck) - own - sum(spent)) / (len(deck) - seen)
    money = [
        0 if player.broke else _estimate(average, player.card_count, paid)
        for player, paid in zip(view.players, spent, strict=True)
    ]
    money[view.turn] = own
    return money


def _estimate(unseen_card: float, cards: float, spent: float) -> float:
    """Buyers part with high cards first, so those that they keep are below the unseen average."""
    return max(1.0, 0.7 * unseen_card * cards + 0.3 * (_AVERAGE_HAND - spent))


def _put_lot_back(row: MutableSequence[float]) -> None:
    """Make it the row of the moment before this lot was shown."""
    row[TO_COME] += row[POINTS]
    row[LOTS_LEFT] += 1
    row[POINTS] = row[PRICE] = 0
    for at in range(RAISES, HEAD):
        row[at] = 0
    for seat in range(int(row[PLAYERS])):
        at = HEAD + seat * BLOCK
        row[at + BID] = 0
        row[at + STANDING] = YET_TO_SPEAK if row[at + MONEY] else OUT


def features(row: Sequence[float], out: MutableSequence[float]) -> None:
    """The lot, the seat itself, the table as a whole, and the four rivals who matter most."""
    own = HEAD + int(row[SEAT]) * BLOCK
    money, owned, points, price = row[own + MONEY], row[own + OWNED], row[POINTS], row[PRICE]
    highest = leader = poorest = keenest = -1
    bidding = unspoken = poorer = wealth = spent = bought = late = most_spent = 0.0
    for seat in range(int(row[PLAYERS])):
        at = HEAD + seat * BLOCK
        if at == own:
            continue
        wealth += row[at + MONEY]
        spent += row[at + _SPENT]
        bought += row[at + OWNED]
        late += min(row[at + _LATE_REACH] / max(row[at + _LATE_WEIGHT], 1), 6)
        most_spent = max(most_spent, row[at + _SPENT])
        poorer += row[at + MONEY] < money
        bidding += row[at + STANDING] != OUT
        unspoken += row[at + STANDING] == YET_TO_SPEAK
        if row[at + STANDING] == HIGHEST:
            highest = at
        if leader < 0 or row[at + OWNED] > row[leader + OWNED]:
            leader = at
        if poorest < 0 or row[at + MONEY] < row[poorest + MONEY]:
            poorest = at
        is_keener = keenest < 0 or row[at + PEAK_RATE] > row[keenest + PEAK_RATE]
        if row[at + STANDING] != OUT and is_keener:
            keenest = at
    second_least, second_most, most_of_survivors = 200.0, 0.0, 0.0
    for seat in range(int(row[PLAYERS])):
        at = HEAD + seat * BLOCK
        if at != own and at != poorest:
            second_least = min(second_least, row[at + MONEY])
            most_of_survivors = max(most_of_survivors, row[at + OWNED])
        if at != own and at != leader:
            second_most = max(second_most, row[at + OWNED])

    least, rivals = (row[RAISES] or money + 1) if points else 0.0, row[PLAYERS] - 1
    furthest, unit, on_offer = row[HEAD - 1], max(points, 1), row[TO_COME] + points
    margin = money - least - row[poorest + MONEY]
    lot_and_self = (
        points / 3 - 1.5,
        price / 10,
        min(least / unit, 6) / 1.5 - 1,
        min(least - price, 12) / 4,
        (row[RAISES + 1] - price) / 10 if row[RAISES + 1] else 0.0,
        min(furthest - price, 30) / 10 if furthest else 0.0,
        min(furthest / unit, 6) / 1.5 - 1,
        row[LOTS_LEFT] / 5 - 1.5,
        2 / (1 + row[LOTS_LEFT]),
        row[TO_COME] / 25 - 1.5,
        3 * points / on_offer,
        2 - row[LOT_COUNT] / 8,
        row[IS_EXACT] * 1.0,
        rivals / 2 - 1.5,
        min(row[GOING], 8) / 1.5 - 1,
        (money - least) / 20 - 2,
        row[own + CARDS] / 3 - 2,
        row[_SMALL_SUMS] / 4 - 2,
        row[own + _SPENT] / 20 - 1,
        owned / 12 - 1,
        min(row[own + PEAK_RATE], 8) / 2 - 1,
    )
    table = (
        bidding / 2 - 1,
        unspoken / 2,
        1.0 * (bidding == 0),
        2 * poorer / rivals - 1,
        wealth / rivals / 20 - 2.5,
        spent / rivals / 15 - 1,
        most_spent / 20 - 1,
        min(spent / max(bought, 1), 6) - 1.5,
        late / rivals - 1.5,
        min(wealth / on_offer, 15) / 4 - 1,
        (money - least - second_least) / 20,
        (owned - second_most) / 10,
        max(-1.0, min(1.0, margin / 12)),
        max(-1.0, min(1.0, margin / 2)) * row[IS_EXACT],
        max(-1.0, min(1.0, (owned + points - row[leader + OWNED]) / 3)),
        max(-1.0, min(1.0, (owned + points - most_of_survivors) / 3)),
        max(-1.0, min(1.0, (owned - most_of_survivors) / 3)),
        max(-2.0, min(2.0, 2 * (owned - most_of_survivors) / (on_offer + 4))),
    )
    place = 0
    for value in lot_and_self + table:
        out[place] = value
        place += 1
    for at in (highest, leader, poorest, keenest):
        there, block = 1.0 * (at >= 0), max(at, HEAD)
        usual = row[block + REACH] / max(row[block + WEIGHT], 1)
        lately = row[block + _LATE_REACH] / max(row[block + _LATE_WEIGHT], 1)
        ahead = owned - row[block + OWNED]
        rival = (
            1.0,
            (money - row[block + MONEY]) / 20,
            ahead / 10,
            max(-1.0, min(1.0, (ahead - points) / 3)),
            row[block + STANDING] / 2,
            row[block + CARDS] / 3 - 2,
            row[block + _SPENT] / 20 - 1,
            min(usual, 6) - 1.5,
            min(lately, 6) - 1.5,
            min(row[block + LAST_RATE], 6) / 1.5 - 1,
            min(row[block + _TOP_RATE], 6) / 1.5 - 1,
            max(-2.0, min(2.0, (row[block + PEAK_RATE] * points - least) / 5)),
            1.0 * (at == poorest) - 1.0 * (at == leader),
            1.0 * (at == highest),
            (row[block + MONEY] - price) / 20 - 2,
        )
        for value in rival:
            out[place] = there * value
            place += 1
