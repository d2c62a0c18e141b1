"""Numbers made of cards, and subtraction as a child writes it."""

from collections.abc import Iterable
from itertools import permutations

from msgspec import Struct

from tgbot.games.digits.model import HAND_SIZE, Cards  # noqa: F401  (a released name)


def digit_of(card: int) -> int:
    return 1 if card == 10 else card


def joined(digits: Iterable[int]) -> int:
    number = 0
    for digit in digits:
        number = number * 10 + digit
    return number


def number_of(cards: Iterable[int]) -> int:
    return joined(map(digit_of, cards))


def numbers_from(cards: Cards) -> list[int]:
    return sorted({number_of(order) for order in permutations(cards)})


def closest(cards: Cards, target: int) -> int:
    return min(numbers_from(cards), key=lambda number: abs(number - target))


class Column(Struct, frozen=True):
    """One column of a subtraction. `place` is 0 for the ones, 1 for the tens, and so on."""

    place: int
    top: int
    bottom: int
    lent: bool
    borrows: bool

    @property
    def available(self) -> int:
        """The top digit after lending to the right and borrowing from the left."""
        return self.top - self.lent + 10 * self.borrows

    @property
    def answer(self) -> int:
        return self.available - self.bottom


def columns(first: int, second: int) -> list[Column]:
    """The larger number less the smaller, from the ones up."""
    larger, smaller = max(first, second), min(first, second)
    worked: list[Column] = []
    lent = False
    for place in range(len(str(larger))):
        top, bottom = larger // 10**place % 10, smaller // 10**place % 10
        worked.append(Column(place, top, bottom, lent, borrows=top - lent < bottom))
        lent = worked[-1].borrows
    return worked


def first_wrong_column(first: int, second: int, answer: int) -> Column:
    """Where a wrong answer first goes astray, from the ones up. Failing that, the last column."""
    worked = columns(first, second)
    wrong = (each for each in worked if each.answer != answer // 10**each.place % 10)
    return next(wrong, worked[-1])
