"""All that one commit stores of a table."""

from collections.abc import Iterable

from msgspec import Struct

from tgbot.tables.events import Announcement, Event, Moved, News, PageClosed
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.model import AnyTable, OfGame
from tgbot.tables.venues import BOARD, Venue, Venues


class TableRecord(Struct, frozen=True):
    table: AnyTable
    venues: Venues
    news: News[OfGame] = News()
    # Fingerprints of the latest actions, so that a repeated one is recognised.
    applied: tuple[int, ...] = ()

    def venue(self, key: str) -> Venue | None:
        return next((venue for venue in self.venues if venue.key == key), None)

    def venue_of(self, user: UserId | None) -> Venue | None:
        """The one that this person alone sees."""
        return next((venue for venue in self.venues if user and venue.viewer == user), None)

    def venue_in(self, chat: ChatId) -> Venue | None:
        return next((venue for venue in self.venues if venue.is_in(chat)), None)

    @property
    def board(self) -> Venue:
        """Where the table was opened."""
        venue = self.venue(BOARD)
        assert venue is not None
        return venue

    def unannounced(self, venue: Venue) -> tuple[Announcement, ...]:
        return self.news.after(venue.shown.announced) if venue.announces else ()

    def news_with(self, events: Iterable[Event]) -> News[OfGame]:
        """What every venue has announced is dropped."""
        made = min((venue.shown.announced for venue in self.venues if venue.announces), default=0)
        kept = self.news.after(made)
        fresh, latest = [], self.news.latest
        for event in events:
            if isinstance(event, PageClosed):
                latest = event.event
            elif not isinstance(event, Moved):
                fresh.append(event)
        return News((*kept, *fresh), self.news.end - len(kept), latest)
