"""What each kind of venue shows of a table."""

from collections.abc import Callable
from dataclasses import dataclass

from tgbot.chat.venues import Kind
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens import table as table_screens
from tgbot.screens.announcements import announcement
from tgbot.screens.games import extras_of
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Screen, Voice
from tgbot.tables.events import Ended
from tgbot.tables.ids import TableId
from tgbot.tables.model import Stamp
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Place, Venue, left_for_page
from tgbot.tables.view import hand_of, view_of


@dataclass
class Voices:
    """Called with a language and a place, gives the bot's voice there."""

    username: str
    default_language: str
    page_key: Callable[[TableId], str] | None = None

    def __call__(self, language: str | None, place: Place) -> Voice:
        code = language if language in LANGUAGES else self.default_language
        return Voice(words_in(code), self.username, not place.private, self.page_key)

    def scene(self, record: TableRecord, venue: Venue, own_language: str | None = None) -> Scene:
        """`own_language` is the choice of the venue's viewer."""
        voice = self(own_language or venue.language or record.board.language, venue.place)
        seat = record.table.seat_held_by(venue.viewer)
        scene = Scene(view_of(record), voice)
        if seat is None:
            return scene
        # An inline message may have scrolled out of reach.
        is_inline = record.board.kind == Kind.INLINE
        needs_board = venue.follows and (is_inline or extras_of(record.table.game).hand_needs_board)
        scene.reader, scene.with_hand = seat, venue.kind != Kind.HAND or needs_board
        if not scene.with_hand:
            # Not the table's move count: others' moves must not make this message differ.
            scene.stamp = Stamp(scene.stamp.page, record.table.seats[seat].last_move)
        return scene

    def draw_everywhere(self, record: TableRecord) -> None:
        for venue in record.venues:
            scene = self.scene(record, venue)
            draw(record, venue, scene)
            for entry in record.unannounced(venue):
                announcement(scene, entry)


def draw(record: TableRecord, venue: Venue, scene: Scene) -> Screen | None:
    """None if the venue has nothing to show."""
    table = record.table
    seat = table.seat_held_by(venue.viewer)
    hand = None if seat is None or table.state is None else hand_of(table, seat)
    note = note_in(record, venue)
    if venue.kind == Kind.LINK:
        return None
    if venue.kind == Kind.PRIVATE and table.seat_of(venue.viewer) is None and not table.solo:
        return table_screens.left(scene)
    if left_for_page(record.venues, venue, table):
        return table_screens.on_the_page(scene) if venue.follows else None
    if table.ending and record.board.kind == Kind.INLINE and venue.follows:
        return announcement(scene, Ended())
    if venue.kind != Kind.HAND:
        return table_screens.board(scene, hand, note)
    if seat is None or table.state is None:
        return None
    return table_screens.hand(scene, seat, hand, note)


def note_in(record: TableRecord, venue: Venue | None) -> str | None:
    is_current = venue and venue.note and venue.note_page == stamp_of(record.table).page
    return venue.note if venue and is_current else None
