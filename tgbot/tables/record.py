"""All that one commit stores of a table."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tgbot.tables.events import Announcement, Event, Moved, News, PageClosed
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.model import AnyTable, OfGame
from tgbot.tables.venues import LivePage, PrivateMessage, SharedMessage, TableMessage, Venues

# An action is known by a mark of so many bytes.
MARK_BYTES = 6
ACTIONS_REMEMBERED = 64


class TableRecord(Struct, frozen=True, dict=True):
    table: AnyTable
    venues: Venues
    news: News[OfGame] = News()
    # The marks of the latest actions, end to end, so that a repeated one is recognised.
    applied: bytes = b""

    def has_applied(self, mark: int) -> bool:
        return mark.to_bytes(MARK_BYTES) in self.applied

    def with_applied(self, mark: int) -> "TableRecord":
        kept = self.applied[(1 - ACTIONS_REMEMBERED) * MARK_BYTES :]
        return replace(self, applied=kept + mark.to_bytes(MARK_BYTES))

    @cached_property
    def messages(self) -> tuple[TableMessage, ...]:
        return tuple([each for each in self.venues if not isinstance(each, LivePage)])

    @property
    def private_messages(self) -> tuple[PrivateMessage, ...]:
        return tuple([each for each in self.venues if isinstance(each, PrivateMessage)])

    @property
    def pages(self) -> tuple[LivePage, ...]:
        if len(self.messages) == len(self.venues):
            return ()
        return tuple([each for each in self.venues if isinstance(each, LivePage)])

    @property
    def board(self) -> SharedMessage | None:
        """The message that all its players share."""
        for venue in self.venues:
            if isinstance(venue, SharedMessage):
                return venue
        return None

    @property
    def silenced(self) -> bool:
        """A night's final goes on in private, since a whole night waits for it. Someone who plays
        alone on the live page needs no chat.
        """
        for each in self.messages:
            if each.shut and each.vital and not self.is_on_page(each.viewer):
                return not self.table.fixture
        return False

    def venue(self, key: str) -> TableMessage | None:
        for venue in self.messages:
            if venue.key == key:
                return venue
        return None

    def venue_of(self, user: UserId | None) -> PrivateMessage | None:
        """The message that this person alone sees."""
        for venue in self.venues:
            if venue.viewer == user and isinstance(venue, PrivateMessage):
                return venue
        return None

    def venue_in(self, chat: ChatId) -> TableMessage | None:
        return next((each for each in self.messages if each.place.chat == chat), None)

    def is_on_page(self, user: UserId | None) -> bool:
        return user in [page.viewer for page in self.pages]

    def is_left_for_page(self, venue: TableMessage) -> bool:
        """Whether all who play by this message are on the live page, so it need not keep up."""
        if not self.pages or self.table.state is None or self.table.ending:
            return False
        if venue.viewer:
            return self.is_on_page(venue.viewer)
        return all(self.is_on_page(seat.user) for seat in self.table.seats if seat.playing)

    def unannounced(self, venue: TableMessage) -> tuple[Announcement, ...]:
        return self.news.after(venue.shown.announced) if venue.announces else ()

    def news_with(self, events: Iterable[Event]) -> News[OfGame]:
        """What every venue has announced is dropped."""
        made = min((each.shown.announced for each in self.messages if each.announces), default=0)
        kept = self.news.after(made)
        fresh, latest = [], self.news.latest
        for event in events:
            if isinstance(event, PageClosed):
                latest = event.event
            elif not isinstance(event, Moved):
                fresh.append(event)
        return News((*kept, *fresh), self.news.end - len(kept), latest)
