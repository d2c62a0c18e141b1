"""High Society, compiled: some thousands of games a second. A test holds it to the real game.

A network bids and pays as the hard player does, and a simple rule pays the suggested way.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from tgbot.games.interface import style_of
from tgbot.games.society import computer
from tgbot.games.society import sight as s
from tgbot.games.society.model import HAND_SIZE, LUXURY_POINTS, MONEY_DECK
from tgbot.games.society.network import ACTIONS, WIDTH, _layers
from tools.training.formula import bid_by_formula
from tools.training.simple_rules import bid_by

# What a seat holds.
NETWORK, RULE, FORMULA = 0, -1, -2
NO_ORDER = -1
MOST_MONEY = 15 * HAND_SIZE
# What is recorded of the network: nothing, its decisions, or how it stands before each lot.
NOTHING, DECISIONS, PROSPECTS = range(3)
# Prospects are also recorded at this part of its decisions.
_IN_MID_LOT = 0.05
_POINTS = np.array(LUXURY_POINTS)
_DECK = np.array(MONEY_DECK)
_COMMON_PRICES = (2 << computer.COMMON_PRICES_UP_TO) - 1
_LIKINGS = np.array([computer._LIKING_FOR_RAISES[style_of(seat)] for seat in range(7)], np.float32)

_SECOND_LAYER = s.FEATURES + 1
_LAST_LAYER = _SECOND_LAYER + WIDTH + 1

_features = njit(cache=True, fastmath=True)(s.features)
_note_bid, _note_sale, _least_for, _estimate, _put_lot_back = map(
    njit(cache=True), (s.note_bid, s._note_sale, s._least_for, s._estimate, s._put_lot_back)
)


class Records(NamedTuple):
    """A line for each decision or prospect."""

    # The features as the seat sees them, and with everyone's money known.
    seen: np.ndarray
    known: np.ndarray
    is_open: np.ndarray
    taken: np.ndarray
    chances: np.ndarray
    seats: np.ndarray
    # It was a pass on a lot that nobody bought.
    wasted: np.ndarray


def new_records(room):
    return Records(
        *(np.zeros((room, s.FEATURES), np.float32) for _ in range(2)),
        np.zeros((room, ACTIONS), np.bool_),
        np.zeros(room, np.int64),
        np.zeros(room, np.float32),
        np.zeros(room, np.int64),
        np.zeros(room, np.bool_),
    )


def as_lines(layers):
    """A network as the simulator takes it: lines of one length, with the last layer turned."""
    first, second, last = layers
    biases = np.pad(last[-1], (0, WIDTH - ACTIONS))
    return np.vstack((first, second, last[:-1].T, biases))


def shipped_network():
    return as_lines(_layers()[:3])


class LineUps(NamedTuple):
    """A line for each game."""

    # Its players, its lots, and whether the hands are equal.
    tables: np.ndarray
    seated: np.ndarray
    rules: np.ndarray
    # A seat, and the lots from and before which it goes by its rule though it holds a network.
    lapses: np.ndarray


class Results(NamedTuple):
    """A line for each game."""

    # Each seat's share of the win, and whether it was not out.
    shares: np.ndarray
    survived: np.ndarray
    withdrawn: np.ndarray
    # Where its records end.
    ends: np.ndarray


@njit(cache=True)
def exact_amounts(hand, payable):
    """A hand is its cards, highest first, with -1 for those that are gone."""
    payable[:] = False
    payable[0], total = True, 0
    for card in hand[::-1]:
        if card > 0:
            for amount in range(total, -1, -1):
                payable[amount + card] |= payable[amount]
            total += card


@njit(cache=True)
def _pay(hand, price, is_hard, sums):
    """Takes the payment out of the hand, and gives its sum. `sums` is room to work in."""
    held = np.flatnonzero(hand > 0)[::-1]
    best, best_rank, sums[0] = 0, 1 << 40, 0
    for bit in range(len(held)):
        for way in range(1 << bit, 2 << bit):
            total = sums[way] = sums[way - (1 << bit)] + hand[held[bit]]
            rank = (0 if total == price else 1 if way == 1 << bit else 2) * 256 + total
            if total < price or rank > best_rank >> 10:
                continue
            count, payable, flexibility = 0, 1, 0
            for each in range(len(held)):
                count += way >> each & 1
                if is_hard and not way >> each & 1:
                    payable = (payable | payable << hand[held[each]]) & _COMMON_PRICES
            while payable:
                payable, flexibility = payable & payable - 1, flexibility + 1
            rank = rank << 10 | (32 - flexibility) << 4 | count
            # On a tie the later way has the higher cards.
            if rank <= best_rank:
                best, best_rank = way, rank
    for bit in range(len(held)):
        if best >> bit & 1:
            hand[held[bit]] = -1
    return sums[best]


@njit(cache=True, fastmath=True)
def _layer(lines, values, least, out, used):
    """Inputs at or under `least` count as 0. Four lines are added at once, which is quicker."""
    count = 0
    for each in range(len(values)):
        used[count] = each
        count += values[each] > least
    for unit in range(WIDTH):
        out[unit] = lines[len(values), unit]
    for at in range(0, count - 3, 4):
        a, b, c, d = used[at], used[at + 1], used[at + 2], used[at + 3]
        va, vb, vc, vd = values[a], values[b], values[c], values[d]
        for unit in range(WIDTH):
            out[unit] += (
                va * lines[a, unit]
                + vb * lines[b, unit]
                + vc * lines[c, unit]
                + vd * lines[d, unit]
            )
    for at in range(count - count % 4, count):
        a = used[at]
        va = values[a]
        for unit in range(WIDTH):
            out[unit] += va * lines[a, unit]


@njit(cache=True, fastmath=True)
def _act(lines, seen, row, scratch, used, has_style):
    """The action, and its probability."""
    first, second, odds = scratch[0], scratch[1], scratch[2]
    _layer(lines, seen, np.float32(-1e9), first, used)
    _layer(lines[_SECOND_LAYER:], first, np.float32(0), second, used)
    for action in range(ACTIONS):
        score = lines[-1, action]
        for unit in range(WIDTH):
            score += max(second[unit], np.float32(0)) * lines[_LAST_LAYER + action, unit]
        odds[action] = score
    for action in range(1, ACTIONS):
        if not row[s.RAISES + action - 1]:
            odds[action] = -1e9
    best, staying, swayed = odds[:ACTIONS].max(), 0.0, 1e-30
    for action in range(ACTIONS):
        odds[action] = np.exp(odds[action] - best)
        if action:
            staying += odds[action]
            odds[action] *= _LIKINGS[int(row[s.SEAT]), action - 1] if has_style else 1
            swayed += odds[action]
    left = np.random.random() * (odds[0] + staying)
    for action in range(ACTIONS - 1, 0, -1):
        left -= odds[action] * staying / swayed
        if left < 0:
            return action, odds[action] / (odds[0] + staying)
    return 0, odds[0] / (odds[0] + staying)


@njit(cache=True)
def _look_at_money(row, seat, money, is_exact):
    """Gives the average of the cards that the seat has not seen."""
    players = len(money)
    decks = 1 if players * HAND_SIZE <= len(_DECK) else 2
    unseen, worth = decks * len(_DECK) - HAND_SIZE, decks * _DECK.sum() - money[seat]
    for other in range(players):
        at = s.HEAD + other * s.BLOCK
        unseen -= (HAND_SIZE - row[at + s.CARDS]) * (other != seat)
        worth -= row[at + s._SPENT]
    for other in range(players):
        at = s.HEAD + other * s.BLOCK
        row[at + s.MONEY] = money[other]
        if not is_exact and other != seat and money[other]:
            estimate = _estimate(worth / unseen, row[at + s.CARDS], row[at + s._SPENT])
            row[at + s.MONEY] = max(estimate, row[at + s.BID])
    row[s.SEAT], row[s.IS_EXACT] = seat, is_exact
    return worth / unseen


@njit(cache=True)
def _look_at_hand(row, payable, money):
    row[s._SMALL_SUMS] = payable[1 : s._SMALL + 1].sum()
    for number in range(ACTIONS - 1):
        row[s.RAISES + number] = _exact_from(int(np.ceil(_least_for(row, number))), money, payable)


@njit(cache=True)
def _exact_from(least, most, payable):
    for amount in range(least, most + 1):
        if payable[amount]:
            return amount
    return 0


@njit(cache=True)
def _show_lot(row, lots, number, money):
    points, left = _POINTS[lots[number]], len(lots) - 1 - number
    unsold = _POINTS.sum() - _POINTS[lots[: number + 1]].sum()
    row[s.POINTS], row[s.PRICE], row[s.LOTS_LEFT] = points, 0, left
    row[s.TO_COME] = unsold * left / (len(_POINTS) - 1 - number) if left else 0
    for seat in range(len(money)):
        row[s.HEAD + seat * s.BLOCK + s.STANDING] = s.YET_TO_SPEAK if money[seat] else s.OUT
        row[s.HEAD + seat * s.BLOCK + s.BID] = 0


@njit(cache=True)
def _close_lot(row, players):
    reached = row[s.HEAD + s.BID :: s.BLOCK][:players]
    _note_sale(row, reached, row[s.POINTS])
    for seat in range(players):
        _note_bid(row, s.HEAD + seat * s.BLOCK, reached[seat], row[s.POINTS])


@njit(cache=True)
def _shares(row, money):
    merits = np.zeros(len(money))
    for seat in range(len(money)):
        if money[seat] > money.min():
            merits[seat] = 1000 * row[s.HEAD + seat * s.BLOCK + s.OWNED] + money[seat]
    winners = (merits == merits.max()) & (merits > 0)
    return winners / max(1, winners.sum())


@njit(cache=True)
def _is_judged(seat, number, seated, lapse, wanted):
    """Not before a lapse is over, since the judge is to assume sound play from here on."""
    is_sound = seat != lapse[0] or number >= lapse[2]
    return wanted == PROSPECTS and seated[seat] == NETWORK and is_sound


@njit(cache=True)
def play_on(row, hands, lots, turn, orders, seated, rules, lapse, network, wanted, records, count):
    """From the middle of the auction that `row` shows, with seat 0 as banker. `hands`, `row` and
    `orders`, which are limits on this lot, are used up.

    Gives each seat's share of the win, its money, the lots withdrawn, and the new `count` of
    records.
    """
    players, is_equal, money = len(hands), row[s.IS_EXACT] > 0, np.maximum(hands, 0).sum(axis=1)
    scratch, spare = np.zeros((3, WIDTH), np.float32), np.zeros(s.FEATURES, np.float32)
    used = np.zeros(max(WIDTH, s.FEATURES) + 1, np.uint64)
    payable, sums = (
        np.zeros((players, MOST_MONEY + 1), np.bool_),
        np.empty(1 << HAND_SIZE, np.int64),
    )
    for seat in range(players):
        exact_amounts(hands[seat], payable[seat])
    prices, overpaid = np.zeros(len(lots)), np.zeros(players)
    first = len(lots) - 1 - int(row[s.LOTS_LEFT])
    for number in range(first, len(lots)):
        if number > first:
            _show_lot(row, lots, number, money)
            turn, orders[:] = 0, NO_ORDER
        bidding, highest = 0, -1
        for seat in range(players):
            standing = row[s.HEAD + seat * s.BLOCK + s.STANDING]
            bidding += standing != s.OUT
            highest = seat if standing == s.HIGHEST else highest
            if count < len(records.seats) and _is_judged(seat, number, seated, lapse, wanted):
                _look_at_money(row, seat, money, is_equal)
                _look_at_hand(row, payable[seat], money[seat])
                before = row.copy()
                _put_lot_back(before)
                _features(before, records.seen[count])
                records.seats[count] = seat
                count += 1
        seat, opened = turn - 1, count
        while bidding > (highest >= 0):
            seat = (seat + 1) % players
            at = s.HEAD + seat * s.BLOCK
            if row[at + s.STANDING] == s.OUT or seat == highest:
                continue
            unseen_card = _look_at_money(row, seat, money, is_equal)
            if orders[seat] != NO_ORDER:
                bid = _exact_from(int(row[s.PRICE]) + 1, orders[seat], payable[seat])
            elif seated[seat] == RULE or (seat == lapse[0] and lapse[1] <= number < lapse[2]):
                luck, whim = np.random.random(), np.random.random()
                bid = bid_by(rules[seat], row, payable[seat], luck, whim)
            elif money[seat] <= row[s.PRICE]:
                bid = 0
            elif seated[seat] == FORMULA:
                sold = prices[:number], _POINTS[lots[:number]]
                bid = bid_by_formula(
                    row, payable[seat], money, unseen_card, overpaid, sold[0], sold[1]
                )
            else:
                _look_at_hand(row, payable[seat], money[seat])
                is_kept = wanted == DECISIONS and count < len(records.seats)
                seen = records.seen[count] if is_kept else spare
                _features(row, seen)
                action, chance = _act(network, seen, row, scratch, used, not is_kept)
                bid = int(row[s.RAISES + action - 1]) if action else 0
                has_room = count < len(records.seats)
                is_judged = has_room and _is_judged(seat, number, seated, lapse, wanted)
                if is_judged and np.random.random() < _IN_MID_LOT:
                    records.seen[count], records.seats[count] = seen, seat
                    count += 1
                if is_kept:
                    records.taken[count], records.chances[count] = action, chance
                    records.seats[count], records.is_open[count, 0] = seat, True
                    for each in range(1, ACTIONS):
                        records.is_open[count, each] = row[s.RAISES + each - 1] > 0
                    _look_at_money(row, seat, money, True)
                    row[s.IS_EXACT] = is_equal
                    _features(row, records.known[count])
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
            at = s.HEAD + highest * s.BLOCK
            paid = _pay(hands[highest], int(row[s.PRICE]), seated[highest] != RULE, sums)
            money[highest] -= paid
            exact_amounts(hands[highest], payable[highest])
            row[at + s.CARDS] = (hands[highest] >= 0).sum()
            row[at + s.OWNED] += row[s.POINTS]
            row[at + s._SPENT] += paid
            prices[number] = row[s.PRICE]
            overpaid[highest] += paid - row[s.PRICE]
        records.wasted[opened:count] = highest < 0
        _close_lot(row, players)
    return _shares(row, money), money, (prices[first:] == 0).sum(), count


@njit(cache=True)
def opening_row(hands, lots, is_equal):
    row = np.zeros(s.LENGTH)
    row[s.PLAYERS], row[s.LOT_COUNT], row[s.IS_EXACT] = len(hands), len(lots), is_equal
    for seat in range(len(hands)):
        row[s.HEAD + seat * s.BLOCK + s.CARDS] = HAND_SIZE
    _show_lot(row, lots, 0, hands.sum(axis=1))
    return row


@njit(cache=True, nogil=True)
def play_many(seed, line_ups, network, wanted, records):
    games, count = len(line_ups.tables), 0
    shares, survived = np.zeros((games, 7)), np.zeros((games, 7))
    withdrawn, ends = np.zeros(games), np.zeros(games, np.int64)
    for game in range(games):
        np.random.seed(seed + game)
        players, lot_count, is_equal = line_ups.tables[game]
        deck = _DECK.copy() if players * HAND_SIZE <= len(_DECK) else np.concatenate((_DECK, _DECK))
        np.random.shuffle(deck)
        hands = np.empty((players, HAND_SIZE), np.int64)
        for seat in range(players):
            cut = 0 if is_equal else seat * HAND_SIZE
            hands[seat] = np.sort(deck[cut : cut + HAND_SIZE])[::-1]
        lots = np.random.permutation(len(_POINTS))[:lot_count]
        shares[game, :players], money, withdrawn[game], count = play_on(
            opening_row(hands, lots, is_equal), hands, lots, 0, np.full(7, NO_ORDER),
            line_ups.seated[game], line_ups.rules[game], line_ups.lapses[game],
            network, wanted, records, count,
        )  # fmt: skip
        survived[game, :players], ends[game] = money > money.min(), count
    return Results(shares, survived, withdrawn, ends)
