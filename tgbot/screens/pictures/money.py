"""Everyone's money, lot by lot."""

from collections.abc import Sequence

from tgbot.i18n.words import Words
from tgbot.screens.pictures.canvas import Canvas
from tgbot.screens.pictures.palette import BAND, FAINT, FELT, GOLD, SEAT_COLOURS, TRACK

_WIDTH, _MARGIN, _HEADER, _LEFT, _TOP, _HEIGHT, _KEY_ROW, _GRID = 720, 28, 76, 76, 110, 340, 38, 20


def money_picture(
    words: Words, names: Sequence[str], money: Sequence[Sequence[int]], own: int
) -> str:
    bottom = _TOP + _HEIGHT
    height = bottom + 76 + (len(names) + 1) // 2 * _KEY_ROW
    canvas = Canvas(_WIDTH, height, words.language.right_to_left)
    canvas.box(0, 0, _WIDTH, height, FELT)
    canvas.box(0, 0, _WIDTH, _HEADER, BAND)
    canvas.text(_MARGIN, 38, words.say("Money after each lot"), 32, GOLD)
    most = -(-max(1, *(line[0] for line in money)) // _GRID) * _GRID
    length = _WIDTH - _LEFT - _MARGIN
    step = length / max(1, len(money[0]) - 1)
    for amount in range(0, most + 1, _GRID):
        y = bottom - _HEIGHT * amount / most
        canvas.box(_LEFT, y - 1, length, 2, TRACK)
        canvas.text(_LEFT - 12, y, words.number(amount), 21, FAINT, "end")
    for lot in range(2, len(money[0]), 2):
        canvas.text(_LEFT + lot * step, bottom + 26, words.number(lot), 21, FAINT, "middle")
    for seat in sorted(range(len(names)), key=lambda each: each == own):
        colour = GOLD if seat == own else SEAT_COLOURS[seat % len(SEAT_COLOURS)]
        points = [
            (_LEFT + lot * step, bottom - _HEIGHT * amount / most)
            for lot, amount in enumerate(money[seat])
        ]
        canvas.line(points, colour, 7 if seat == own else 4)
        x, y = _MARGIN + seat % 2 * _WIDTH // 2, bottom + 76 + seat // 2 * _KEY_ROW
        canvas.box(x, y - 4, 30, 8, colour, 4)
        canvas.text(x + 42, y, names[seat], 23, colour)
    return canvas.svg()
