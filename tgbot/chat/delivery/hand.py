"""A hand in its owner's private chat."""

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, after_failure, show
from tgbot.chat.drawing import draw
from tgbot.chat.failures import CallError, RefusedError
from tgbot.chat.front import ChatFront
from tgbot.store.formats import breaks_only
from tgbot.store.jobs import Progress
from tgbot.tables import schedule
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Shut, Venue


async def deliver_hand(
    front: ChatFront, record: TableRecord, venue: Venue, own_language: str | None
) -> Progress:
    table, shown = record.table, replace(venue.shown, chat=venue.place.chat)
    finished = bool(table.ending) or table.seat_of(venue.viewer) is None
    if venue.shut or (finished and not shown.message):
        return Progress(shown)
    with breaks_only(table.id):
        scene = front.voice.scene(record, venue, own_language)
        screen = draw(record, venue, scene)
    if screen is None:
        return Progress(shown)
    if screen.buttons and record.board.shown.stamp.page != scene.stamp.page:
        # Private chats are quicker than a group. Left to run ahead, they would bury its board.
        look_again = schedule.next_look(table, front.now())
        return Progress(shown, None if record.board.shut else look_again)
    try:
        content, urgent = Content.of(screen), bool(screen.buttons)
        shown = await show(front, table.id, venue, shown, content, final=finished, urgent=urgent)
    except NotYet as wait:
        return Progress(shown, wait.at)
    except RefusedError:
        await front.store.chats.set_reachable(venue.viewer, False)
        await front.tables.rearrange([table.id], Shut(venue.place.chat, venue.version))
        return Progress(shown)
    except CallError as failure:
        return await after_failure(front, shown, failure)
    if not shown.message:
        return Progress(shown, front.now())
    if finished and table.seats[table.seat_held_by(venue.viewer) or 0].ranked:
        await front.store.chats.note_ended(venue.place.chat, shown.message)
    return Progress(replace(shown, stamp=scene.stamp) if screen.buttons else shown)
