"""The ways in which children go wrong in column subtraction.

Most are among the "bugs" of Brown and Burton (1978) and VanLehn (1990). Each is a procedure, and
explains a wrong answer if it leads to that very answer.
"""

from enum import StrEnum

from tgbot.games.digits.arithmetic import joined


class Mistake(StrEnum):
    SWAPPED = "swapped"
    ADDED = "added"
    SMALLER_FROM_LARGER = "smaller_from_larger"
    ZERO_MINUS_N_IS_N = "zero_minus_n_is_n"
    ZERO_MINUS_N_IS_ZERO = "zero_minus_n_is_zero"
    NOT_REDUCED = "not_reduced"
    # Borrowing across a zero. It becomes 9, but its own neighbour lends nothing;
    ZERO_LENDS_FREELY = "zero_lends_freely"
    # nothing at all is reduced, which gives the same answers as leaving the zero as 10;
    STOPS_AT_ZERO = "stops_at_zero"
    # or the next digit lends in its place, and the zero stays.
    SKIPS_ZERO = "skips_zero"
    BACKWARDS = "backwards"
    SLIP = "slip"


_COMMONEST = (Mistake.SMALLER_FROM_LARGER, Mistake.NOT_REDUCED)
# A slip can give any of several answers, so it is the least likely cause of each.
_BY_LIKELIHOOD = (
    _COMMONEST,
    tuple(each for each in Mistake if each not in (*_COMMONEST, Mistake.SLIP)),
    (Mistake.SLIP,),
)


def _digits(number: int, width: int) -> list[int]:
    return [number // 10**place % 10 for place in range(width)]


def _lend(top: list[int], place: int, mistake: Mistake) -> None:
    """Take one from this place, for the column to its right."""
    if place == len(top) or mistake is Mistake.NOT_REDUCED:
        return
    if top[place]:
        top[place] -= 1
    elif mistake is not Mistake.STOPS_AT_ZERO:
        top[place] = 0 if mistake is Mistake.SKIPS_ZERO else 9
        if mistake is not Mistake.ZERO_LENDS_FREELY:
            _lend(top, place + 1, mistake)


def _by_columns(larger: int, smaller: int, mistake: Mistake) -> int:
    width = len(str(larger))
    top, answer = _digits(larger, width), []
    for place, bottom in enumerate(_digits(smaller, width)):
        if top[place] >= bottom or mistake is Mistake.SMALLER_FROM_LARGER:
            answer.append(abs(top[place] - bottom) % 10)
        elif not top[place] and mistake in (
            Mistake.ZERO_MINUS_N_IS_N,
            Mistake.ZERO_MINUS_N_IS_ZERO,
        ):
            answer.append(bottom if mistake is Mistake.ZERO_MINUS_N_IS_N else 0)
        else:
            _lend(top, place + 1, mistake)
            answer.append(top[place] + 10 - bottom)
    return joined(reversed(answer))


def answers_with(mistake: Mistake, first: int, second: int) -> set[int]:
    """The wrong answers that this mistake gives. None, if the sum leaves it no room."""
    larger, smaller = max(first, second), min(first, second)
    width, right = len(str(larger)), larger - smaller
    match mistake:
        case Mistake.SWAPPED:
            answers = {-right, -right % 10**width}
        case Mistake.ADDED:
            answers = {larger + smaller, (larger + smaller) % 10**width}
        case Mistake.BACKWARDS:
            answers = {int(str(right)[::-1]), joined(_digits(right, width))}
        case Mistake.SLIP:
            answers = {
                right + step * 10**place
                for place, digit in enumerate(_digits(right, width))
                for step in (-1, 1)
                if 0 <= digit + step <= 9
            }
        case _:
            answers = {_by_columns(larger, smaller, mistake)}
    return answers - {right}


def mistake_in(first: int, second: int, answer: int) -> Mistake | None:
    """The likeliest that explains the answer. None if none does, or two are as likely."""
    for equally_likely in _BY_LIKELIHOOD:
        fitting = [each for each in equally_likely if answer in answers_with(each, first, second)]
        if fitting:
            return fitting[0] if len(fitting) == 1 else None
    return None
