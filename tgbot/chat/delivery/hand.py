"""A hand in its owner's private chat."""

from msgspec.structs import replace

from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.writer import NotYet, after_failure, show
from tgbot.chat.failures import CallError, RefusedError
from tgbot.screens.drawing import draw, scene_in
from tgbot.store.formats import breaks_only
from tgbot.store.jobs import Advance
from tgbot.tables import schedule
from tgbot.tables.progress import stamp_of
from tgbot.tables.rearranging import Ring, Shut
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import BOARD, NOTHING_SHOWN, GroupBoard, HandMessage


async def deliver_hand(
    courier: Courier, record: TableRecord, venue: HandMessage, own_language: str | None
) -> Advance:
    table, shown = record.table, replace(venue.shown, chat=venue.place.chat)
    finished = bool(table.ending) or table.seat_of(venue.viewer) is None
    if venue.shut or (finished and not shown.message):
        return Advance(shown)
    if venue.follows and schedule.is_about_to_change(record, venue, courier.timing):
        return Advance(shown)
    with breaks_only(table.id):
        scene = scene_in(courier.voice, record, venue, own_language)
        screen = draw(record, venue, scene)
    if screen is None:
        return Advance(shown)
    try:
        shown = await show(courier, record, replace(venue, shown=shown), scene, screen, finished)
    except NotYet as wait:
        return Advance(shown, wait.at, held_up=wait.is_needed)
    except RefusedError:
        await courier.store.chats.set_reachable(venue.viewer, False)
        call_instead = (
            [Ring(BOARD)] if venue.owes_call and isinstance(record.board, GroupBoard) else []
        )
        await courier.tables.rearrange(
            [table.id], Shut(venue.place.chat, venue.version), *call_instead
        )
        return Advance(shown)
    except CallError as failure:
        return await after_failure(courier, shown, failure)
    if not shown.message:
        return Advance(shown, courier.now())
    if finished and any(seat.user == venue.viewer and seat.ranked for seat in table.seats):
        await courier.store.chats.note_ended(venue.place.chat, shown.message)
    if not (venue.follows or scene.has_moves):
        # It shows no moment of the game that a move could answer.
        return Advance(replace(shown, stamp=NOTHING_SHOWN.stamp, at=0, page_at=0, first_date=0))
    stamp = stamp_of(table) if venue.follows else scene.stamp
    return Advance(shown if stamp == shown.stamp else replace(shown, stamp=stamp, at=courier.now()))
