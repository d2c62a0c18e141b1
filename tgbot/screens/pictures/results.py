"""Drawing a game's chart: the players in the order of their places, each with their bars."""

from collections.abc import Sequence
from itertools import pairwise

from tgbot.games.interface import Result
from tgbot.i18n.words import Words
from tgbot.screens.chart import Bars, Chart
from tgbot.screens.names import SIGNS, Named, short_name, signs_of, whole_name
from tgbot.screens.pictures.canvas import Canvas
from tgbot.screens.pictures.lettering import drawable, shortened
from tgbot.screens.pictures.palette import (
    BAND,
    COLUMN_COLOURS,
    FAINT,
    FELT,
    GOLD,
    INK,
    RED,
    TRACK,
    WINNER_BAND,
)
from tgbot.screens.scene import Scene

CROWN = "M-14 10-16-8-7-1 0-12 7-1 16-8 14 10Z"

_WIDTH, _MARGIN, _HEADER, _FIRST_ROW, _ROW = 720, 28, 112, 168, 54
_NAME_AT, _NAME_ROOM, _NAME_SIZE, _COLUMNS_AT = 72, 196, 24, 280
_GAP, _BAR, _DIGIT = 16, 22, 16


def draw(scene: Scene, title: str, chart: Chart, result: Result) -> str:
    words = scene.words
    order = sorted(range(len(scene.names)), key=result.places.__getitem__)
    canvas = Canvas(_WIDTH, _middle(len(order)) - 8, words.language.right_to_left)
    canvas.box(0, 0, canvas.width, canvas.height, FELT)
    canvas.box(0, 0, canvas.width, _HEADER, BAND)
    canvas.box(0, _HEADER, canvas.width, 2, GOLD)
    canvas.text(_MARGIN, 42, title, 36, GOLD)
    canvas.text(_MARGIN, 85, chart.caption, 21, FAINT)
    names = legible_names(scene)
    for row, seat in enumerate(order):
        y, colour = _middle(row), INK
        if seat in result.winners:
            colour = GOLD
            canvas.box(12, y - _ROW / 2 + 3, _WIDTH - 24, _ROW - 6, WINNER_BAND, 12)
            canvas.shape(_MARGIN + 14, y, CROWN, GOLD)
        elif seat in chart.struck_out:
            colour = RED
            canvas.box(_MARGIN, y, _COLUMNS_AT - _GAP - _MARGIN, 2, RED)
        else:
            place = words.number(result.places[seat] + 1)
            canvas.text(_MARGIN + 14, y, place, 22, FAINT, "middle")
        name, sign = names[seat]
        canvas.text(_NAME_AT, y - 8 * bool(sign), name, _NAME_SIZE, colour)
        if sign:
            canvas.text(_NAME_AT, y + 14, sign, 16, FAINT)
    width = (_WIDTH - _MARGIN - _COLUMNS_AT + _GAP) / len(chart.columns)
    for number, bars in enumerate(chart.columns):
        usual = COLUMN_COLOURS[number % len(COLUMN_COLOURS)]
        colours = {
            seat: GOLD
            if seat in result.winners
            else RED
            if seat in bars.losers
            else FAINT
            if seat in chart.struck_out
            else usual
            for seat in order
        }
        _column(canvas, words, bars, colours, _COLUMNS_AT + number * width, width - _GAP)
    return canvas.svg()


def _middle(row: int) -> int:
    return _FIRST_ROW + _ROW * row + _ROW // 2


def legible_names(scene: Scene) -> list[tuple[str, str]]:
    return legible(scene.words, scene.everyone)[: len(scene.sitters)]


def legible(words: Words, people: Sequence[Named]) -> list[tuple[str, str]]:
    """What is left of each name once it is drawable and fits, and in words any sign that it has."""

    def fitted(name: str) -> str:
        kept = drawable(short_name(words, name))
        shown = kept if any(map(str.isalnum, kept)) else whole_name(words, "")
        return shortened(shown, _NAME_SIZE, _NAME_ROOM)

    everyone = [Named(each.id, fitted(each.name)) for each in people]
    in_words = (" ".join(words.say(SIGNS[sign]) for sign in own) for own in signs_of(everyone))
    return [*zip((each.name for each in everyone), in_words, strict=True)]


def _column(
    canvas: Canvas, words: Words, bars: Bars, colours: dict[int, str], x: float, width: float
) -> None:
    """`colours` has each seat, in the order of the rows."""
    finals = [totals[-1] if totals else 0 for totals in bars.totals]
    most = max(*finals, bars.limit or 1)
    start = x + _DIGIT * max(2, len(str(most))) + 10
    length = x + width - start
    heading_y = _FIRST_ROW - 24
    canvas.text(x, heading_y, bars.heading, 21, FAINT)
    for row, (seat, colour) in enumerate(colours.items()):
        y = _middle(row)
        canvas.text(start - 10, y, words.number(finals[seat]), 24, colour, "end")
        canvas.box(start, y - _BAR / 2, length, _BAR, TRACK, 4)
        for before, after in pairwise((0, *bars.totals[seat])):
            if after > before:
                step = max(1, length * (after - before) / most - 2)
                canvas.box(start + length * before / most, y - _BAR / 2, step, _BAR, colour, 4)
    if bars.limit:
        line = start + length * bars.limit / most
        canvas.box(line - 1, heading_y - 12, 3, _ROW * len(colours) + 34, INK)
        canvas.text(line - 10, heading_y, words.number(bars.limit), 21, INK, "end")
