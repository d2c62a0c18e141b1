"""High Society, compiled: some thousands of games a second. A test holds it to the real rules.

Every buyer pays the suggested way.
"""

import numpy as np
from numba import njit

from tgbot.games.society import sight as s
from tgbot.games.society.model import HAND_SIZE, LUXURY_POINTS, MONEY_DECK
from tgbot.games.society.network import ACTIONS, WIDTH
from tools.training.simple_rules import bid_by

# In a table's line-up, a seat holds a network's number, or this for a simple rule.
RULE = -1
_MOST_MONEY = 15 * HAND_SIZE
_POINTS = np.array(LUXURY_POINTS)
_DECK = np.array(MONEY_DECK)

features = njit(cache=True, fastmath=True)(s.features)
_note_bid = njit(cache=True)(s.note_bid)


@njit(cache=True)
def exact_amounts(hand, payable):
    """A hand is its cards, highest first, with -1 for those that are gone."""
    payable[:] = False
    payable[0] = True
    for card in hand:
        for amount in range(_MOST_MONEY, card - 1, -1) if card > 0 else range(0, 0, -1):
            payable[amount] |= payable[amount - card]


@njit(cache=True)
def pay(hand, price):
    """Takes the suggested way out of the hand, and gives its sum."""
    sums, counts = np.zeros(1 << HAND_SIZE, np.int64), np.zeros(1 << HAND_SIZE, np.int64)
    best, best_rank = 0, 1 << 30
    for bit in range(HAND_SIZE):
        card = hand[HAND_SIZE - 1 - bit]
        for way in range(1 << bit, 2 << bit):
            sums[way] = sums[way - (1 << bit)] + (card if card > 0 else -1000)
            counts[way] = counts[way - (1 << bit)] + 1
            if sums[way] >= price:
                kind = 0 if sums[way] == price else 1 if counts[way] == 1 else 2
                # On a tie the later way has the higher cards.
                rank = (kind * 256 + sums[way]) * 16 + counts[way]
                if rank <= best_rank:
                    best, best_rank = way, rank
    for bit in range(HAND_SIZE):
        if best >> bit & 1:
            hand[HAND_SIZE - 1 - bit] = -1
    return sums[best]


@njit(cache=True, fastmath=True)
def _layer(weights, at, values, out, rectified):
    inputs = len(values)
    for unit in range(len(out)):
        line = weights[at : at + inputs]
        total = weights[at + inputs]
        for each in range(inputs):
            total += line[each] * values[each]
        out[unit] = max(total, np.float32(0)) if rectified else total
        at += inputs + 1
    return at


@njit(cache=True)
def _act(weights, seen, row, scratch, luck):
    """The action, and its probability."""
    first, second, scores = scratch[:WIDTH], scratch[WIDTH : 2 * WIDTH], scratch[2 * WIDTH :]
    at = _layer(weights, 0, seen, first, True)
    at = _layer(weights, at, first, second, True)
    _layer(weights, at, second, scores, False)
    for action in range(1, ACTIONS):
        if not row[s.RAISES + action - 1]:
            scores[action] = -1e9
    scores[:] = np.exp(scores - scores.max())
    left = luck * scores.sum()
    for action in range(ACTIONS - 1, 0, -1):
        left -= scores[action]
        if left < 0:
            return action, scores[action] / scores.sum()
    return 0, scores[0] / scores.sum()


@njit(cache=True)
def _look(row, seat, money, paid, payable, is_exact, decks):
    """Complete the row for one seat."""
    players, unseen = int(row[s.PLAYERS]), decks * len(_DECK) - HAND_SIZE
    for other in range(players):
        if other != seat:
            unseen -= HAND_SIZE - row[s.HEAD + other * s.BLOCK + s.CARDS]
    average = (decks * _DECK.sum() - money[seat] - paid.sum()) / unseen
    for other in range(players):
        at = s.HEAD + other * s.BLOCK
        known = is_exact or other == seat or money[other] == 0
        row[at + s.MONEY] = max(
            money[other] if known else average * row[at + s.CARDS], row[at + s.BID]
        )
    row[s.SEAT], row[s.IS_EXACT] = seat, is_exact
    for number in range(len(s.STEPS)):
        amount = int(row[s.PRICE]) + s.STEPS[number]
        while amount <= money[seat] and not payable[seat, amount]:
            amount += 1
        row[s.RAISES + number] = amount if amount <= money[seat] else 0


@njit(cache=True)
def play(hands, lots, is_equal, seated, rules, networks, records, count):
    """One game, with seat 0 as banker. Gives each seat's share of the win, and the new count.

    Each decision of network 0 is recorded from `count` on, if `records` has room.
    """
    seen, judged, open_, taken, chances, whose = records
    players = len(hands)
    decks = 1 if players * HAND_SIZE <= len(_DECK) else 2
    row, scratch = np.zeros(s.LENGTH), np.zeros(2 * WIDTH + ACTIONS, np.float32)
    spare, payable = (
        np.zeros(s.FEATURES, np.float32),
        np.zeros((players, _MOST_MONEY + 1), np.bool_),
    )
    money, paid = hands.sum(axis=1), np.zeros(players, np.int64)
    row[s.PLAYERS], row[s.LOT_COUNT] = players, len(lots)
    for seat in range(players):
        exact_amounts(hands[seat], payable[seat])
        row[s.HEAD + seat * s.BLOCK + s.CARDS] = HAND_SIZE
    unsold, sold, worth = _POINTS.sum(), 0.0, 0.0
    for number in range(len(lots)):
        points, left = _POINTS[lots[number]], len(lots) - 1 - number
        unsold -= points
        row[s.POINTS], row[s.PRICE], row[s.LOTS_LEFT] = points, 0, left
        row[s.TO_COME] = unsold * left / (len(_POINTS) - 1 - number) if left else 0
        bidding, highest, seat = 0, -1, -1
        for each in range(players):
            row[s.HEAD + each * s.BLOCK + s.STANDING] = s.YET_TO_SPEAK if money[each] else s.OUT
            row[s.HEAD + each * s.BLOCK + s.BID] = 0
            bidding += money[each] > 0
        while bidding > (highest >= 0):
            seat = (seat + 1) % players
            at = s.HEAD + seat * s.BLOCK
            if row[at + s.STANDING] == s.OUT or seat == highest:
                continue
            _look(row, seat, money, paid, payable, is_equal, decks)
            if seated[seat] == RULE:
                bid = bid_by(rules[seat], row, np.random.random())
            else:
                is_kept = seated[seat] == 0 and count < len(taken)
                view = seen[count] if is_kept else spare
                features(row, view)
                action, chance = _act(
                    networks[seated[seat]], view, row, scratch, np.random.random()
                )
                bid = int(row[s.RAISES + action - 1]) if action else 0
                if is_kept:
                    taken[count], chances[count], whose[count] = action, chance, seat
                    open_[count, 0] = True
                    open_[count, 1:] = row[s.RAISES : s.HEAD] > 0
                    # The judge is told everyone's money, which makes it a steadier teacher.
                    _look(row, seat, money, paid, payable, True, decks)
                    features(row, judged[count])
                    count += 1
            if bid:
                if highest >= 0:
                    row[s.HEAD + highest * s.BLOCK + s.STANDING] = s.OUTBID
                highest = seat
                row[at + s.STANDING], row[at + s.BID], row[s.PRICE] = s.HIGHEST, bid, bid
            else:
                row[at + s.STANDING] = s.OUT
                bidding -= 1
        if highest >= 0:
            at, spent = s.HEAD + highest * s.BLOCK, pay(hands[highest], int(row[s.PRICE]))
            money[highest] -= spent
            paid[highest] += spent
            exact_amounts(hands[highest], payable[highest])
            row[at + s.CARDS] = (hands[highest] >= 0).sum()
            row[at + s.OWNED] += points
        sold, worth = sold * s.MEMORY + row[s.PRICE], worth * s.MEMORY + points
        row[s.GOING] = sold / worth
        for each in range(players):
            at = s.HEAD + each * s.BLOCK
            _note_bid(row, at, row[at + s.BID], points)
    merits = np.zeros(players)
    for seat in range(players):
        if money[seat] > money.min():
            merits[seat] = 1000 * row[s.HEAD + seat * s.BLOCK + s.OWNED] + money[seat]
    winners = (merits == merits.max()) & (merits > 0)
    return winners / max(1, winners.sum()), count


@njit(cache=True)
def play_many(seed, tables, seated, rules, networks, records):
    """`tables` has each game's players, lots, and whether the hands are equal.

    Gives each seat's share of each win, and where each game's records end.
    """
    shares, ends, count = np.zeros((len(tables), 7)), np.zeros(len(tables), np.int64), 0
    for game in range(len(tables)):
        np.random.seed(seed + game)
        players, lot_count, is_equal = tables[game]
        deck = _DECK.copy() if players * HAND_SIZE <= len(_DECK) else np.concatenate((_DECK, _DECK))
        np.random.shuffle(deck)
        hands = np.empty((players, HAND_SIZE), np.int64)
        for seat in range(players):
            cut = 0 if is_equal else seat * HAND_SIZE
            hands[seat] = np.sort(deck[cut : cut + HAND_SIZE])[::-1]
        lots = np.random.permutation(len(_POINTS))[:lot_count]
        shares[game, :players], count = play(
            hands, lots, is_equal == 1, seated[game], rules[game], networks, records, count
        )
        ends[game] = count
    return shares, ends


def new_records(room):
    """Features as the seat and as the judge see them, the open actions, the one taken, its
    probability, and the seat."""
    return (
        np.zeros((room, s.FEATURES), np.float32),
        np.zeros((room, s.FEATURES), np.float32),
        np.zeros((room, ACTIONS), np.bool_),
        np.zeros(room, np.int64),
        np.zeros(room, np.float32),
        np.zeros(room, np.int64),
    )
