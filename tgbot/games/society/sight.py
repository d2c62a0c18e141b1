"""What a seat can see, as a flat row of numbers, and the features that the networks read off it.

`tools/training` compiles the functions that take a row, and fills the same row from its own
simulator, so those keep to plain loops and indexes.
"""

from collections.abc import MutableSequence, Sequence
from functools import lru_cache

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
_SPENT, _TOP_RATE, _LATE_REACH, _LATE_WEIGHT, _REFUSED, _REFUSED_WEIGHT = range(9, 15)
BLOCK = 15
_BANKER = HEAD + 7 * BLOCK
LENGTH = _BANKER + 1
# A seat's STANDING in this auction.
OUT, YET_TO_SPEAK, OUTBID, HIGHEST = -1, 0, 1, 2

# How much of a seat's earlier bidding still counts after each further lot.
MEMORY, _SHORT_MEMORY = 0.85, 0.5
FEATURES = 115

_AVERAGE_HAND = HAND_SIZE * sum(MONEY_DECK) / len(MONEY_DECK)


def sight_of(view: View, amounts: Sequence[int]) -> list[float]:
    """For the awaited seat, whose view this is. `amounts` are those that its hand pays exactly."""
    assert view.luxury is not None
    assert view.turn is not None
    sales = view.sales[len(view.sales) - len(view.reached) :]
    row = list(_habits(tuple(LUXURY_POINTS[sale.luxury] for sale in sales), view.reached))
    row[PLAYERS], row[SEAT], row[PRICE] = len(view.players), view.turn, view.price
    row[_BANKER] = view.banker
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
        row[at + BID] = call._most
    spent = _spent(view)
    for seat, money in enumerate(_money_after(view, spent)):
        at = HEAD + seat * BLOCK
        row[at + MONEY], row[at + _SPENT] = max(money, row[at + BID]), spent[seat]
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


@lru_cache(maxsize=256)
def _habits(points: tuple[int, ...], reached: tuple[tuple[int, ...], ...]) -> tuple[float, ...]:
    """A row that has only how far each seat has gone for a point, on these lots."""
    if not points:
        return (0.0,) * LENGTH
    row = list(_habits(points[:-1], reached[:-1]))
    _note_sale(row, reached[-1], points[-1])
    for seat, bid in enumerate(reached[-1]):
        note_bid(row, HEAD + seat * BLOCK, bid, points[-1])
    return tuple(row)


def _note_sale(row: MutableSequence[float], reached: Sequence[float], points: float) -> None:
    """The going rate, and the least price that each loser let go. It comes before `note_bid`."""
    price, worth = max(reached), row[HEAD + WEIGHT] * MEMORY
    row[GOING] = (row[GOING] * worth + price) / (worth + points)
    for seat, own in enumerate(reached):
        at, refused = HEAD + seat * BLOCK, price
        if own < price or not price:
            for other in reached:
                refused = other if own < other < refused else refused
            row[at + _REFUSED] = row[at + _REFUSED] * _SHORT_MEMORY + refused + 1
            row[at + _REFUSED_WEIGHT] = row[at + _REFUSED_WEIGHT] * _SHORT_MEMORY + points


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
    """Each seat's, as far as the awaited seat can tell."""
    return _money_after(view, _spent(view))


def _money_after(view: View, spent: list[int]) -> list[float]:
    assert view.hand is not None
    assert view.turn is not None
    own = sum(view.hand.cards)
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
    """Make it the row of the moment before this lot was shown. Its points stay among those to
    come, which in a short game is a little more than could be known then.
    """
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
    """The lot, the seat itself, the table as a whole, and the rivals who matter most: the highest
    bidder, the poorest, the leader of the others, and the poorest of the rest.
    """
    own = HEAD + int(row[SEAT]) * BLOCK
    money, owned, points, price = row[own + MONEY], row[own + OWNED], row[POINTS], row[PRICE]
    highest = leader = poorest = survivor = -1
    bidding = unspoken = poorer = wealth = spent = bought = late = most_spent = keenest = 0.0
    least_spent, players, banker = 200.0, int(row[PLAYERS]), int(row[_BANKER])
    # In the order of speaking, which settles every tie.
    for turn in range(banker, banker + players):
        at = HEAD + turn % players * BLOCK
        if at == own:
            continue
        wealth += row[at + MONEY]
        spent += row[at + _SPENT]
        bought += row[at + OWNED]
        late += min(row[at + _LATE_REACH] / max(row[at + _LATE_WEIGHT], 1), 6)
        most_spent = max(most_spent, row[at + _SPENT])
        least_spent = min(least_spent, row[at + _SPENT])
        poorer += row[at + MONEY] < money
        bidding += row[at + STANDING] != OUT
        unspoken += row[at + STANDING] == YET_TO_SPEAK
        if row[at + STANDING] == HIGHEST:
            highest = at
        if leader < 0 or row[at + OWNED] > row[leader + OWNED]:
            leader = at
        if poorest < 0 or row[at + MONEY] < row[poorest + MONEY]:
            poorest = at
        if row[at + STANDING] != OUT:
            keenest = max(keenest, row[at + PEAK_RATE])
    second_least, second_most = 200.0, 0.0
    for turn in range(banker, banker + players):
        at = HEAD + turn % players * BLOCK
        if at != own and at != poorest:
            second_least = min(second_least, row[at + MONEY])
            if survivor < 0 or row[at + OWNED] > row[survivor + OWNED]:
                survivor = at
        if at != own and at != leader:
            second_most = max(second_most, row[at + OWNED])
    most_of_survivors, third = row[survivor + OWNED], -1
    for turn in range(banker, banker + players):
        at = HEAD + turn % players * BLOCK
        is_left = at != own and at != poorest and at != survivor
        if is_left and (third < 0 or row[at + MONEY] < row[third + MONEY]):
            third = at

    least, rivals = (row[RAISES] or money + 1) if points else 0.0, row[PLAYERS] - 1
    furthest, unit, on_offer = row[HEAD - 1], max(points, 1), row[TO_COME] + points
    margin, even_share = money - least - row[poorest + MONEY], on_offer / row[PLAYERS]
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
        least_spent / 12 - 1,
        max(-2.0, min(2.0, (keenest * points - least) / 5)),
        max(-2.0, min(3.0, (money - row[poorest + MONEY]) / (even_share + 2))),
        min(money / (even_share + 2), 12) / 3 - 1.5,
    )
    place = 0
    for value in lot_and_self + table:
        out[place] = value
        place += 1
    for at in (highest, poorest, survivor, third):
        there, block = 1.0 * (at >= 0), max(at, HEAD)
        usual = row[block + REACH] / max(row[block + WEIGHT], 1)
        lately = row[block + _LATE_REACH] / max(row[block + _LATE_WEIGHT], 1)
        refused = row[block + _REFUSED] / max(row[block + _REFUSED_WEIGHT], 0.5)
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
            min(refused, 6) - 1.5,
            max(-2.0, min(2.0, (refused * points - least) / 5)),
            # What it would have left if it went on so.
            max(-2.0, (row[block + MONEY] - min(lately, 6) * even_share) / 20 - 1.5),
        )
        for value in rival:
            out[place] = there * value
            place += 1
