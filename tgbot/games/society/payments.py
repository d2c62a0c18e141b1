"""The ways in which a hand can pay a price."""

from collections import Counter
from functools import lru_cache

from tgbot.games.society.model import Cards


@lru_cache(maxsize=1024)
def ways_to_pay(hand: Cards, price: int) -> tuple[Cards, ...]:
    """Every legal payment, the suggested one first. Cards of equal value are alike."""
    enough = _sets_reaching(tuple(card for card in hand if card), price)
    ways = (
        [cards for cards in enough if sum(cards) == price]
        or [cards for cards in enough if len(cards) == 1]
        or enough
    )
    return tuple(sorted(ways, key=lambda way: (sum(way), len(way), [-card for card in way])))


def _sets_reaching(cards: Cards, price: int) -> list[Cards]:
    """Sets worth at least the price from which no card can be dropped.

    Cards are taken highest first, so a set that has only just reached the price has none to spare.
    """
    found: list[Cards] = []
    for index, card in enumerate(cards):
        if index and card == cards[index - 1]:
            continue
        if card >= price:
            found.append((card,))
        else:
            found += [(card, *rest) for rest in _sets_reaching(cards[index + 1 :], price - card)]
    return found


def exact_amounts(hand: Cards) -> list[int]:
    """The prices that the hand can pay with nothing lost, in rising order."""
    reachable = 1
    for card in hand:
        reachable |= reachable << card
    return [amount for amount in range(1, sum(hand) + 1) if reachable >> amount & 1]


def next_bid(hand: Cards, price: int, limit: int) -> int | None:
    """The least raise that the hand pays exactly, if the limit allows it.

    Any other bid would cost at least as much as one of these, so nothing is lost by leaving it out.
    """
    return next((amount for amount in exact_amounts(hand) if price < amount <= limit), None)


def without(hand: Cards, paid: Cards) -> Cards:
    return tuple((Counter(hand) - Counter(paid)).elements())
