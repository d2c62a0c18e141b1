"""The state and the view of 1111-9999 for one. Its moves are those of the game for several."""

from msgspec import Struct

from tgbot.games.digits.model import Cards, Draft, Question, Review
from tgbot.games.lessons import Mark, Plan
from tgbot.games.practice import _sheet


class Done(Struct, frozen=True, array_like=True):
    review: Review
    mark: Mark


class State(Struct, frozen=True):
    seed: int
    # Its `cards` and `weak` follow the learner.
    plan: Plan
    cards: Cards = ()
    target: int = 0
    draft: Draft = Draft()
    question: Question | None = None
    marks: tuple[Mark, ...] = ()
    last: Review | None = None
    # Successes in a row at this many cards, or below 0 failures.
    run: int = 0
    # In a contest, one for each mark. Deals done before format 5 have none.
    sheet: tuple[_sheet.Work, ...] = ()


class View(Struct, frozen=True):
    """All but the seed. It serves as the hand too."""

    plan: Plan
    cards: Cards
    target: int
    draft: Draft
    question: Question | None
    marks: tuple[Mark, ...]
    last: Review | None
