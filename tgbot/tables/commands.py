"""What can be asked of a table, and by whom. Logs hold these, so a tag never changes."""

from enum import StrEnum

from msgspec import Struct

from tgbot.games.interface import Level
from tgbot.tables.ids import NOBODY, SeatId, UserId
from tgbot.tables.model import OfGame, Stamp, UndoableAct


class Role(StrEnum):
    # A person who does not belong to the table's home.
    OUTSIDER = "outsider"
    MEMBER = "member"
    ADMIN = "admin"
    CLOCK = "clock"
    COMPUTER = "computer"
    OPERATOR = "operator"


class Actor(Struct, frozen=True):
    role: Role
    user: UserId = NOBODY
    name: str = ""


CLOCK = Actor(Role.CLOCK)
COMPUTER = Actor(Role.COMPUTER)
OPERATOR = Actor(Role.OPERATOR)


class _Command(Struct, frozen=True, array_like=True):
    pass


class Join(_Command, frozen=True, tag="join"):
    pass


class Accept(_Command, frozen=True, tag="accept"):
    """Join from anywhere, by the table's invitation."""

    code: str


class Invite(_Command, frozen=True, tag="invite"):
    """Replace the invitation. An empty one withdraws it."""

    code: str


class SetClock(_Command, frozen=True, tag="clock"):
    turn_seconds: float


class SetRule(_Command, frozen=True, tag="rule"):
    rule: str
    on: bool


class StepAway(_Command, frozen=True, tag="away"):
    """The person can no longer be shown the table."""


class Leave(_Command, frozen=True, omit_defaults=True, tag="leave"):
    undoable: bool = False
    # The seat is taken from them. A log names no people, so it holds an Unseat as this too.
    forced: bool = False


class Unseat(_Command, frozen=True, tag="unseat"):
    user: UserId


class AddComputer(_Command, frozen=True, tag="add"):
    level: Level


class RemoveComputer(_Command, frozen=True, tag="remove"):
    pass


class Begin(_Command, frozen=True, tag="begin"):
    seed: int


class Move(_Command, frozen=True, omit_defaults=True, tag="m"):
    """One of the game's moves, as a value or in its written form.

    It counts only at the moment `seen`, and only for `seat`, where those are given.
    """

    move: OfGame
    seen: Stamp | None = None
    seat: SeatId | None = None


class Browse(_Command, frozen=True, tag="browse"):
    leaf: int


class ComeBack(_Command, frozen=True, tag="back"):
    pass


class AskToStop(_Command, frozen=True, omit_defaults=True, tag="stop"):
    undoable: bool = False


class CutShort(_Command, frozen=True, omit_defaults=True, tag="cut"):
    """The competition that it is part of has ended."""

    undoable: bool = False


class Resume(_Command, frozen=True, tag="resume"):
    """Go on with a lesson that ended before its last deal."""


class Pause(_Command, frozen=True, tag="pause"):
    """Ask for a break, or end one."""

    on: bool


class Undo(_Command, frozen=True, tag="undo"):
    act: UndoableAct


class Look(_Command, frozen=True, tag="look"):
    """Changes nothing, but is refused to those who may not see the table, or have no hand."""

    at_hand: bool = False


class Unrank(_Command, frozen=True, tag="unrank"):
    """Leave the actor out of this game's result and its log."""


class ComputerMoves(_Command, frozen=True, tag="c"):
    moves: tuple[OfGame, ...]


class Remind(_Command, frozen=True, tag="remind"):
    pass


class Summon(_Command, frozen=True, tag="summon"):
    """Call the awaited person, who may have put their phone away."""


class Recount(_Command, frozen=True, tag="recount"):
    """Drop the requests to stop, or for a break, that have lapsed."""


class TimeOut(_Command, frozen=True, tag="timeout"):
    pass


class Hurry(_Command, frozen=True, tag="hurry"):
    """Its round has run out of time. From now on a whole move has so many seconds."""

    seconds: float


class Expire(_Command, frozen=True, tag="expire"):
    pass


Command = (
    Join
    | Accept
    | Invite
    | SetClock
    | SetRule
    | StepAway
    | Leave
    | Unseat
    | AddComputer
    | RemoveComputer
    | Begin
    | Move
    | Browse
    | ComeBack
    | AskToStop
    | CutShort
    | Resume
    | Pause
    | Undo
    | Look
    | Unrank
    | ComputerMoves
    | Remind
    | Summon
    | Recount
    | TimeOut
    | Hurry
    | Expire
)
