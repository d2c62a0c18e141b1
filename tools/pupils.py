"""Simulated pupils who each always make one mistake, and how often the coach names it.

They work as on paper, and share no code with the coach.
"""

import argparse
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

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


class Row(NamedTuple):
    wrong: int
    named: int
    # Of the wrong answers, those that no other pupil gives.
    only_theirs: int
    only_theirs_named: int


def _sums(deals: int) -> Iterator[tuple[int, int]]:
    """From practice with four cards. Half are of the closest number, and half of any."""
    for number in range(deals):
        cards, target = deal(1, number, Plan(cards=4))
        made = (
            closest(cards, target)
            if number % 2
            else closest(cards, Random(number).randrange(1000, 9999))
        )
        yield max(made, target), min(made, target)


def _is_a_slip(right: int, answer: int) -> bool:
    gaps = [abs(int(a) - int(b)) for a, b in zip(f"{right:05}", f"{abs(answer):05}", strict=True)]
    return answer >= 0 and sum(gaps) == 1


def measure(deals: int) -> tuple[dict[Mistake, Row], float]:
    """And the share of random wrong answers for which a mistake is claimed."""
    chance, counts, claimed = Random(1), {mistake: [0] * 4 for mistake in PUPILS}, 0
    for larger, smaller in _sums(deals):
        right = larger - smaller
        given = {mistake: pupil(larger, smaller, chance) for mistake, pupil in PUPILS.items()}
        for mistake, answer in given.items():
            if answer != right:
                others = [
                    each for other, each in given.items() if other not in (mistake, Mistake.SLIP)
                ]
                alone = answer not in others and (
                    mistake is Mistake.SLIP or not _is_a_slip(right, answer)
                )
                named = mistake_in(larger, smaller, answer) is mistake
                for at, counted in enumerate((True, named, alone, alone and named)):
                    counts[mistake][at] += counted
        guess = (right + chance.randrange(1, 10_000)) % 10_000
        claimed += mistake_in(larger, smaller, guess) is not None
    return {mistake: Row(*row) for mistake, row in counts.items()}, claimed / deals


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pupils", description=__doc__)
    parser.add_argument("--deals", type=int, default=2000, help="default: %(default)s")
    rows, claimed = measure(parser.parse_args().deals)
    print(
        "| mistake | wrong answers | named | explained by it alone | named |\n|---|---|---|---|---|"
    )
    for mistake, row in rows.items():
        alone = f"{row.only_theirs_named / row.only_theirs:.1%}" if row.only_theirs else "-"
        name = mistake.replace("_", " ")
        print(
            f"| {name} | {row.wrong} | {row.named / row.wrong:.0%} | {row.only_theirs} | {alone} |"
        )
    print(f"\nA mistake is claimed for {claimed:.1%} of random wrong answers.")


if __name__ == "__main__":
    main()
