"""A measured figure, and how a list of them is printed."""

from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    """Its target is `at_most` or `under`. With neither, it is there for comparison."""

    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    under: float | None = None
    rounds: Sequence[float] = ()

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:g} {self.unit}".strip()
        return "" if self.under is None else f"under {self.under:g} {self.unit}"

    @property
    def verdict(self) -> str:
        if self.at_most is not None:
            return "met" if self.value <= self.at_most else "MISSED"
        if self.under is not None:
            return "met" if self.value < self.under else "MISSED"
        return ""


def markdown_table(*rows: Sequence[str]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def tabulate(figures: Sequence[Figure]) -> str:
    return markdown_table(
        ("figure", "measured", "rounds", "target", "verdict"),
        *(
            (
                each.name,
                f"{_rounded(each.value)} {each.unit}".strip(),
                f"{_rounded(min(each.rounds))}–{_rounded(max(each.rounds))}" if each.rounds else "",
                each.target,
                each.verdict,
            )
            for each in figures
        ),
    )


def _rounded(value: float) -> str:
    decimals = 0 if value >= 100 else 1 if value >= 10 else 2
    return f"{value:.{decimals}f}"
