"""Simulated pupils who each always make one mistake, and how often the coach names it.

They work as on paper, and share no code with the coach.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from tgbot.games.digits.arithmetic import closest
from tgbot.games.digits.mistakes import Mistake, mistake_in
from tgbot.games.lessons import Plan
from tgbot.games.practice.dealing import deal

Pupil = Callable[[int, int, Random], int]


def _on_paper(
    borrow: Callable[[list[int], int], None],
    shortcut: Callable[[int, int], int | None] = lambda top, bottom: None,
) -> Pupil:
    """`borrow` rewrites the digits to the left of a column. `shortcut` may answer without it."""

    def pupil(larger: int, smaller: int, _: Random) -> int:
        top = [int(digit) for digit in str(larger)]
        bottom, written = [int(digit) for digit in str(smaller).zfill(len(top))], ""
        for column in reversed(range(len(top))):
            digit = top[column] - bottom[column]
            if digit < 0 and (digit := shortcut(top[column], bottom[column])) is None:
                borrow(top, column)
                digit = 10 + top[column] - bottom[column]
            written = str(digit)[-1] + written
        return int(written)

    return pupil


def _borrowing(zeros_become: int, *, goes_on: bool = True) -> Callable[[list[int], int], None]:
    def borrow(top: list[int], column: int) -> None:
        for left in reversed(range(column)):
            if top[left]:
                top[left] -= 1
                return
            top[left] = zeros_become
            if not goes_on:
                return

    return borrow


def _slipping(larger: int, smaller: int, chance: Random) -> int:
    digits = [int(digit) for digit in str(larger - smaller)]
    column = chance.randrange(len(digits))
    digits[column] += chance.choice([step for step in (-1, 1) if 0 <= digits[column] + step <= 9])
    return int("".join(map(str, digits)))


_RIGHTLY = _borrowing(9)
PUPILS: dict[Mistake, Pupil] = {
    Mistake.SWAPPED: lambda larger, smaller, _: smaller - larger,
    Mistake.ADDED: lambda larger, smaller, _: larger + smaller,
    Mistake.SMALLER_FROM_LARGER: _on_paper(_RIGHTLY, lambda top, bottom: bottom - top),
    Mistake.ZERO_MINUS_N_IS_N: _on_paper(_RIGHTLY, lambda top, bottom: None if top else bottom),
    Mistake.ZERO_MINUS_N_IS_ZERO: _on_paper(_RIGHTLY, lambda top, bottom: None if top else 0),
    Mistake.NOT_REDUCED: _on_paper(lambda top, column: None),
    Mistake.ZERO_LENDS_FREELY: _on_paper(_borrowing(9, goes_on=False)),
    Mistake.STOPS_AT_ZERO: _on_paper(_borrowing(0, goes_on=False)),
    Mistake.SKIPS_ZERO: _on_paper(_borrowing(0)),
    Mistake.BACKWARDS: lambda larger, smaller, _: int(str(larger - smaller)[::-1]),
    Mistake.SLIP: _slipping,
}


COMMONEST = (Mistake.SMALLER_FROM_LARGER, Mistake.NOT_REDUCED)
SIZES = (2, 3, 4)
# For each pupil, how often the coach named each mistake. None is for naming only the column.
Named = dict[Mistake, Counter[Mistake | None]]


def sums(size: int, deals: int) -> Iterator[tuple[int, int]]:
    """From practice with so many cards. Half are of the closest number, and half of any."""
    for number in range(deals):
        cards, target = deal(1, number, Plan(cards=size))
        aim = target if number % 2 else Random(number).randrange(10 ** (size - 1), 10**size)
        made = closest(cards, aim)
        yield max(made, target), min(made, target)


def measure(size: int, deals: int) -> tuple[Named, Named, int]:
    """Of all wrong answers; of those that no other pupil gives, slips aside; and for how many
    random wrong answers a mistake is claimed.
    """
    chance, claimed = Random(1), 0
    named: Named = {mistake: Counter() for mistake in PUPILS}
    alone: Named = {mistake: Counter() for mistake in PUPILS}
    for larger, smaller in sums(size, deals):
        right = larger - smaller
        given = {mistake: pupil(larger, smaller, chance) for mistake, pupil in PUPILS.items()}
        for mistake, answer in given.items():
            if answer != right:
                said = mistake_in(larger, smaller, answer)
                named[mistake][said] += 1
                others = (each for by, each in given.items() if by not in (mistake, Mistake.SLIP))
                alone[mistake][said] += answer not in others
        guess = (right + chance.randrange(1, 10**size)) % 10**size
        claimed += mistake_in(larger, smaller, guess) is not None
    return named, alone, claimed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pupils", description=__doc__)
    parser.add_argument("--deals", type=int, default=4000, help="of each size (%(default)s)")
    deals = parser.parse_args().deals
    measured = {size: measure(size, deals) for size in SIZES}
    print("| mistake | wrong answers | named | column only | another | by it alone | named |")
    print("|---" * 7 + "|")
    for mistake in PUPILS:
        said = sum((named[mistake] for named, _, _ in measured.values()), Counter())
        own = sum((alone[mistake] for _, alone, _ in measured.values()), Counter())
        counts = said[mistake], said[None], said.total() - said[mistake] - said[None]
        shares = " | ".join(f"{count / said.total():.0%}" for count in counts)
        print(
            f"| {mistake.replace('_', ' ')} | {said.total()} | {shares} | {own.total()} | "
            f"{own[mistake] / max(1, own.total()):.1%} |"
        )
    for size, (named, _, claimed) in measured.items():
        answers = sum(named[each].total() for each in COMMONEST)
        wrongly = answers - sum(named[each][each] + named[each][None] for each in COMMONEST)
        print(
            f"\n{size} cards: {wrongly} of the {answers} answers with the two commonest mistakes "
            f"are put down to another. A mistake is claimed for {claimed / deals:.1%} of random "
            "wrong answers."
        )


if __name__ == "__main__":
    main()
