"""What people are called on every screen: short, and never like someone else.

A name is cut in one way wherever it stands. Those who would look alike each get a sign, which
follows from their id and not from their seat or rank, so they do not swap signs between screens.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from tgbot.i18n.direction import ZWNJ, tidy_name
from tgbot.i18n.lookalikes import looks_of
from tgbot.i18n.words import Words, later

COMPUTER = "🤖"

# With more, seven seats and the lot no longer fit a small phone's screen.
_LONGEST = 12
_BETWEEN_PARTS = re.compile(f"[ {ZWNJ}-]")
_COMPUTER_NAMES = (
    # Translators: computer players. In turn, an animal that your folk tales know as bold, one
    # that is thrifty, and one that is sly.
    later("Lion"),
    later("Squirrel"),
    later("Fox"),
    later("Tiger"),
    later("Ant"),
    later("Raven"),
    later("Eagle"),
    later("Beaver"),
)
# Not numbers, which would read as part of a bid.
SIGNS = {
    # Translators: these tell namesakes apart in pictures, where their emoji cannot be drawn.
    "🍎": later("apple"),
    "🍋": later("lemon"),
    "🍒": later("cherry"),
    "🍉": later("watermelon"),
    "🍌": later("banana"),
    "🍐": later("pear"),
    "🍑": later("peach"),
    "🥝": later("kiwi"),
    "🥕": later("carrot"),
    "🍄": later("mushroom"),
    "🌵": later("cactus"),
    "🌷": later("tulip"),
}


class Named(NamedTuple):
    """With no id it is a computer, which is marked as one and needs no other sign."""

    id: int | None
    name: str


def computer_named(words: Words, seat: int) -> Named:
    return Named(None, words.say(_COMPUTER_NAMES[seat % len(_COMPUTER_NAMES)]))


def whole_name(words: Words, name: str) -> str:
    # Translators: stands for someone whose name is blank.
    return name.replace(COMPUTER, "").strip() or words.say("Player")


def short_name(words: Words, name: str) -> str:
    """Long names often differ only at the end, so that is kept where it fits."""
    name = whole_name(words, name)
    if len(name) <= _LONGEST:
        return name
    first, *rest = _BETWEEN_PARTS.split(name)
    has_middle = len(rest) > 1 and not name.endswith("…")
    ends = f"{first}…{rest[-1]}" if has_middle else name
    return ends if len(ends) <= _LONGEST else tidy_name(name, _LONGEST)


def named(words: Words, name: str) -> str:
    """As markup, where nobody else is named."""
    return words.name(short_name(words, name))


def labels(words: Words, people: Sequence[Named]) -> tuple[str, ...]:
    """As plain text."""
    return told_apart([Named(each.id, short_name(words, each.name)) for each in people])


def told_apart(people: Sequence[Named]) -> tuple[str, ...]:
    pairs = zip(people, signs_of(people), strict=True)
    return tuple(f"{each.name}\u00a0{signs}" if signs else each.name for each, signs in pairs)


def signs_of(people: Sequence[Named]) -> list[str]:
    """Empty for anyone whose name is like no other."""
    looks = [looks_of(each.name) for each in people]
    bearers = Counter(look for own in looks for look in own)
    taken, signs = set(bearers), [""] * len(people)
    for at in sorted(range(len(people)), key=lambda each: people[each].id or 0):
        id_, name = people[at]
        if id_ is not None and any(bearers[look] > 1 for look in looks[at]):
            signs[at] = next(each for each in _signs_for(id_) if not taken & looks_of(name + each))
            taken |= looks_of(name + signs[at])
    return signs


def _signs_for(id_: int) -> Iterator[str]:
    """Their own first; then the others, and then pairs of them."""
    signs, own = [*SIGNS], id_ % len(SIGNS)
    for length in count(1):
        yield from map("".join, product(signs[own:] + signs[:own], repeat=length))
