"""What a seat can see, as a flat row of numbers, and the features that the network reads off it.

`tools/training` compiles `features` and fills the same row from its own simulator, so this file
keeps to plain loops and indexes.
"""

from collections.abc import MutableSequence, Sequence

from tgbot.games.society import counting
from tgbot.games.society.model import HAND_SIZE, LUXURY_POINTS, View, money_decks

# The row's head. RAISES are the amounts on offer, or 0 where the hand cannot make one.
PLAYERS, SEAT, POINTS, PRICE, LOTS_LEFT, LOT_COUNT, TO_COME, IS_EXACT, GOING, RAISES = range(10)
# By how much each raise beats the price, at least.
STEPS = (1, 3, 7)
HEAD = RAISES + len(STEPS)
# Then a block for each seat. A rival's MONEY is an estimate, unless IS_EXACT.
MONEY, CARDS, OWNED, STANDING, BID, REACH, WEIGHT, LAST_RATE, PEAK_RATE = range(9)
BLOCK = 9
LENGTH = HEAD + 7 * BLOCK
# A seat's STANDING in this auction.
OUT, YET_TO_SPEAK, OUTBID, HIGHEST = -1, 0, 1, 2

# How much of a seat's earlier bidding still counts after each further lot.
MEMORY = 0.75
FEATURES = 66


def sight_of(view: View, amounts: Sequence[int]) -> list[float]:
    """For the seat whose view this is. `amounts` are those that its hand pays exactly."""
    assert view.hand is not None
    assert view.luxury is not None
    assert view.turn is not None
    row = [0.0] * LENGTH
    row[PLAYERS], row[SEAT], row[PRICE] = len(view.players), view.turn, view.price
    row[POINTS], row[TO_COME] = LUXURY_POINTS[view.luxury], counting.points_to_come(view)
    row[LOTS_LEFT], row[LOT_COUNT] = view.lot_count - view.number, view.lot_count
    row[IS_EXACT] = view.equal_hands
    for number, step in enumerate(STEPS):
        row[RAISES + number] = next((each for each in amounts if each >= view.price + step), 0)
    for seat, player in enumerate(view.players):
        at = HEAD + seat * BLOCK
        row[at + CARDS], row[at + OWNED] = player.card_count, player.points
        row[at + STANDING] = OUT if player.broke else YET_TO_SPEAK
    for call in view.calls:
        at, has_passed = HEAD + call.seat * BLOCK, call.amount is None
        row[at + STANDING] = OUT if has_passed else HIGHEST if call == view.highest else OUTBID
        row[at + BID] = call.amount or max(call.earlier, default=0)
    _note_habits(view, row)
    for seat, money in enumerate(estimated_money(view)):
        row[HEAD + seat * BLOCK + MONEY] = max(money, row[HEAD + seat * BLOCK + BID])
    return row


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
    row[at + LAST_RATE] = bid / points
    row[at + PEAK_RATE] = max(row[at + PEAK_RATE] * 0.9, bid / (points + 0.5))


def estimated_money(view: View) -> list[float]:
    """Each unseen card counts as the average of those that this seat has not seen."""
    assert view.hand is not None
    assert view.turn is not None
    paid, own = [0] * len(view.players), sum(view.hand.cards)
    for sale in view.sales:
        if sale.buyer is not None:
            paid[sale.buyer] += sum(sale.paid)
    if view.equal_hands:
        return [own + paid[view.turn] - spent for spent in paid]
    deck = money_decks(len(view.players))
    seen = len(view.hand.cards) + sum(HAND_SIZE - player.card_count for player in view.players)
    average = (sum(deck) - own - sum(paid)) / (len(deck) - seen)
    return [
        own if seat == view.turn else 0 if player.broke else average * player.card_count
        for seat, player in enumerate(view.players)
    ]


def features(row: Sequence[float], out: MutableSequence[float]) -> None:
    """The lot, the seat itself, the table as a whole, and the four rivals who matter most."""
    own = HEAD + int(row[SEAT]) * BLOCK
    money, owned, points, price = row[own + MONEY], row[own + OWNED], row[POINTS], row[PRICE]
    highest = leader = poorest = keenest = -1
    bidding = unspoken = poorer = wealth = second_least = second_most = 0.0
    for seat in range(int(row[PLAYERS])):
        at = HEAD + seat * BLOCK
        if at == own:
            continue
        wealth += row[at + MONEY]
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
    second_least = 200.0
    for seat in range(int(row[PLAYERS])):
        at = HEAD + seat * BLOCK
        if at != own and at != poorest:
            second_least = min(second_least, row[at + MONEY])
        if at != own and at != leader:
            second_most = max(second_most, row[at + OWNED])

    least, rivals = row[RAISES] or money + 1, row[PLAYERS] - 1
    table = (
        points / 5,
        price / 15,
        min(least / points, 8) / 3,
        (least - price) / 5,
        (row[RAISES + 1] - price) / 10 if row[RAISES + 1] else 0.0,
        row[LOTS_LEFT] / 8,
        1 / (1 + row[LOTS_LEFT]),
        row[TO_COME] / 45,
        row[LOT_COUNT] / 16,
        row[IS_EXACT] * 1.0,
        rivals / 3,
        min(row[GOING], 8) / 3,
        (money - least) / 40,
        row[own + CARDS] / 6,
        owned / 20,
        min(row[own + PEAK_RATE], 8) / 3,
        bidding / 3,
        unspoken / 3,
        1.0 * (bidding == 0),
        poorer / rivals,
        wealth / rivals / 40,
        min(wealth / (row[TO_COME] + points), 15) / 5,
        (money - least - second_least) / 30,
        (owned - second_most) / 12,
        max(-1.0, min(1.0, (money - least - row[poorest + MONEY]) / 8)),
        max(-1.0, min(1.0, (owned + points - row[leader + OWNED]) / 4)),
    )
    place = 0
    for value in table:
        out[place] = value
        place += 1
    for at in (highest, leader, poorest, keenest):
        there, block = 1.0 * (at >= 0), max(at, HEAD)
        usual = row[block + REACH] / max(row[block + WEIGHT], 1)
        rival = (
            1.0,
            (money - row[block + MONEY]) / 30,
            (owned - row[block + OWNED]) / 12,
            row[block + STANDING] / 2,
            row[block + CARDS] / 6,
            min(usual, 8) / 3,
            min(row[block + LAST_RATE], 8) / 3,
            max(-2.0, min(2.0, (row[block + PEAK_RATE] * (points + 0.5) - least) / 6)),
            1.0 * (at == poorest) - 1.0 * (at == leader),
            (row[block + MONEY] - price) / 40,
        )
        for value in rival:
            out[place] = there * value
            place += 1
