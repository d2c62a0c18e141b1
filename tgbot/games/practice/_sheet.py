"""What a pupil did in each deal of a contest, for the teacher's spreadsheet."""

from msgspec import Struct

from tgbot.games.digits.model import Cards


class Work(Struct, frozen=True, array_like=True):
    cards: Cards
    target: int
    number: int
    best: int
    # The answers that were wrong, in the order given.
    wrong: tuple[int, ...] = ()
