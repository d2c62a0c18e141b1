"""What can be asked of a competition. Asking twice changes nothing more, except with Repost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from tgbot.tables.competitions.model import Answers
from tgbot.tables.competitions.nights.model import HeatResult, Night
from tgbot.tables.ids import ChatId, TableId, UserId


@dataclass(frozen=True)
class Enter:
    table: TableId


@dataclass(frozen=True)
class Configure:
    """None leaves a setting as it is."""

    deals: int | None = None
    differences: bool | None = None


@dataclass(frozen=True)
class OpenToAll:
    on: bool


@dataclass(frozen=True)
class SignUp:
    """For a night, or for its next round."""

    app_language: str = ""
    # They hold a seat in this round, so this is no wish to come back after it.
    is_seated: bool = False


@dataclass(frozen=True)
class Withdraw:
    has_left_table: bool = False


@dataclass(frozen=True)
class StrikeOff:
    """An admin puts someone out of a night, for as long as it lasts."""

    user: UserId


@dataclass(frozen=True)
class Arrange:
    """A night's settings. What is not given stays as it is."""

    game: str = ""
    rule: tuple[str, bool] | None = None
    rounds: int = 0
    minutes: int = 0
    starts: datetime | None = None
    time_zone: str = ""
    weekly: bool | None = None


@dataclass(frozen=True)
class Begin:
    pass


@dataclass(frozen=True)
class End:
    undoable: bool = False


@dataclass(frozen=True)
class UndoEnd:
    pass


@dataclass(frozen=True)
class Look:
    """Changes nothing, but is refused to those who may not see it, or its pupils' results."""

    at_results: bool = False


@dataclass(frozen=True)
class Repost:
    pass


@dataclass(frozen=True)
class Depart:
    """The actor has left the group."""


@dataclass(frozen=True)
class Return:
    """The actor is in the group again."""


@dataclass(frozen=True)
class Erase:
    """Forget the actor. If they opened it, it ends with no report."""


@dataclass(frozen=True)
class Translate:
    language: str


@dataclass(frozen=True)
class Retitle:
    title: str


@dataclass(frozen=True)
class Relocate:
    old_chat: ChatId
    new_chat: ChatId


@dataclass(frozen=True)
class TableEnded:
    table: TableId
    answers: Answers


@dataclass(frozen=True)
class Settle:
    """Its tables have followed: they were stopped at this end, or are in play after it."""

    end: int
    stopped: bool
    answers: Mapping[TableId, Answers] = field(default_factory=dict)
    # At a night: for which round, and whether its final has found the board taken.
    round: int = 0
    in_private: bool = False


@dataclass(frozen=True)
class HeatsEnded:
    results: Mapping[TableId, HeatResult]


@dataclass(frozen=True)
class LookedIn:
    """How far a round's tables have got."""

    pages: Mapping[TableId, int]


@dataclass(frozen=True)
class Abandon:
    """A night's group is lost to the bot. One that is under way goes on, unless `at_once`."""

    at_once: bool = False


class Step(Enum):
    REMIND = auto()
    ASK_FOR_MORE = auto()
    NEXT_ROUND = auto()
    HOLD_UP = auto()
    CALL_OFF = auto()


@dataclass(frozen=True)
class NightStep:
    """It has fallen due, and counts only if the night is still as it was `seen`."""

    step: Step
    seen: Night


@dataclass(frozen=True)
class Recount:
    """Have its message show the tally as it now stands."""


ForAContest = Enter | Configure | OpenToAll
ForANight = SignUp | Withdraw | StrikeOff | Arrange | Begin
FromPeople = ForAContest | ForANight | End | UndoEnd | Look | Repost
OfANight = HeatsEnded | LookedIn | NightStep | Abandon
# Each kind of competition follows these in its own way.
OwnFact = Depart | Return | Erase | TableEnded | Settle | Recount | OfANight
Fact = OwnFact | Translate | Retitle | Relocate
Command = FromPeople | Fact
