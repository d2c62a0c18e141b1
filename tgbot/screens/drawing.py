"""What each kind of message shows of a table."""

from typing import assert_never

from tgbot.reception.language import Speaker
from tgbot.screens import table as table_screens
from tgbot.screens.announcements import announcement
from tgbot.screens.games import extras_of
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Screen, Voice
from tgbot.screens.voices import Voices
from tgbot.tables.events import Ended
from tgbot.tables.homes import has_one_message
from tgbot.tables.ids import NOBODY, SeatId, UserId
from tgbot.tables.model import AnyTable, Ending, Stamp
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import (
    GroupBoard,
    GroupNotice,
    HandMessage,
    InlineMessage,
    PrivateMessage,
    SeatMessage,
    SoloMessage,
    TableMessage,
)
from tgbot.tables.view import hand_of, view_of


def scene_for(record: TableRecord, voice: Voice, viewer: UserId = NOBODY) -> Scene:
    """For a page or a menu, which one person reads or with NOBODY anyone."""
    scene = Scene(view_of(record, viewer), voice)
    scene.reader = record.table.seat_of(viewer)
    return scene


def scene_of_ended(table: AnyTable, voice: Voice) -> Scene:
    return scene_for(TableRecord(table, ()), voice)


def scene_in(
    voices: Voices, record: TableRecord, venue: TableMessage, own_language: str | None = None
) -> Scene:
    """`own_language` is the choice of the message's viewer."""
    table = record.table
    language = Speaker(own_language).language_at(record, venue.viewer, voices.default_language)
    scene = Scene(view_of(record, venue.viewer), voices(language, venue.place))
    scene.shows_options = venue.options_at == scene.stamp
    seat = table.seat_held_by(venue.viewer)
    if seat is None or not isinstance(venue, PrivateMessage):
        return scene
    scene.reader, scene.with_hand = seat, True
    scene.counts_down = venue.app_language in ("", language)
    scene.offers_languages = not own_language and venue.languages_page == scene.stamp.page
    if isinstance(venue, HandMessage):
        # An inline message may have scrolled out of reach.
        needs_board = has_one_message(table.home) or extras_of(table.game).hand_needs_board
        scene.with_hand = venue.follows and needs_board
    if not scene.with_hand:
        # Not the table's move count: others' moves must not make this message differ.
        scene.stamp = Stamp(scene.stamp.page, table.seats[seat].last_move)
    return scene


def draw(record: TableRecord, venue: TableMessage, scene: Scene) -> Screen | None:
    """None if it has nothing to show."""
    table, seat = record.table, scene.reader
    if venue.viewer and not table.solo and table.seat_of(venue.viewer) is None:
        return table_screens.left(scene, was_removed=table.has_removed(venue.viewer))
    if venue.follows and record.is_left_for_page(venue):
        return table_screens.on_the_page(scene)
    if venue.viewer and record.is_left_for_page(venue):
        return None
    hand = None if seat is None or table.state is None else hand_of(table, SeatId(seat))
    match venue:
        case InlineMessage() if table.ending:
            return announcement(scene, Ended())
        case GroupBoard() | InlineMessage():
            return table_screens.board(scene)
        case GroupNotice():
            return table_screens.notice(scene)
        case SeatMessage() | SoloMessage():
            return table_screens.board(scene, hand, note_in(record, venue))
        case HandMessage() if seat is None or table.state is None:
            # Only for someone who has asked to see the lobby here.
            return table_screens.board(scene) if venue.follows or venue.shown.message else None
        case HandMessage():
            # The inline message itself gives way to the next game.
            keeps_result = venue.follows or table.ending is Ending.FINISHED
            if table.ending and keeps_result and has_one_message(table.home):
                return announcement(scene, Ended())
            return table_screens.hand(scene, seat or 0, hand, note_in(record, venue))
    assert_never(venue)


def draw_everywhere(voices: Voices, record: TableRecord) -> None:
    """Raises if anything cannot be drawn."""
    for venue in record.messages:
        scene = scene_in(voices, record, venue)
        draw(record, venue, scene)
        for entry in record.unannounced(venue):
            announcement(scene, entry)


def note_in(record: TableRecord, venue: PrivateMessage | None) -> str | None:
    is_current = venue and venue.note and venue.note_page == stamp_of(record.table).page
    return venue.note if venue and is_current else None
