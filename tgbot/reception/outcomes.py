"""What reception answers. The fronts put it into words."""

from dataclasses import dataclass
from enum import StrEnum, auto

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Command
from tgbot.tables.events import Event
from tgbot.tables.record import TableRecord


class Denial(StrEnum):
    """Why something is refused, where the reason is neither a table's nor a game's."""

    BLOCKED = auto()
    TOO_FAST = auto()
    SECOND_TAP = auto()
    # The game has moved on, though what they pressed is the newest that they have.
    CATCHING_UP = auto()
    UNKNOWN_BUTTON = auto()
    # Redis failed, perhaps just after storing it.
    NOT_CONFIRMED = auto()
    TABLE_SET_ASIDE = auto()
    NEWER_RECORD = auto()
    # Telegram would not say.
    ADMINS_UNKNOWN = auto()
    MEMBERS_UNKNOWN = auto()
    NOT_IN_GROUP = auto()
    REMATCH_IN_CHAT = auto()
    NOT_THE_BOARD = auto()
    USE_ITS_BUTTONS = auto()
    PLAYED_IN_PRIVATE = auto()
    NOTHING_TO_REVIEW = auto()
    NO_LOG = auto()
    ONLY_PLAYERS_REVIEW = auto()
    NOT_PLAYED_OUT = auto()
    REVIEW_UNDER_WAY = auto()
    REVIEW_FAILED = auto()
    DAILY_IS_DONE = auto()
    CONTEST_IS_DONE = auto()
    REPORTS_WAIT = auto()


@dataclass(slots=True)
class Granted:
    """It is stored. With no command, the table has just been opened."""

    record: TableRecord
    # Of what the caller alone is told about it.
    language: str
    command: Command | None = None
    events: tuple[Event, ...] = ()
    # An earlier delivery of the same action had done it.
    repeated: bool = False


@dataclass(slots=True)
class Refused:
    refusal: Refusal
    # The table that it was refused at, or that is in the way.
    record: TableRecord | None = None
    language: str | None = None
    command: Command | None = None
    # The game of which its group has room for them at another table.
    offer: str = ""

    @property
    def reason(self) -> StrEnum:
        return self.refusal.reason


Outcome = Granted | Refused


def refuse(reason: StrEnum) -> Refused:
    return Refused(Refusal(reason))
