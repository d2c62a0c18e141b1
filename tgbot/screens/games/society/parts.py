"""The pieces that High Society's screens share."""

from functools import cache

from tgbot.games.society.model import (
    LUXURY_POINTS,
    Cards,
    View,
)
from tgbot.i18n.words import Words, later
from tgbot.screens.screen import Lines, bold

_LUXURIES = (
    ("🎩", later("Top hat")),
    ("🏺", later("Antique vase")),
    ("⌚", later("Gold watch")),
    ("🦚", later("Peacock")),
    ("🎻", later("Old violin")),
    ("🧶", later("Silk carpet")),
    ("🎹", later("Grand piano")),
    ("🖼️", later("Painting")),
    ("🐎", later("Thoroughbred")),
    ("💎", later("Diamond")),
    ("🏎️", later("Sports car")),
    ("🚁", later("Helicopter")),
    ("🛥️", later("Yacht")),
    ("🛩️", later("Private jet")),
    ("🏰", later("Palace")),
    ("🏝️", later("Private island")),
)
_LAST_LOTS = 4


def sign_of(luxury: int) -> str:
    return _LUXURIES[luxury][0]


def name_of(words: Words, luxury: int) -> str:
    return words.say(_LUXURIES[luxury][1])


@cache
def luxury_line(words: Words, luxury: int) -> str:
    points = words.count("{n} point", "{n} points", LUXURY_POINTS[luxury])
    return words.divided(f"{sign_of(luxury)} {bold(name_of(words, luxury))}", points)


def lot_lines(words: Words, view: View) -> Lines:
    assert view.luxury is not None
    return [_divider(words, view.number, view.lot_count), luxury_line(words, view.luxury)]


@cache
def _divider(words: Words, number: int, total: int) -> str:
    """It parts the seats from the lot, and takes less room than a blank line would."""
    count = words.say("Lot {number} of {total}", number=number, total=total)
    return f"─── {count} ───"


def sum_of(words: Words, cards: Cards) -> str:
    return words.row(*cards, between="+" if len(cards) > 5 else " + ")


def end_is_near(view: View) -> bool:
    return view.lot_count - view.number < _LAST_LOTS


def warning(words: Words) -> str:
    return "⚠️ " + words.say("Keep some money: at the end the poorest is out.")
