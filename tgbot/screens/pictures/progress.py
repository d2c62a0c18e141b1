"""A learner's weeks: how often the closest number was found, and the difference was right."""

from collections.abc import Sequence

from tgbot.games.lessons import Progress
from tgbot.i18n.words import Words
from tgbot.screens.pictures.canvas import Canvas
from tgbot.screens.pictures.palette import BAND, COLUMN_COLOURS, FAINT, FELT, GOLD, INK, TRACK

_WIDTH, _MARGIN, _HEADER, _FIRST_ROW, _ROW, _BAR = 720, 28, 76, 150, 50, 22
_COLUMNS_AT, _COLUMN, _FIGURES = 220, 244, 84


def progress_picture(words: Words, weeks: Sequence[tuple[int, Progress]]) -> str:
    """`weeks` are counted back from this one, the latest first."""
    canvas = Canvas(_WIDTH, _FIRST_ROW + len(weeks) * _ROW, words.language.right_to_left)
    canvas.box(0, 0, canvas.width, canvas.height, FELT)
    canvas.box(0, 0, canvas.width, _HEADER, BAND)
    canvas.text(_MARGIN, 38, words.say("Progress by week"), 32, GOLD)
    for column, heading in enumerate((words.say("Closest"), words.say("Right at once"))):
        canvas.text(_COLUMNS_AT + column * _COLUMN, _HEADER + 30, heading, 21, FAINT)
    for row, (ago, week) in enumerate(weeks):
        y = _FIRST_ROW + row * _ROW
        when = words.count("{n} week ago", "{n} weeks ago", ago) if ago else words.say("This week")
        canvas.text(_MARGIN, y, when, 21, INK)
        for column, (part, whole) in enumerate(
            ((week.closest, week.deals), (week.right, week.sums))
        ):
            x, length = _COLUMNS_AT + column * _COLUMN, _COLUMN - _FIGURES - 16
            if whole:
                share = words.say("{percent}%", percent=round(100 * part / whole))
                canvas.box(x, y - _BAR / 2, length, _BAR, TRACK, 5)
                canvas.box(x, y - _BAR / 2, length * part / whole, _BAR, COLUMN_COLOURS[column], 5)
                canvas.text(x + length + 10, y, share, 21, INK)
    return canvas.svg()
