"""What happens at a table. Announcements wait in order for each venue that makes them."""

from typing import Generic

from msgspec import Struct

from tgbot.games.interface import EventT
from tgbot.tables.ids import NOBODY, SeatId, UserId
from tgbot.tables.model import OfGame, UndoableAct


class PageClosed(Struct, Generic[EventT], frozen=True, tag="page_closed"):
    event: EventT


class Skipped(Struct, frozen=True, tag="skipped"):
    """Holds the place of an older format's announcement, which the board now makes."""


class StandIn(Struct, frozen=True, tag="stand_in"):
    """A computer has taken over a person's seat."""

    seat: SeatId


class StopAsked(Struct, frozen=True, tag="stop_asked"):
    name: str
    user: UserId = NOBODY


class NewHost(Struct, frozen=True, tag="new_host"):
    user: UserId
    former: UserId | None


class TakenBack(Struct, frozen=True, tag="taken_back"):
    """A /leave or /stop has been undone."""

    name: str
    act: UndoableAct
    user: UserId = NOBODY


class BreakOver(Struct, frozen=True, tag="break_over"):
    # Who ended it, and so need not be told.
    user: UserId


class Ended(Struct, frozen=True, tag="ended"):
    pass


class Picture(Struct, frozen=True, tag="picture"):
    pass


class Moved(Struct, frozen=True):
    """One step of the game, between two states. A time-out has no move."""

    seat: SeatId
    move: OfGame
    before: OfGame
    after: OfGame
    draft: bool


Announcement = Skipped | StandIn | StopAsked | NewHost | TakenBack | BreakOver | Ended | Picture
Event = Announcement | PageClosed[OfGame] | Moved


class News(Struct, Generic[EventT], frozen=True, omit_defaults=True):
    """The announcements that some venue may still lack, and how many came before them."""

    entries: tuple[Announcement, ...] = ()
    start: int = 0
    # What closed the last page. It heads the board.
    latest: EventT | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.entries)

    def after(self, count: int) -> tuple[Announcement, ...]:
        """What is left for a venue that has made so many announcements."""
        return self.entries[max(0, count - self.start) :]
