"""The tables that this worker's pages look at. Each is read once for a change, for all of them."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Struct

from tgbot.games.interface import Refusal
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.i18n.words import words_in
from tgbot.live.drawing import Sequel, Showing
from tgbot.live.pages import Page
from tgbot.metrics import Metrics
from tgbot.screens import notices
from tgbot.screens.voices import Voices
from tgbot.store.changes import WATCH_SECONDS, ChangeReader
from tgbot.store.clock import Clock
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable, WritesRefused
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.log import LogDoesNotReplay
from tgbot.tables.model import AnyTable, Ending, Presence, Seat
from tgbot.tables.rearranging import ClosePage, OpenPage
from tgbot.tables.record import TableRecord
from tgbot.tables.rematch import company_of
from tgbot.tables.schedule import time_allowed
from tgbot.tables.venues import PRESENCE_SECONDS

log = logging.getLogger(__name__)

_RENEW_WITHIN, _LOOK_SECONDS, _RETRY_SECONDS = 20, 10, 0.3
# Nothing tells a page of a change in its game night, or of a rematch, so it looks.
_SEQUEL_SECONDS = 2
_CATCH_UP_SECONDS = 2


class Gone(Struct, tag="gone"):
    text: str
    language: str


@dataclass
class Room:
    pages: list[Page] = field(default_factory=list)
    record: TableRecord | None = None
    revision: int = 0
    # When Redis was last told that its changes are wanted.
    watched_at: float = 0
    sequel: Sequel = field(default_factory=Sequel)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    # Set once the next reading of the table has been shown.
    shown: asyncio.Event = field(default_factory=asyncio.Event)
    keeper: asyncio.Task[None] | None = None

    @property
    def awaits_sequel(self) -> bool:
        if night := self.sequel.night:
            return not night.has_result
        return self.record is not None and self.awaits_rematch(self.record.table)

    def awaits_rematch(self, table: AnyTable) -> bool:
        """Whether a player is here, whom another could invite to one."""
        if table.ending is not Ending.FINISHED or table.fixture:
            return False
        people = company_of(table.seats)
        return len(people) > 1 and any(page.user in people for page in self.pages)


class Rooms:
    def __init__(
        self,
        tables: TableRunner,
        competitions: CompetitionRunner,
        changes: ChangeReader,
        voices: Voices,
        clock: Clock,
        metrics: Metrics,
    ) -> None:
        self._tables = tables
        self._competitions = competitions
        self._voices = voices
        self._clock = clock
        self._metrics = metrics
        self._changes = changes
        self._rooms: dict[TableId, Room] = {}

    def enter(self, table: TableId, page: Page) -> None:
        room = self._rooms.setdefault(table, Room())
        room.pages.append(page)
        room.changed.set()
        room.keeper = room.keeper or asyncio.create_task(self._keep(table, room))

    def leave(self, table: TableId, page: Page) -> None:
        room = self._rooms[table]
        room.pages.remove(page)
        if not room.pages and room.keeper:
            room.keeper.cancel()
            room.shown.set()
            del self._rooms[table]

    async def give_back_to_chat(self, table: TableId, user: UserId) -> None:
        """Unless they have a page here still. One at another worker claims them again."""
        room = self._rooms.get(table)
        if not (room and any(page.user == user for page in room.pages)):
            with suppress(StoreUnavailable):
                await self._tables.rearrange([table], ClosePage(user))

    async def catch_up(self, table: TableId) -> None:
        """Return when its pages have been sent all that is stored by now, or Redis is away."""
        if room := self._rooms.get(table):
            room.changed.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_CATCH_UP_SECONDS):
                    await room.shown.wait()

    async def follow_changes(self) -> None:
        while True:
            with suppress(StoreUnavailable):
                await self._changes.start_from_now()
                for room in self._rooms.values():
                    room.watched_at = 0
                    room.changed.set()
                while True:
                    for change in await self._changes.next():
                        watched = self._rooms.get(change.table)
                        if watched and change.revision != watched.revision:
                            watched.changed.set()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _keep(self, table: TableId, room: Room) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    _SEQUEL_SECONDS if room.awaits_sequel else _LOOK_SECONDS
                ):
                    await room.changed.wait()
            room.changed.clear()
            shown, room.shown = room.shown, asyncio.Event()
            try:
                await self._bring_up_to_date(table, room)
            except StoreUnavailable:
                await asyncio.sleep(_RETRY_SECONDS)
                room.changed.set()
            except (TableSetAside, NewerFormat, LogDoesNotReplay):
                self._tell(room, notices.TABLE_SET_ASIDE)
            except Exception:
                self._metrics.error("update")
                log.exception("Could not draw a live page", extra={"table": table})
                self._tell(room, notices.TABLE_SET_ASIDE)
            finally:
                shown.set()

    async def _bring_up_to_date(self, table: TableId, room: Room) -> None:
        await self._watch(table, room)
        loaded = await self._tables.load(table)
        record = loaded.record if loaded else await self._as_it_ended(table, room.record)
        if record is None:
            self._tell(room, Refusal(TableFault.GONE))
            return
        if not record.table.ending:
            record = await self._with_players_claimed(room, record)
        before = room.record
        lobby = await self._rematch_of(table) if room.awaits_rematch(record.table) else None
        night = await self._night_after(record.table)
        sequel = Sequel(night, lobby, await self._seats_before(room, record.table))
        is_news = before is None or (_as_seen(before), room.sequel) != (_as_seen(record), sequel)
        room.record, room.sequel, room.revision = record, sequel, loaded.revision if loaded else 0
        showing = Showing(record, before, sequel, self._voices, self._clock())
        showing.show_to(page for page in room.pages if is_news or page.is_stale)

    async def _watch(self, table: TableId, room: Room) -> None:
        """Before the reading, so that no change falls between the two."""
        if (now := self._clock()) - room.watched_at > WATCH_SECONDS / 2:
            # The table can be shown even while Redis takes no writes.
            with suppress(WritesRefused):
                await self._changes.watch(table)
                room.watched_at = now

    async def _as_it_ended(self, table: TableId, last: TableRecord | None) -> TableRecord | None:
        """A finished table is soon deleted, but its log has the result."""
        if last and last.table.ending:
            return last
        ended = await self._tables.ended(table)
        return TableRecord(ended, last.venues if last else ()) if ended and ended.ending else None

    async def _night_after(self, table: AnyTable) -> Competition | None:
        has_lost_someone = any(seat.presence is Presence.LEFT for seat in table.seats)
        if not (table.fixture and table.part_of and (table.ending or has_lost_someone)):
            return None
        with suppress(NewerFormat):
            held = await self._competitions.load(table.part_of)
            return held.competition if held else None
        return None

    async def _rematch_of(self, table: TableId) -> AnyTable | None:
        with suppress(NewerFormat):
            return await self._tables.rematch_lobby(table)
        return None

    async def _seats_before(self, room: Room, table: AnyTable) -> tuple[Seat, ...]:
        """Reading them replays a log, so that is done only when the lobby has changed."""
        if room.record and room.record.table == table:
            return room.sequel.former_seats
        earlier = await self._tables.game_before(table)
        return earlier.seats if earlier else ()

    async def _with_players_claimed(self, room: Room, record: TableRecord) -> TableRecord:
        now = self._clock()
        players = {page.user for page in room.pages if record.venue_of(page.user)}
        lasting = {page.viewer for page in record.pages if page.until >= now + _RENEW_WITHIN}
        if players <= lasting:
            return record
        opened = [OpenPage(user, now + PRESENCE_SECONDS) for user in players]
        # The table can be shown even while Redis takes no writes.
        with suppress(StoreUnavailable):
            return next(iter(await self._tables.rearrange([record.table.id], *opened)), record)
        return record

    def _tell(self, room: Room, why: str | Refusal) -> None:
        for page in room.pages:
            words, page.digest, page.is_stale = words_in(page.language), 0, True
            text = words.say(why) if isinstance(why, str) else notices.explain(words, why, None)
            page.post(Gone(text, page.language))


def _as_seen(record: TableRecord) -> tuple[AnyTable, float]:
    """A turn is longer once its player's page is open."""
    return record.table, time_allowed(record)
