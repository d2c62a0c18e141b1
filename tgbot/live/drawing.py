"""Drawing a table for its pages. Those that would be shown the same share one drawing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from tgbot.live.pages import Page
from tgbot.screens.drawing import scene_for
from tgbot.screens.nights.page import what_follows
from tgbot.screens.page import frame, rematch_offer, who_is_invited
from tgbot.screens.page_beats import leading_up_to
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Panel
from tgbot.screens.voices import Voices
from tgbot.tables import schedule
from tgbot.tables.competitions.model import Competition
from tgbot.tables.ids import NOBODY, UserId
from tgbot.tables.lobby import has_room
from tgbot.tables.model import AnyTable, Seat
from tgbot.tables.progress import awaits_person, stamp_of, turn_seconds
from tgbot.tables.record import TableRecord
from tgbot.tables.rematch import company_of, yet_to_come
from tgbot.tables.view import hand_of, view_of


class Sequel(NamedTuple):
    """What goes on beyond a table."""

    # Its game night, once the table is over or someone has left it.
    night: Competition | None = None
    # Its rematch, until that begins.
    lobby: AnyTable | None = None
    # If it is itself a rematch's lobby: the seats of the game before.
    former_seats: tuple[Seat, ...] = ()

    def invited_to(self, lobby: AnyTable, reader: UserId) -> list[Seat]:
        """Those of the game before who may yet come. Only its players are told their names."""
        if reader not in company_of(self.former_seats):
            return []
        absent = yet_to_come(self.former_seats, lobby.seats)
        welcome = [user for user in absent if _may_join(lobby, user)]
        return [seat for seat in self.former_seats if seat.user in welcome]

    def inviter_of(self, user: UserId) -> Seat | None:
        """Someone who waits in that lobby, if this person could join them."""
        lobby = self.lobby
        if lobby is None or not _may_join(lobby, user):
            return None
        return next((seat for seat in lobby.seats if seat.user), None)


def _may_join(lobby: AnyTable, user: UserId) -> bool:
    return has_room(lobby) and lobby.seat_of(user) is None and not lobby.has_removed(user)


class _Reader(NamedTuple):
    """All that a drawing depends on, besides the table."""

    user: UserId
    language: str
    is_offered_languages: bool
    is_older: bool
    saw_it_before: bool


class _Drawing(NamedTuple):
    digest: int
    frames: list[bytes]


@dataclass
class Showing:
    """A table as it now stands, and as it was last shown."""

    record: TableRecord
    before: TableRecord | None
    sequel: Sequel
    voices: Voices
    now: float

    def show_to(self, pages: Iterable[Page]) -> None:
        drawings: dict[_Reader, _Drawing] = {}
        for page in pages:
            reader = self._reader_of(page)
            if reader not in drawings:
                drawings[reader] = self._draw(reader)
            digest, frames = drawings[reader]
            if digest != page.digest:
                page.post_frames(frames)
            page.language, page.digest, page.is_stale = reader.language, digest, False

    def _reader_of(self, page: Page) -> _Reader:
        table, number = self.record.table, stamp_of(self.record.table).page
        page.first_seen = number if page.first_seen is None else page.first_seen
        is_anyone = table.seat_of(page.user) is None and self.sequel.night is None
        return _Reader(
            NOBODY if is_anyone else page.user,
            page.speaker.language_at(self.record, page.user, self.voices.default_language),
            page.is_new and page.first_seen == number and not page.speaker.chosen,
            page.is_older,
            saw_it_before=bool(page.digest),
        )

    def _sequel_for(self, scene: Scene, user: UserId) -> Panel | None:
        if night := self.sequel.night:
            return what_follows(scene, night, user)
        if invited := self.sequel.invited_to(self.record.table, user):
            return who_is_invited(scene, invited)
        return rematch_offer(scene, self.sequel.inviter_of(user))

    def _draw(self, reader: _Reader) -> _Drawing:
        record, table = self.record, self.record.table
        scene = scene_for(record, self.voices.on_a_page(reader.language), reader.user)
        scene.with_hand, scene.offers_languages = True, reader.is_offered_languages
        scene.is_on_older_page = reader.is_older
        seat = table.seat_of(reader.user)
        hand = None if seat is None or table.state is None else hand_of(table, seat)
        last, beats = frame(scene, hand, self._sequel_for(scene, reader.user)), []
        digest = hash((msgspec.json.encode(last), schedule.time_allowed(record)))
        if awaits_person(table) and (allowed := turn_seconds(table)) and not table.on_break:
            last.clock = round(schedule.deadline(record, self.now) - self.now, 1), allowed
        if self.before and reader.saw_it_before and not reader.is_older:
            beats = leading_up_to(last, scene, view_of(self.before))
        return _Drawing(digest, [msgspec.json.encode(each) for each in (*beats, last)])
