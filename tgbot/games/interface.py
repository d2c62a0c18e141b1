"""What every game offers to the table that hosts it."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from random import Random
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

StateT = TypeVar("StateT")
MoveT = TypeVar("MoveT")
EventT = TypeVar("EventT")
ViewT = TypeVar("ViewT")
HandT_co = TypeVar("HandT_co", covariant=True)


class Level(StrEnum):
    """How well a computer plays."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Style(StrEnum):
    """A computer's manner, which its name suggests."""

    BOLD = "bold"
    THRIFTY = "thrifty"
    SLY = "sly"


def style_of(seat: int) -> Style:
    return _STYLES[seat % len(_STYLES)]


_STYLES = tuple(Style)


class Refusal(Struct, frozen=True):
    """Why a move is illegal. `numbers` fill in the explanation, and may concern a hand."""

    reason: StrEnum
    numbers: tuple[int, ...] = ()


class Fault(StrEnum):
    """The reasons for a refusal that all games share."""

    GAME_OVER = "game_over"
    NOT_YOUR_TURN = "not_your_turn"


class Step(Struct, Generic[StateT, EventT], frozen=True):
    """What a legal move leads to.

    An event closes a page (an auction, a round) and is announced. A draft, such as placing one
    card, changes the state but is not yet a move: the turn and its clock go on.
    """

    state: StateT
    events: tuple[EventT, ...] = ()
    draft: bool = False


class Result(Struct, frozen=True):
    """Who won, and each seat's place: 0 is first, and equal seats share a place."""

    winners: tuple[int, ...]
    places: tuple[int, ...]


def places_by(merits: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """Each seat's place, the highest merit first."""
    return tuple(sum(other > merit for other in merits) for merit in merits)


class Guide(Struct, Generic[StateT, MoveT], frozen=True):
    """A short game with a fixed deal, which a game may offer as its `guide`.

    The learner has seat 0. The `script` lists, for each turn in order, the moves that may be made:
    a computer makes the first of them, and an empty list leaves the learner free.
    """

    players: int
    opening: StateT
    script: tuple[tuple[MoveT, ...], ...]


class Game(Protocol[StateT, MoveT, EventT, ViewT, HandT_co]):
    """Rules over immutable states. Seats are numbered clockwise from 0.

    A game may also have a `guide`, and a method `unfair(move, house_rules)`, which refuses help
    that would not be fair where people compete.
    """

    name: str
    players: range
    house_rules: tuple[str, ...]
    state_type: type[StateT]
    event_type: type[EventT]
    move_types: tuple[type[MoveT], ...]

    def start(self, players: int, leader: int, seed: int, rules: Collection[str] = ()) -> StateT:
        """Deal. The leader is the banker or the dealer."""

    def page(self, state: StateT) -> int:
        """The number of the current auction or round, from 1."""

    def awaited(self, state: StateT) -> int | None:
        """The seat that must act, or None once the game is over."""

    def turn_length(self, state: StateT) -> float:
        """The time allowed for the awaited move, in turns."""

    def legal_moves(self, state: StateT, seat: int) -> Sequence[MoveT]:
        """Every complete move open to a seat now. Drafts are left out."""

    def apply(self, state: StateT, seat: int, move: MoveT) -> Step[StateT, EventT] | Refusal:
        """Make a move, or say why it cannot be made."""

    def time_out(self, state: StateT) -> Step[StateT, EventT]:
        """Make the move that the rules prescribe when the awaited seat's time runs out."""

    def hand(self, state: StateT, seat: int) -> HandT_co:
        """What only this seat sees. It changes only when its owner should be told."""

    def view(self, state: StateT, seat: int | None = None) -> ViewT:
        """What a spectator sees; for a seat, with its hand."""

    def result(self, state: StateT) -> Result | None:
        """The outcome, once the game is over."""

    def choose(self, view: ViewT, level: Level, chance: Random) -> MoveT:
        """A computer player's move, from the awaited seat's view."""


AnyGame = Game[Any, Any, Any, Any, Any]

Item = TypeVar("Item")


def with_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    """A copy of a per-seat tuple with one entry changed."""
    return (*items[:index], item, *items[index + 1 :])
