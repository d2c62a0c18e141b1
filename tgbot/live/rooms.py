"""The tables that this worker's pages look at. Each is read once for a change, for all of them."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.i18n.words import words_in
from tgbot.live.pages import Page
from tgbot.metrics import Metrics
from tgbot.screens import notices
from tgbot.screens.drawing import scene_for
from tgbot.screens.nights.page import what_follows
from tgbot.screens.page import frame
from tgbot.screens.voices import Voices
from tgbot.store.changes import Change, ChangeReader
from tgbot.store.clock import Clock
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables import play, schedule
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.log import LogDoesNotReplay
from tgbot.tables.model import AnyTable, Presence
from tgbot.tables.progress import awaits_person
from tgbot.tables.rearranging import ClosePage, OpenPage
from tgbot.tables.record import TableRecord
from tgbot.tables.view import hand_of

log = logging.getLogger(__name__)

# A page's presence lapses unless it is renewed, in case its worker dies.
PRESENCE_SECONDS = 45
_RENEW_WITHIN, _LOOK_SECONDS, _RETRY_SECONDS = 20, 10, 0.3
# Nothing tells a page of a change in its game night, so it looks.
_NIGHT_SECONDS = 2
_LONGEST_UNFOLDING = 12


class Gone(Struct, tag="gone"):
    text: str


@dataclass
class Room:
    pages: list[Page] = field(default_factory=list)
    record: TableRecord | None = None
    revision: int = 0
    # Its game night, once the table is over or someone has left it.
    night: Competition | None = None
    # The latest run of computers' moves that has been heard of.
    run: Change | None = None
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    keeper: asyncio.Task[None] | None = None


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

    def enter(self, page: Page) -> None:
        room = self._rooms.setdefault(page.table, Room())
        room.pages.append(page)
        room.changed.set()
        room.keeper = room.keeper or asyncio.create_task(self._keep(page.table, room))

    def leave(self, page: Page) -> None:
        room = self._rooms[page.table]
        room.pages.remove(page)
        if not room.pages and room.keeper:
            room.keeper.cancel()
            del self._rooms[page.table]

    async def give_back_to_chat(self, table: TableId, user: UserId) -> None:
        """Unless they have a page here still. One at another worker claims them again."""
        room = self._rooms.get(table)
        if not (room and any(page.user == user for page in room.pages)):
            with suppress(StoreUnavailable):
                await self._tables.rearrange([table], ClosePage(user))

    def refresh(self, table: TableId) -> None:
        if room := self._rooms.get(table):
            room.changed.set()

    async def follow_changes(self) -> None:
        while True:
            with suppress(StoreUnavailable):
                await self._changes.start_from_now()
                for room in self._rooms.values():
                    room.changed.set()
                while True:
                    for change in await self._changes.next():
                        self._note(change)
            await asyncio.sleep(_RETRY_SECONDS)

    def _note(self, change: Change) -> None:
        room = self._rooms.get(change.table)
        if room and change.revision != room.revision:
            room.run = change if change.run else room.run
            room.changed.set()

    async def _keep(self, table: TableId, room: Room) -> None:
        while True:
            follows_a_night = room.night and not room.night.has_result
            with suppress(TimeoutError):
                async with asyncio.timeout(_NIGHT_SECONDS if follows_a_night else _LOOK_SECONDS):
                    await room.changed.wait()
            room.changed.clear()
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

    async def _bring_up_to_date(self, table: TableId, room: Room) -> None:
        loaded = await self._tables.load(table)
        record = loaded.record if loaded else await self._as_it_ended(table, room.record)
        if record is None:
            self._tell(room, Refusal(TableFault.GONE))
            return
        room.night = await self._night_after(record.table)
        revision = loaded.revision if loaded else room.revision + 1
        steps = _steps_of_run(room, revision)
        room.record, room.revision, room.run = record, revision, None
        for step in steps[:-1]:
            self._show(room, step, unfolds=True, is_last=False)
        self._show(room, record, unfolds=bool(steps))
        if not record.table.ending:
            await self._claim_players(room, record)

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

    async def _claim_players(self, room: Room, record: TableRecord) -> None:
        now = self._clock()
        players = {page.user for page in room.pages if record.venue_of(page.user)}
        lasting = {page.viewer for page in record.pages if page.until >= now + _RENEW_WITHIN}
        if players - lasting:
            opened = [OpenPage(user, now + PRESENCE_SECONDS) for user in players]
            await self._tables.rearrange([record.table.id], *opened)

    def _show(self, room: Room, record: TableRecord, unfolds: bool, is_last: bool = True) -> None:
        table, now, voices = record.table, self._clock(), self._voices
        for page in room.pages:
            page.language = page.speaker.language_at(record, page.user, voices.default_language)
            scene = scene_for(record, voices.on_a_page(page.language), page.user)
            view, seat = scene.table, table.seat_of(page.user)
            page.first_seen = view.stamp.page if page.first_seen is None else page.first_seen
            is_first = page.is_new and page.first_seen == view.stamp.page
            scene.with_hand, scene.offers_languages = True, is_first and not page.speaker.chosen
            hand = None if seat is None or not view.play else hand_of(table, seat)
            night = what_follows(scene, room.night, page.user) if room.night else None
            shown = frame(scene, hand, night)
            if (digest := hash(msgspec.json.encode(shown))) != page.digest:
                page.digest, shown.unfolds = digest, unfolds
                if is_last and awaits_person(table) and view.turn_seconds and not table.on_break:
                    shown.clock = schedule.deadline(record, now) - now, view.turn_seconds
                page.post(shown)

    def _tell(self, room: Room, why: str | Refusal) -> None:
        for page in room.pages:
            words, page.digest = words_in(page.language), 0
            page.post(
                Gone(words.say(why) if isinstance(why, str) else notices.explain(words, why, None))
            )


def _steps_of_run(room: Room, revision: int) -> list[TableRecord]:
    """The table after each of the computers' last moves. Nothing, if more has happened besides."""
    record, run, steps = room.record, room.run, []
    if record is None or run is None or not room.revision + 1 == run.revision == revision:
        return []
    for move in run.run:
        decision = play.computer_moves(record.table, [move], record.table.touched)
        if isinstance(decision, Refusal):
            return []
        record = replace(record, table=decision.table, news=record.news_with(decision.events))
        steps.append(record)
    return steps[-_LONGEST_UNFOLDING:]
