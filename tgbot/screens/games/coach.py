"""The coach of 1111-9999: a subtraction in columns, its keypad, and what went wrong in it."""

from functools import partial

from tgbot.games.digits.arithmetic import Column, columns, first_wrong_column
from tgbot.games.digits.mistakes import Mistake, mistake_in
from tgbot.games.digits.model import Answer, BackTo, Confirm, GoOn, KeyLeft, Play, Question
from tgbot.i18n.loose_reading import tidied
from tgbot.i18n.reading import Unreadable, fold, read_number
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import ANY_SEAT
from tgbot.screens.scene import Scene
from tgbot.screens.screen import CONFIRM, UNDO, Lines, Rows, aside, bold, in_rows

_PLACES = (later("Ones"), later("Tens"), later("Hundreds"), later("Thousands"))
_LOOK_AGAIN = (
    later("Not quite. Look again at the ones."),
    later("Not quite. Look again at the tens."),
    later("Not quite. Look again at the hundreds."),
    later("Not quite. Look again at the thousands."),
)
# What the learner is told, and what a teacher's report calls it.
MISTAKES = {
    Mistake.SWAPPED: (
        later("It looks as if the numbers changed places. Take the bottom one from the top one."),
        later("took the larger number from the smaller"),
    ),
    Mistake.ADDED: (
        later("It looks as if you added. Here we subtract."),
        later("added the numbers"),
    ),
    Mistake.SMALLER_FROM_LARGER: (
        later(
            "It looks as if you turned a column upside down. When the top digit is smaller, borrow."
        ),
        later("took the smaller digit from the larger in a column"),
    ),
    Mistake.ZERO_MINUS_N_IS_N: (
        later(
            "It looks as if you copied the digit under a 0. Nothing can be taken from 0, so borrow."
        ),
        later("copied the digit under a 0"),
    ),
    Mistake.ZERO_MINUS_N_IS_ZERO: (
        later("It looks as if you wrote 0 under a 0. Nothing can be taken from 0, so borrow."),
        later("wrote 0 under a 0"),
    ),
    Mistake.NOT_REDUCED: (
        later(
            "It looks as if you borrowed, but left the digit that lent as it was. "
            "It goes down by 1."
        ),
        later("borrowed without reducing the digit that lent"),
    ),
    Mistake.ZERO_LENDS_FREELY: (
        later(
            "The 0 does become 9, but it had to borrow too. The digit to its left goes down by 1."
        ),
        later("made a 0 into 9 without borrowing for it"),
    ),
    Mistake.STOPS_AT_ZERO: (
        later(
            "It looks as if your borrowing stopped at a 0. "
            "The 0 borrows from its left, and becomes 9."
        ),
        later("stopped borrowing at a 0"),
    ),
    Mistake.SKIPS_ZERO: (
        later(
            "It looks as if you jumped over a 0 to borrow. "
            "The loan passes through it, and leaves a 9."
        ),
        later("jumped over a 0 to borrow"),
    ),
    Mistake.BACKWARDS: (
        later(
            "The digits are right, but in reverse order. The keys fill the answer from the ones."
        ),
        later("wrote the digits in reverse order"),
    ),
    Mistake.SLIP: (
        later("Only that digit is wrong, and only by 1."),
        later("was out by 1 in one column"),
    ),
}
_OF_THE_WHOLE_SUM = (Mistake.SWAPPED, Mistake.ADDED, Mistake.BACKWARDS)
_UNDER_A_ZERO = (Mistake.ZERO_MINUS_N_IS_N, Mistake.ZERO_MINUS_N_IS_ZERO)
# Telegram trims ordinary spaces at the ends of a line.
_BLANK = "\u00a0"


def subtraction(words: Words, play: Play, answer: str | None = None) -> str:
    """The larger number less the smaller, with its answer or something in the answer's place."""
    larger, smaller = max(play.number, play.target), min(play.number, play.target)
    return words.row(larger, "−", smaller, "=", answer or play.difference)


def posed(words: Words, question: Question) -> str:
    """On one line, with what has been keyed so far."""
    return subtraction(words, question.play, "".join(_answer_cells(words, question)))


def _answer_cells(words: Words, question: Question) -> list[str]:
    width = len(str(max(question.play.number, question.play.target)))
    return ["_"] * (width - len(question.keyed)) + [*map(words.number, question.keyed)]


def borrows(words: Words, play: Play, reached: int) -> list[str]:
    """Over each digit that has borrowed or lent stands its new value, once it is reached."""

    def above(column: Column) -> str:
        if column.place < reached and (column.borrows or column.lent):
            return words.number(column.available)
        has_lent = column.place == reached and column.lent
        return words.number((column.top - 1) % 10) if has_lent else ""

    return [above(column) for column in columns(play.number, play.target)[::-1]]


def in_columns(words: Words, question: Question) -> list[str]:
    worked = columns(question.play.number, question.play.target)[::-1]

    def line(sign: str, cells: list[str]) -> str:
        text = "".join(cell.rjust(3, _BLANK) for cell in cells)
        return f"<code>{words.row(sign + text.rjust(3 * len(worked), _BLANK))}</code>"

    above = borrows(words, question.play, len(worked if question.revealed else question.keyed))
    right = [words.number(column.answer) for column in worked]
    return [
        *([line(_BLANK, above)] if any(above) else []),
        line(_BLANK, [words.number(column.top) for column in worked]),
        line("−", [words.number(column.bottom) for column in worked]),
        line("─", ["───"] * len(worked)),
        line(_BLANK, right if question.revealed else _answer_cells(words, question)),
    ]


def _as_keyed(words: Words, play: Play, answer: int) -> str:
    """70 in reverse is 07."""
    is_reversed = mistake_in(play.number, play.target, answer) is Mistake.BACKWARDS
    zeros = (len(str(play.difference)) - len(str(answer))) * is_reversed
    return words.row(*[0] * zeros, answer, between="")


def lesson(words: Words, question: Question) -> Lines:
    return [*_lead_in(words, question), *in_columns(words, question), *_steps(words, question)]


def advice(words: Words, question: Question) -> Lines:
    """The lesson without its columns."""
    return [*_lead_in(words, question), *_steps(words, question)]


def _lead_in(words: Words, question: Question) -> Lines:
    tried = [_as_keyed(words, question.play, answer) for answer in question.wrong]
    if not tried:
        return [aside(words, words.say("Begin with the ones."))]
    told = words.say("Here is how it goes:") if question.revealed else hint(words, question)
    return ["✖️ " + words.say("You answered: {answers}", answers=words.series(tried)), f"💡 {told}"]


def _steps(words: Words, question: Question) -> Lines:
    worked = columns(question.play.number, question.play.target) if question.revealed else ()
    return [line for each in worked for line in (_step(words, each), _how(words, each)) if line]


def hint(words: Words, question: Question) -> str:
    play, answer = question.play, question.wrong[-1]
    mistake = mistake_in(play.number, play.target, answer)
    if mistake in _OF_THE_WHOLE_SUM:
        return words.say(MISTAKES[mistake][0])
    if answer < 0:
        return words.say("A difference is never below 0. Take the bottom number from the top one.")
    if len(str(answer)) > len(str(larger := max(play.number, play.target))):
        return words.say(
            "That is too many digits. The answer cannot be more than {number}.", number=larger
        )
    column = first_wrong_column(play.number, play.target, answer)
    advice = [words.say(_LOOK_AGAIN[column.place])]
    if mistake in _UNDER_A_ZERO and _first_zero_is_a_one(play):
        advice.append(words.say("The 1 on top has lent, so it is 0 now."))
    if mistake:
        return "\n".join([*advice, words.say(MISTAKES[mistake][0])])
    if column.lent:
        advice.append(words.say("This column has to lend 1 to the one on its right."))
    if column.borrows:
        advice.append(words.say("The top digit is too small, so borrow 1 from the left."))
    elif not column.lent:
        advice.append(words.say("What is {sum}?", sum=words.row(column.top, "−", column.bottom)))
    return "\n".join(advice)


def _first_zero_is_a_one(play: Play) -> bool:
    """The child would look for that 0 in vain."""
    worked = columns(play.number, play.target)
    return next((each.lent for each in worked if each.bottom and each.top == each.lent), False)


def after_a_key(words: Words, before: Question | None, after: Question) -> tuple[str, bool]:
    """A pop-up, and whether it must be dismissed."""
    if before is None or after.wrong == before.wrong:
        return posed(words, after), False
    if after.revealed:
        return "\n".join(_worked_briefly(words, after.play)), True
    return hint(words, after), True


def _worked_briefly(words: Words, play: Play) -> list[str]:
    """For a pop-up, whose 200 characters have room to explain only the hardest step."""
    worked = columns(play.number, play.target)
    zero = next((each for each in worked if each.lent and not each.top), None)
    lines = (
        line
        for column in worked
        for line in (_step(words, column), _how(words, column) if column is zero else None)
    )
    return [*filter(None, lines), bold(subtraction(words, play))]


def _step(words: Words, column: Column) -> str:
    sum_ = words.row(column.available, "−", column.bottom, "=", column.answer)
    return f"{words.say(_PLACES[column.place])}: {sum_}"


def _how(words: Words, column: Column) -> str | None:
    """How the top digit became the number that is taken from."""
    top, now, left = column.top, column.available, column.top - 1
    if column.lent and not top:
        how = words.say(
            "0 has nothing to lend, so it borrows and becomes 10. It lends 1, and 9 is left."
        )
    elif column.lent and column.borrows:
        how = words.say(
            "{top} has lent 1, and is {left}. That is too small, so it borrows and becomes {now}.",
            top=top,
            left=left,
            now=now,
        )
    elif column.lent:
        how = words.say("{top} has lent 1, and is {left}.", top=top, left=left)
    elif column.borrows:
        how = words.say("{top} is too small, so it borrows and becomes {now}.", top=top, now=now)
    else:
        return None
    return aside(words, how)


def keypad(scene: Scene, question: Question, seat: int = ANY_SEAT) -> Rows:
    """On the board it names its seat: for anyone else, Erase would undo their own cards."""
    words, key = scene.words, partial(scene.move_button, seat=seat)
    if question.revealed:
        return [[key(f"{CONFIRM} " + words.say("Go on"), GoOn(), "success")]]
    keys = [key(words.number(digit % 10), KeyLeft(digit % 10)) for digit in range(1, 11)]
    undo = key(f"{UNDO} " + words.say("Erase"), BackTo(0))
    # A board does not show that a sum has been worked out, so there this also goes on from that.
    hand_in = Confirm(only_answer=seat == ANY_SEAT)
    confirm = key(f"{CONFIRM} " + words.say("Confirm"), hand_in, "success")
    return [*in_rows(keys, 5), [undo, confirm]]


def read_answer(text: str) -> Answer | Unreadable:
    """Never as cards: 10395 is what comes of adding."""
    number = read_number(tidied(text))
    if number is Unreadable.NEGATIVE and isinstance(
        size := read_number(fold(text).lstrip("- ")), int
    ):
        return Answer(-size)
    return number if isinstance(number, Unreadable) else Answer(number)
