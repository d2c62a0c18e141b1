"""The small steps of one deal: arranging the cards, and working out the difference."""

from msgspec.structs import replace

from tgbot.games.digits.arithmetic import digit_of, joined
from tgbot.games.digits.model import (
    HINT_STEPS,
    Answer,
    Arrange,
    BackTo,
    Cards,
    Confirm,
    DigitsFault,
    Draft,
    GoOn,
    Hint,
    Key,
    KeyLeft,
    Move,
    Order,
    Place,
    Question,
    TakeBack,
)
from tgbot.games.interface import Refusal

# One more than a difference has, so that someone who adds can be told so.
_LONGEST_ANSWER = 5


def arranged(cards: Cards, draft: Draft, move: Move) -> Draft | Refusal:
    placed = draft.order
    match move:
        case Place(position) if position not in range(len(cards)):
            return Refusal(DigitsFault.NO_SUCH_CARD)
        case Place(position) if position in placed:
            return Refusal(DigitsFault.ALREADY_PLACED)
        case Place(position):
            return replace(draft, order=(*placed, position), ready=False)
        case BackTo(length) if length not in range(len(placed)):
            return _cannot_undo(placed)
        case BackTo(length):
            return replace(draft, order=placed[:length], ready=False)
        case TakeBack():
            return arranged(cards, draft, BackTo(len(placed) - 1))
        case Confirm(only_answer=True):
            return Refusal(DigitsFault.NO_QUESTION)
        case Confirm() if len(placed) < len(cards):
            return Refusal(DigitsFault.UNFINISHED)
        case Confirm():
            return replace(draft, ready=True)
        case Arrange(number):
            order = _order_making(cards, number)
            return order if isinstance(order, Refusal) else replace(draft, order=order, ready=True)
        case Hint():
            return replace(draft, hints=min(HINT_STEPS, draft.hints + 1))
        case Key() | KeyLeft() | Answer() | GoOn():
            return Refusal(DigitsFault.NO_QUESTION)


def _cannot_undo(so_far: tuple[int, ...]) -> Refusal:
    return Refusal(DigitsFault.ALREADY_UNDONE if so_far else DigitsFault.NOTHING_TO_UNDO)


def _order_making(cards: Cards, number: int) -> Order | Refusal:
    if not 10 ** (len(cards) - 1) <= number < 10 ** len(cards):
        return Refusal(DigitsFault.NOT_FOUR_DIGITS)
    order: list[int] = []
    for digit in map(int, str(number)):
        free = [at for at, card in enumerate(cards) if digit_of(card) == digit and at not in order]
        if not free:
            return Refusal(DigitsFault.NOT_IN_HAND, (number, digit))
        order.append(free[0])
    return tuple(order)


def answered(question: Question, move: Move) -> Question | Refusal | None:
    """None once the question is done with."""
    keyed = question.keyed
    match move:
        case Confirm(only_answer=True) if question.revealed or not keyed:
            return Refusal(
                DigitsFault.WORKED_OUT if question.revealed else DigitsFault.NOTHING_KEYED
            )
        case GoOn() | Confirm() if question.revealed:
            return None
        case Key(digit) | KeyLeft(digit) if digit in range(10):
            if len(keyed) == _LONGEST_ANSWER:
                return Refusal(DigitsFault.ANSWER_TOO_LONG)
            is_left = isinstance(move, KeyLeft)
            return replace(question, keyed=(digit, *keyed) if is_left else (*keyed, digit))
        case BackTo(length) if length not in range(len(keyed)):
            return _cannot_undo(keyed)
        case BackTo(length):
            return replace(question, keyed=keyed[:length])
        case Confirm() if keyed:
            return answered(question, Answer(joined(keyed)))
        case Answer(difference) if abs(difference) >= 10**_LONGEST_ANSWER:
            return Refusal(DigitsFault.ANSWER_TOO_LONG)
        case Answer(difference) if difference == question.play.difference or question.revealed:
            return None
        case Answer(difference):
            return Question(question.play, wrong=(*question.wrong, difference))
        case _:
            return Refusal(DigitsFault.MUST_ANSWER)
