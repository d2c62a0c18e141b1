"""What happens at a table. All but `Moved` is news, which waits in order for each venue."""

from typing import Generic

from msgspec import Struct

from tgbot.games.interface import EventT
from tgbot.tables.ids import SeatId
from tgbot.tables.model import OfGame


class Began(Struct, frozen=True, tag="began"):
    pass


class PageClosed(Struct, Generic[EventT], frozen=True, tag="page_closed"):
    event: EventT


class Nudge(Struct, frozen=True, tag="nudge"):
    moves: int


class StandIn(Struct, frozen=True, tag="stand_in"):
    """A computer has taken over a person's seat."""

    seat: SeatId


class StopAsked(Struct, frozen=True, tag="stop_asked"):
    name: str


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


Announcement = Began | PageClosed[OfGame] | Nudge | StandIn | StopAsked | Ended | Picture
Event = Announcement | Moved


class News(Struct, Generic[EventT], frozen=True, omit_defaults=True):
    """The announcements that some venue may still lack, and how many came before them."""

    entries: tuple[
        Began | PageClosed[EventT] | Nudge | StandIn | StopAsked | Ended | Picture, ...
    ] = ()
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.entries)

    def after(self, count: int) -> tuple[Announcement, ...]:
        """What is left for a venue that has made so many announcements."""
        return self.entries[max(0, count - self.start) :]
