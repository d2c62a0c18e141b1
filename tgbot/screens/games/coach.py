"""The coach of 1111-9999: the keypad, a hint, and the worked subtraction."""

from functools import partial

from tgbot.games.digits.arithmetic import Column, columns, first_wrong_column
from tgbot.games.digits.model import BackTo, Confirm, GoOn, Key, Play, Question
from tgbot.i18n.words import Words, later
from tgbot.screens.intents import ANY_SEAT
from tgbot.screens.scene import Scene
from tgbot.screens.screen import CONFIRM, UNDO, Lines, Rows, bold, in_rows

_PLACES = (later("Ones"), later("Tens"), later("Hundreds"), later("Thousands"))
_LOOK_AGAIN = (
    later("Not quite. Look again at the ones."),
    later("Not quite. Look again at the tens."),
    later("Not quite. Look again at the hundreds."),
    later("Not quite. Look again at the thousands."),
)


def subtraction(words: Words, play: Play, answer: str | None = None) -> str:
    """The larger number less the smaller, with its answer or something in the answer's place."""
    larger, smaller = max(play.number, play.target), min(play.number, play.target)
    return words.row(larger, "−", smaller, "=", answer or play.difference)


def posed(words: Words, question: Question) -> str:
    """The subtraction with what has been keyed so far."""
    keyed = "".join(map(words.number, question.keyed))
    return subtraction(words, question.play, keyed or "▢")


def lesson(words: Words, question: Question) -> Lines:
    if question.revealed:
        return ["💡 " + words.say("Here is how it goes:"), *worked(words, question.play)]
    asked: Lines = ["✏️ " + bold(posed(words, question))]
    return [*asked, "💡 " + hint(words, question)] if question.wrong else asked


def hint(words: Words, question: Question) -> str:
    play = question.play
    column = first_wrong_column(play.number, play.target, question.wrong[-1])
    advice = [words.say(_LOOK_AGAIN[column.place])]
    if column.lent:
        advice.append(words.say("Remember the 1 that this column lent."))
    if column.borrows:
        advice.append(words.say("The top digit is too small, so borrow 1 from the left."))
    elif not column.lent:
        advice.append(words.say("What is {sum}?", sum=words.row(column.top, "−", column.bottom)))
    return "\n".join(advice)


def worked(words: Words, play: Play) -> list[str]:
    steps = [_step(words, column) for column in columns(play.number, play.target)]
    return [*steps, bold(subtraction(words, play))]


def _step(words: Words, column: Column) -> str:
    sum_ = words.row(column.available, "−", column.bottom, "=", column.answer)
    place = words.say(_PLACES[column.place])
    if column.borrows:
        return words.say("{place}: borrow 1, {sum}", place=place, sum=sum_)
    return f"{place}: {sum_}"


def keypad(scene: Scene, question: Question, seat: int = ANY_SEAT) -> Rows:
    """On the board it names its seat: for anyone else, Erase would undo their own cards."""
    words, key = scene.words, partial(scene.move_button, seat=seat)
    if question.revealed:
        return [[key(f"{CONFIRM} " + words.say("Go on"), GoOn(), "success")]]
    keys = [key(words.number(digit % 10), Key(digit % 10)) for digit in range(1, 11)]
    undo = key(f"{UNDO} " + words.say("Erase"), BackTo(0))
    confirm = key(f"{CONFIRM} " + words.say("Confirm"), Confirm(), "success")
    return [*in_rows(keys, 5), [undo, confirm]]
