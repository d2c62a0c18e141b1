"""What a game is given to look back on. One that can has a method `review`."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Turn(NamedTuple):
    """A move that the player made themselves."""

    before: Any
    move: Any


def review_in(game: object, states: Sequence[Any], turns: Sequence[Turn], seat: int) -> Any:
    """It may take seconds. None for a game that has nothing to say."""
    review = getattr(game, "review", None)
    return review(states, turns, seat) if review else None
