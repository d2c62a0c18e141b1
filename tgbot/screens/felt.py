"""A game as the live page draws it. Text is final; what is called markup is Telegram's HTML.

A game's own screens build these, so a new field goes last, with a default.
"""

from typing import Literal

from msgspec import Struct

from tgbot.screens.screen import Button, Rows

# The tag of a move that is made of one number, which the page fills in.
NumberedMove = str


def numbered(move: type[Struct]) -> NumberedMove:
    return str(move.__struct_config__.tag)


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
    # One sign for each card.
    suits: str = ""
    # A role, such as the banker's.
    badge: Figure | None = None
    note: str = ""
    # How near it is to the end of the game, in hundredths.
    gauge: int | None = None


class Lot(Struct):
    sign: str
    name: str
    worth: Figure


class Card(Struct, omit_defaults=True):
    face: str
    # What it stands for once it is placed, if not its face; and that as a number.
    counts_as: str = ""
    value: int = 0
    suit: str = ""


class Bill(Struct):
    """What the chosen cards must add up to. A card that is worth nothing cannot be chosen."""

    price: int
    # Said of a choice that reaches the price, and yet is none of the legal picks.
    why_not: str


class Drafting(Struct):
    """Each card that is placed is sent at once, so that it stands if time runs out."""

    place: NumberedMove
    back_to: NumberedMove
    # It takes the number that the cards spell.
    confirm: NumberedMove
    stage: Literal["open", "confirmed", "played"] = "open"
    hint: object = None


class Holding(Struct):
    """Cards to `choose` some of, to put in `order`, or only to look at."""

    cards: list[Card]
    caption: str
    use: Literal["look", "choose", "order"] = "look"
    # Positions among the cards: those picked at first, and each legal pick with its button's data.
    picked: list[int] = []
    picks: list[tuple[list[int], str]] = []
    confirm: str = ""
    bill: Bill | None = None
    # With it, every order is legal, and `picks` is empty.
    drafting: Drafting | None = None


class Bidding(Struct):
    """Any amount from `least` to `most`, which is chosen with the holding's cards or a stepper."""

    least: int
    most: int
    # What each amount would really cost, if the cards cannot pay it exactly.
    dearer: dict[int, int]
    # Each is None while it cannot be made.
    bid: NumberedMove | None
    limit: NumberedMove | None
    passing: object
    bid_label: str
    limit_label: str
    pass_label: str


class Working(Struct):
    """A subtraction in columns, whose answer is keyed from the ones."""

    top: str
    bottom: str
    # What stands over the columns once no digit is keyed, one digit, and so on.
    borrows: list[list[str]]
    keyed: list[int]
    # Rises with each wrong answer.
    tries: int
    answer: NumberedMove
    # Once it has been worked out for them.
    solution: str = ""
    go_on: object = None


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
    # Of the row's cards.
    suits: str = ""
    # Markup at the felt's edge: what happened last, and what the signs mean.
    latest: str = ""
    legend: str = ""
    bidding: Bidding | None = None
    working: Working | None = None
    menu: list[Button] = []
    # What the reader is asked to do, in place of "Your turn".
    prompt: str = ""


# What a beat shows. The page has a pace for each, and for some a movement.
BeatKind = Literal["call", "move", "sale", "summary", "reveal"]


class Cue(Struct):
    kind: BeatKind
    # Whom it is about, and the cards that leave their hand.
    seat: int | None = None
    cards: list[str] = []


class Beat(Struct):
    """A moment that the game has passed since the page last looked. Its felt has no controls."""

    cue: Cue
    felt: Felt
