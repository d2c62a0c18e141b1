"""A game night's part of a competition's record."""

from datetime import datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from tgbot.tables.ids import TableId, UserId
from tgbot.tables.model import Options
from tgbot.tables.timing import DAY, HOUR, MINUTE

ENTRANTS = range(4, 65)
FINALISTS = 4
ROUND_COUNTS = range(1, 6)
ROUND_MINUTES = (5, 10, 20)
# A group may play by the hour, or with no clock, but not while other tables wait.
LONGEST_TURN = 2 * MINUTE
HURRIED_TURN = 15
# Between two rounds, to read the result.
INTERVAL = 15
REMINDER_AHEAD = HOUR
# How long after its time a night may still begin, and how long one with no time stays open.
GRACE, OPEN_WITHOUT_TIME = 15 * MINUTE, DAY
# Its record would expire if it waited for longer.
FURTHEST_AHEAD = 28 * DAY
MISSES_UNTIL_IT_STOPS = 3


class NightFault(StrEnum):
    IS_OPEN = "night_is_open"
    IS_OVER = "night_is_over"
    IS_FULL = "night_is_full"
    HAS_BEGUN = "night_has_begun"
    TOO_FEW_JOINED = "too_few_joined"  # numbers: how many are missing
    NO_ROUND_LEFT = "no_round_left"
    NOT_ENTERED = "not_entered"
    TARGET_NOT_ENTERED = "target_not_entered"
    STRUCK_OFF = "struck_off"
    ORGANISER_ONLY = "organiser_only"
    OF_A_GROUP = "night_of_a_group"
    TIME_HAS_PASSED = "time_has_passed"
    TIME_TOO_FAR = "time_too_far"
    HAS_NO_TIME = "has_no_time"


class Fate(StrEnum):
    PLAYED = "played"
    STOPPED = "stopped"
    TOO_FEW = "too_few"
    # The bot was down, or too busy, at its time.
    MISSED = "missed"


class Word(StrEnum):
    """What entrants are told in private before it begins."""

    REMINDER = "reminder"
    MOVED = "moved"
    # Its time has come, and too few have joined so far.
    SHORT = "short"
    # Its end has been undone.
    REVIVED = "revived"


class HeatResult(Struct, frozen=True, omit_defaults=True):
    """By seat. With no places, the game could not be played out."""

    places: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    # A computer finished the game for these.
    absent: tuple[int, ...] = ()


class Heat(Struct, frozen=True, omit_defaults=True):
    """One table of one round."""

    table: TableId
    # By seat. NOBODY is a computer, or someone who has erased their data.
    players: tuple[UserId, ...]
    leader: int
    # The auction or deal that it was last seen at.
    page: int = 1
    result: HeatResult | None = None


class Round(Struct, frozen=True, omit_defaults=True):
    heats: tuple[Heat, ...]
    began: float
    is_final: bool = False
    # Only a final is, and only if no other game has the group's board.
    on_board: bool = False
    hurried: bool = False
    ended: float | None = None


class Night(Struct, frozen=True, omit_defaults=True, kw_only=True, tag="night", tag_field="kind"):
    game: str
    options: Options
    round_count: int = 3
    round_minutes: int = 10
    time_zone: str
    # As the group's clocks show it, so that a weekly night keeps its hour when they change.
    starts: datetime | None = None
    weekly: bool = False
    # How many weeks in a row too few have come.
    misses: int = 0
    # Those who came last time.
    regulars: tuple[UserId, ...] = ()
    # Those whom an admin has put out of it.
    struck_off: tuple[UserId, ...] = ()
    reminded: bool = False
    # The latest, and how many there have been.
    word: Word | None = None
    words_sent: int = 0
    # Its time has come, but the bot has no room for it yet.
    is_held_up: bool = False
    rounds: tuple[Round, ...] = ()
    # Its next step is not due before this.
    next_at: float = 0
    fate: Fate | None = None

    @property
    def starts_at(self) -> float | None:
        """By the calendar's clock, which is not the one that times tables."""
        zone = ZoneInfo(self.time_zone)
        return self.starts.replace(tzinfo=zone).timestamp() if self.starts else None

    @property
    def playing(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].ended is None else None

    @property
    def has_rounds_left(self) -> bool:
        """Before the final."""
        return len(self.rounds) < self.round_count

    @property
    def final(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].is_final else None

    @property
    def awaits_its_time(self) -> bool:
        return self.starts is not None and not self.rounds

    def with_word(self, word: Word) -> "Night":
        return replace(self, word=word, words_sent=self.words_sent + 1)

    def heat_of(self, user: UserId) -> Heat | None:
        """Their table that is in play."""
        heats = self.playing.heats if self.playing else ()
        return next((each for each in heats if user in each.players and not each.result), None)

    def time_is_up_at(self, round_: Round) -> float:
        return round_.began + self.round_minutes * MINUTE
