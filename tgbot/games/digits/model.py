"""1111-9999's cards, moves, state and views."""

from enum import StrEnum

from msgspec import Struct

# Suits play no part, so a card is its rank.
DECK = tuple(rank for rank in range(2, 11) for _ in range(4))
HAND_SIZE = 4
LIMITS = {2: 7500, 3: 7000, 4: 7000, 5: 6500, 6: 6500, 7: 6000, 8: 6000}

FINISH_ROUND = "finish_round"
WORK_IT_OUT = "work_it_out"

Cards = tuple[int, ...]
# Positions in a hand as dealt, since ranks repeat.
Order = tuple[int, ...]


class Place(Struct, frozen=True, array_like=True, tag="c"):
    """Add the card at this position to the draft."""

    position: int


class BackTo(Struct, frozen=True, array_like=True, tag="u"):
    """Keep only this many cards of the draft, or digits of the answer."""

    length: int


class TakeBack(Struct, frozen=True, array_like=True, tag="t"):
    """Take the last card off the draft. For the board, which cannot know how long that is."""


class Confirm(
    Struct, frozen=True, array_like=True, omit_defaults=True, repr_omit_defaults=True, tag="k"
):
    """Play the draft, or hand in the answer, as it stands.

    Without `only_answer`, it also goes on from a sum that has been worked out.
    """

    only_answer: bool = False


class Arrange(Struct, frozen=True, array_like=True, tag="n"):
    """Play a whole number, now or when the turn comes."""

    number: int


class Key(Struct, frozen=True, array_like=True, tag="d"):
    """Add a digit to the answer."""

    digit: int


class KeyLeft(Struct, frozen=True, array_like=True, tag="o"):
    """Add a digit to the left of the answer, which so fills from the ones."""

    digit: int


class Hint(Struct, frozen=True, array_like=True, tag="h"):
    """Ask for the next step towards the closest number."""


class Answer(Struct, frozen=True, array_like=True, tag="a"):
    difference: int


class GoOn(Struct, frozen=True, array_like=True, tag="g"):
    """Leave the worked subtraction."""


Move = Place | BackTo | Confirm | Arrange | Key | Answer | GoOn | KeyLeft | Hint | TakeBack

HINT_STEPS = 2


class DigitsFault(StrEnum):
    ALREADY_PLAYED = "already_played"
    ALREADY_PLACED = "already_placed"
    NO_SUCH_CARD = "no_such_card"
    NOTHING_TO_UNDO = "nothing_to_undo"
    ALREADY_UNDONE = "already_undone"
    UNFINISHED = "unfinished"
    NOT_FOUR_DIGITS = "not_four_digits"
    NOT_IN_HAND = "not_in_hand"  # numbers: the number, and a digit that the hand lacks
    NO_QUESTION = "no_question"
    MUST_ANSWER = "must_answer"
    ANSWER_TOO_LONG = "answer_too_long"
    NOTHING_KEYED = "nothing_keyed"
    WORKED_OUT = "worked_out"
    NO_HINTS = "no_hints"


class Draft(Struct, frozen=True, array_like=True):
    """Cards placed so far. A ready draft is played when the turn comes."""

    order: Order = ()
    ready: bool = False
    hints: int = 0


class Play(Struct, frozen=True, array_like=True):
    seat: int
    number: int
    target: int
    timed_out: bool = False

    @property
    def difference(self) -> int:
        return abs(self.number - self.target)


class Question(Struct, frozen=True):
    """Under "work it out": a play whose difference the mover has yet to give."""

    play: Play
    keyed: tuple[int, ...] = ()
    wrong: tuple[int, ...] = ()

    @property
    def revealed(self) -> bool:
        """The first wrong answer earns a hint, the second the worked subtraction."""
        return len(self.wrong) > 1


class Review(Struct, frozen=True, array_like=True):
    """A seat's latest play beside the best that its cards allowed."""

    round: int
    play: Play
    closest: int

    @property
    def found_closest(self) -> bool:
        return self.play.difference == abs(self.closest - self.play.target)


class Tally(Struct, frozen=True, array_like=True):
    """A seat's game so far: its score after each of its plays, and how many were the closest."""

    scores: tuple[int, ...] = ()
    closest: int = 0
    # Differences worked out, and how many of them were right at the first try.
    sums: int = 0
    right: int = 0

    @property
    def score(self) -> int:
        return self.scores[-1] if self.scores else 0


class Round(Struct, frozen=True):
    """A finished round, or the part of it that was played before the game ended."""

    number: int
    centre: Cards
    plays: tuple[Play, ...]
    scores: tuple[int, ...]


class State(Struct, frozen=True):
    seed: int
    dealer: int
    finish_round: bool
    work_it_out: bool
    tallies: tuple[Tally, ...]
    reviews: tuple[Review | None, ...]
    round: int = 0
    centre: Cards = ()
    hands: tuple[Cards, ...] = ()
    drafts: tuple[Draft, ...] = ()
    plays: tuple[Play, ...] = ()
    question: Question | None = None
    turn: int | None = None


class Hand(Struct, frozen=True):
    """The cards are face up; the draft, the keyed answer and the review are the owner's alone."""

    round: int
    cards: Cards
    target: int
    draft: Draft
    on_turn: bool
    played: bool
    question: Question | None
    review: Review | None


class View(Struct, frozen=True):
    dealer: int
    limit: int
    round: int
    centre: Cards
    hands: tuple[Cards, ...]
    targets: tuple[int, ...]
    plays: tuple[Play, ...]
    tallies: tuple[Tally, ...]
    question: Question | None
    turn: int | None
    hand: Hand | None
