from itertools import combinations
from random import Random

import pytest

from tgbot.games.society.model import MONEY_DECK
from tgbot.games.society.payments import exact_amounts, ways_to_pay, without


def subsets(hand):
    cards = [card for card in hand if card]
    return {some for size in range(1, len(cards) + 1) for some in combinations(cards, size)}


def brute_force(sets, price):
    """The rule as it is worded, tried on every set of cards."""
    exact = {some for some in sets if sum(some) == price}
    one_higher = {some for some in sets if len(some) == 1 and some[0] > price}
    none_to_spare = {
        some
        for some in sets
        if sum(some) > price and all(sum(some) - card < price for card in some)
    }
    ways = sorted(exact or one_higher or none_to_spare, reverse=True)
    ways.sort(key=len)
    ways.sort(key=sum)
    return tuple(ways)


@pytest.mark.parametrize("size", range(1, 12))
def test_payments_agree_with_brute_force(size):
    chance = Random(size)
    for _ in range(60 // size):
        hand = tuple(sorted(chance.sample(MONEY_DECK * 2, size), reverse=True))
        sets = subsets(hand)
        assert exact_amounts(hand) == sorted({sum(some) for some in sets})
        for price in range(1, sum(hand) + 2):
            assert ways_to_pay(hand, price) == brute_force(sets, price), (hand, price)


@pytest.mark.parametrize(
    ("hand", "ways"),
    [
        pytest.param((10, 5, 3), [(5, 3)], id="exact before a higher card"),
        pytest.param((10, 5, 4), [(10,)], id="one higher card before a cheaper set"),
        pytest.param((12, 10), [(10,), (12,)], id="either higher card"),
        pytest.param((6, 5, 4), [(5, 4), (6, 4), (6, 5)], id="any two, the cheapest first"),
        pytest.param((8, 0, 0), [(8,)], id="zeros are never paid"),
        pytest.param((5, 5, 3, 3), [(5, 3)], id="equal cards are alike"),
        pytest.param((6, 4, 4, 1, 1), [(4, 4), (6, 1, 1)], id="the fewest cards first"),
        pytest.param((7, 6, 2, 1), [(7, 1), (6, 2)], id="the highest card first"),
        pytest.param((4, 3, 2, 2, 1), [(4, 3, 1), (4, 2, 2), (3, 2, 2, 1)], id="and so on down"),
    ],
)
def test_ways_to_pay_eight(hand, ways):
    assert list(ways_to_pay(hand, 8)) == ways


def test_paying_takes_one_of_two_equal_cards_and_keeps_the_order():
    assert without((9, 5, 5, 3, 0), (5, 3)) == (9, 5, 0)
