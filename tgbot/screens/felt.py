"""A game as the live page draws it. Text is final; what is called markup is Telegram's HTML."""

from typing import Literal

from msgspec import Struct

from tgbot.screens.screen import Rows


class Figure(Struct):
    sign: str
    value: str
    # For a screen reader.
    meaning: str


class Spot(Struct):
    """What lies before a seat."""

    figures: list[Figure] = []
    # Signs of what it owns, and its face-up cards.
    owned: list[str] = []
    cards: list[str] = []
    said: str = ""
    tone: Literal["", "leads", "out"] = ""


class Lot(Struct):
    sign: str
    name: str
    worth: Figure


class Card(Struct):
    face: str
    # What it stands for once it is placed.
    counts_as: str


class Holding(Struct):
    """Cards to `choose` some of, to put in `order`, or only to look at."""

    cards: list[Card]
    caption: str
    use: Literal["look", "choose", "order"] = "look"
    # Positions among the cards: those picked at first, and each legal pick with its button's data.
    picked: list[int] = []
    picks: list[tuple[list[int], str]] = []
    confirm: str = ""


class Felt(Struct):
    spots: list[Spot] = []
    lot: Lot | None = None
    row: list[str] = []
    # These four are markup.
    caption: str = ""
    status: str = ""
    lines: list[str] = []
    earlier: list[str] = []
    holding: Holding | None = None
    buttons: Rows = []
