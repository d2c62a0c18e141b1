"""What a teaching game is asked for, and what it reports of a learner."""

from collections.abc import Collection, Sequence
from typing import Literal, Self

import msgspec
from msgspec import Struct


class Plan(Struct, frozen=True, omit_defaults=True):
    """A lesson's set-up. `as_rules` and `of` serve those who start it like any other game."""

    kind: Literal["practice", "daily", "contest"] = "practice"
    deals: int = 100
    differences: bool = True
    # Practice: how many cards to begin with, and the mistakes to bring back.
    cards: int = 2
    weak: tuple[str, ...] = ()
    # Daily: its day's ordinal, and the streak that finishing it makes.
    day: int = 0
    streak: int = 0
    # Only in format 2. A table now says itself what it is part of.
    contest: str = ""
    # Practice begun before format 5 brings back the first mistake that fits an answer, and not the
    # likeliest. Its deals follow from that, so its log replays in no other way.
    first_fit: bool = False

    def as_rules(self) -> tuple[str, ...]:
        return (msgspec.json.encode(self).decode(),)

    @classmethod
    def of(cls, rules: Collection[str]) -> Self:
        return next((msgspec.json.decode(rule, type=cls) for rule in rules), cls())


class Mark(Struct, frozen=True, array_like=True):
    """One deal. `right` is whether the difference was, at the first try; None if not asked."""

    # How much further from the target than the best number was.
    beyond: int
    right: bool | None = None
    mistakes: tuple[str, ...] = ()


class Progress(Struct, frozen=True, array_like=True):
    deals: int = 0
    closest: int = 0
    sums: int = 0
    right: int = 0

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> Self:
        asked = [mark.right for mark in marks if mark.right is not None]
        return cls(len(marks), sum(not mark.beyond for mark in marks), len(asked), sum(asked))

    def __add__(self, other: "Progress") -> "Progress":
        mine, theirs = msgspec.structs.astuple(self), msgspec.structs.astuple(other)
        return Progress(*map(sum, zip(mine, theirs, strict=True)))

    def __sub__(self, other: "Progress") -> "Progress":
        return self + Progress(*(-count for count in msgspec.structs.astuple(other)))


def progress_in(game: object, state: object, seat: int) -> Progress | None:
    """A game that teaches has a method `progress`."""
    report = getattr(game, "progress", None)
    return report(state, seat) if report else None
