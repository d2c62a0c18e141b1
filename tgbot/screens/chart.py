"""What a game puts in its result picture: a row for each seat, and columns of bars."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Bars:
    heading: str
    # For each seat, its total after each step. The bar shows the steps and ends at the last.
    totals: Sequence[Sequence[int]]
    # The seats that this column has undone.
    losers: Collection[int] = ()
    # Drawn as a finishing line.
    limit: int | None = None


@dataclass(frozen=True)
class Chart:
    caption: str
    columns: Sequence[Bars]
    struck_out: Collection[int] = ()
