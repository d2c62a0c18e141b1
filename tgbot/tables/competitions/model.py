"""A competition as it is stored."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tgbot.games.lessons import Mark
from tgbot.games.practice._sheet import Work
from tgbot.tables.competitions.nights.model import Night
from tgbot.tables.ids import NOBODY, NOWHERE, ChatId, TableId, UserId
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY

MOST_ENTRANTS = 200
MOST_DEALS = 20
OPEN_SECONDS = 7 * DAY
KEPT_SECONDS = 30 * DAY


class CompetitionFault(StrEnum):
    PLACE_TAKEN = "competition_is_open"
    OVER = "competition_is_over"
    FULL = "competition_is_full"
    HAS_BEGUN = "competition_has_begun"
    OPENER_ONLY = "opener_only"
    MEMBERS_ONLY = "members_only"
    # Its tables are being stopped, or brought back, at this very moment.
    UNSETTLED = "unsettled"


class Contest(Struct, frozen=True, tag="contest", tag_field="kind"):
    """The same deals for everyone, each at a table of their own."""

    deals: int = 5
    differences: bool = True


class Answers(Struct, frozen=True, omit_defaults=True):
    """What was done at one entrant's table. `sheet` is empty if the sums are no longer known."""

    marks: tuple[Mark, ...] = ()
    sheet: tuple[Work, ...] = ()


class Entrant(Struct, frozen=True, omit_defaults=True):
    user: UserId
    name: str
    # In a contest: their own table, and what they had done when that last ended.
    table: TableId = TableId("")
    answers: Answers = Answers()
    # At a night: whether they are left out of the next round, and in which they last asked in.
    resting: bool = False
    asked_in: int = 0
    app_language: str = ""


class Tally(Struct, frozen=True, array_like=True):
    joined: int = 0
    finished: int = 0


class Pauses(NamedTuple):
    """A poster is renewed ever more rarely, to spare the group's allowance."""

    first: float
    growth: float
    longest: float


class Poster(Struct, frozen=True, omit_defaults=True):
    """What the competition's own message is to show, beyond its settings."""

    tally: Tally = Tally()
    # How often the tally has been renewed, and when it may be next.
    renewals: int = 0
    quiet_until: float = 0
    # Raised to have the message posted anew.
    reposts: int = 0
    # A night's entrants have changed since it was renewed.
    is_stale: bool = False

    def renewed(self, now: float, pauses: Pauses) -> "Poster":
        pause = min(pauses.first * pauses.growth**self.renewals, pauses.longest)
        renewals = self.renewals + (pause < pauses.longest)
        return replace(self, renewals=renewals, quiet_until=now + pause, is_stale=False)


class Closing(Struct, frozen=True, omit_defaults=True):
    at: float
    # Who may take it back, NOBODY for any admin; and until when.
    undo_by: UserId = NOBODY
    undo_until: float = 0


class Competition(Struct, frozen=True, omit_defaults=True, kw_only=True):
    id: TableId
    # The secret in its link.
    code: str
    programme: Contest | Night
    seed: int
    # NOBODY once they have erased their data.
    opener: UserId
    opener_name: str
    place: ChatPlace
    # The group's id before it became a supergroup.
    former_chat: ChatId = NOWHERE
    title: str = ""
    language: str
    opened: float
    # Whether its link admits people from outside its group, as all did before format 5.
    open_to_all: bool = False
    entrants: tuple[Entrant, ...] = ()
    # Those who have left the group: the opener, and entrants unless it is open to all.
    departed: tuple[UserId, ...] = ()
    poster: Poster = Poster()
    closing: Closing | None = None
    # Each end has a report of its own.
    times_ended: int = 0
    # False while its tables have yet to follow its end, the undoing of that, or a new round.
    settled: bool = True

    @property
    def is_night(self) -> bool:
        return isinstance(self.programme, Night)

    @property
    def terms(self) -> Contest:
        """Of a contest."""
        assert isinstance(self.programme, Contest)
        return self.programme

    @property
    def night(self) -> Night:
        assert isinstance(self.programme, Night)
        return self.programme

    def with_night(self, **changes: object) -> "Competition":
        return replace(self, programme=replace(self.night, **changes))

    def entrant(self, user: UserId) -> Entrant | None:
        return next((each for each in self.entrants if each.user == user), None)

    def has_finished(self, entrant: Entrant) -> bool:
        return len(entrant.answers.marks) == self.terms.deals

    @property
    def tally(self) -> Tally:
        return Tally(len(self.entrants), sum(map(self.has_finished, self.entrants)))

    @property
    def people(self) -> set[UserId]:
        struck_off = self.night.struck_off if self.is_night else ()
        return {self.opener, *(each.user for each in self.entrants), *struck_off} - {NOBODY}

    @property
    def name_of_end(self) -> str:
        return f"{self.id}{self.times_ended - 1 or ''}"

    @property
    def has_result(self) -> bool:
        return self.closing is not None and self.settled
