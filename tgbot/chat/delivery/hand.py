"""A hand in its owner's private chat."""

from msgspec.structs import replace

from tgbot.chat.delivery.writer import NotYet, after_failure, show
from tgbot.chat.drawing import draw
from tgbot.chat.failures import CallError, RefusedError
from tgbot.chat.front import ChatFront
from tgbot.screens.intents import Play, read_button
from tgbot.screens.screen import Screen
from tgbot.store.formats import breaks_only
from tgbot.store.jobs import Progress
from tgbot.tables import schedule
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import BOARD, Call, Shut, Venue


async def deliver_hand(
    front: ChatFront, record: TableRecord, venue: Venue, own_language: str | None
) -> Progress:
    table, shown = record.table, replace(venue.shown, chat=venue.place.chat)
    finished = bool(table.ending) or table.seat_of(venue.viewer) is None
    if venue.shut or (finished and not shown.message):
        return Progress(shown)
    if venue.follows and schedule.computers_about_to_move(record, front.timing):
        return Progress(shown)
    with breaks_only(table.id):
        scene = front.voice.scene(record, venue, own_language)
        screen = draw(record, venue, scene)
    if screen is None:
        return Progress(shown)
    try:
        shown = await show(front, record, replace(venue, shown=shown), scene, screen, finished)
    except NotYet as wait:
        return Progress(shown, wait.at, held_up=True)
    except RefusedError:
        await front.store.chats.set_reachable(venue.viewer, False)
        call_instead = [Call(BOARD)] if venue.owes_call and record.board.announces else []
        await front.tables.rearrange(
            [table.id], Shut(venue.place.chat, venue.version), *call_instead
        )
        return Progress(shown)
    except CallError as failure:
        return await after_failure(front, shown, failure)
    if not shown.message:
        return Progress(shown, front.now())
    if finished and table.seats[table.seat_held_by(venue.viewer) or 0].ranked:
        await front.store.chats.note_ended(venue.place.chat, shown.message)
    stamp = stamp_of(table) if venue.follows else scene.stamp
    if stamp != shown.stamp and (venue.follows or _has_moves(screen)):
        shown = replace(shown, stamp=stamp, at=front.now())
    return Progress(shown)


def _has_moves(screen: Screen) -> bool:
    first = screen.buttons[0][0].callback_data if screen.buttons else None
    return first is not None and isinstance(read_button(first), Play)
