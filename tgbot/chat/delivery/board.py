"""A table's announcements, in order, and then its board."""

import logging

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, OnlyEdits, after_failure, show, take_turn
from tgbot.chat.drawing import draw
from tgbot.chat.failures import CallError, ChatLostError, ChatMovedError, RefusedError
from tgbot.chat.front import ChatFront
from tgbot.screens.announcements import announcement
from tgbot.screens.pictures import result_picture
from tgbot.screens.scene import Scene
from tgbot.store.budgets import Urgency
from tgbot.store.formats import breaks_only
from tgbot.store.jobs import Kind, Progress
from tgbot.tables.events import Announcement, Ended, Picture
from tgbot.tables.record import TableRecord
from tgbot.tables.schedule import computers_about_to_move
from tgbot.tables.venues import Place, Repost, Shown, Venue

log = logging.getLogger(__name__)

_PICTURE_ATTEMPTS = 3


async def deliver_board(
    front: ChatFront, record: TableRecord, venue: Venue, own_language: str | None = None
) -> Progress:
    table, shown, chat = record.table, venue.shown, venue.place.chat
    if venue.shut:
        return Progress(shown)
    has_left = bool(venue.viewer) and not table.solo and table.seat_of(venue.viewer) is None
    waiting = () if has_left else record.unannounced(venue)
    announced = record.news.end - len(waiting)
    if shown.chat != chat or shown.announced != announced:
        shown = replace(shown if shown.chat == chat else Shown(chat), announced=announced)
        venue = replace(venue, shown=shown)
    with breaks_only(table.id):
        scene = front.voice.scene(record, venue, own_language)
    try:
        try:
            if waiting:
                return Progress(await _announce(front, venue, scene, waiting[0]), front.now())
            return await _reconcile(front, record, venue, scene, has_left or bool(table.ending))
        except OnlyEdits as wait:
            return Progress(await _edit_meanwhile(front, record, venue, scene), wait.at, True)
    except NotYet as wait:
        return Progress(shown, wait.at, held_up=True)
    except ChatMovedError as moved:
        await front.move_chat(chat, moved.new_chat)
        return Progress(shown, front.now() + front.timing.first_retry)
    except RefusedError as refusal:
        level = logging.INFO if isinstance(refusal, ChatLostError) else logging.ERROR
        what = "Pausing a table" if venue.vital else "A table has lost a venue"
        log.log(level, "%s: %s", what, refusal, extra={"table": table.id})
        await front.lose_venue(record, venue)
        return Progress(shown)
    except CallError as failure:
        return await after_failure(front, shown, failure)


async def _reconcile(
    front: ChatFront, record: TableRecord, venue: Venue, scene: Scene, final: bool
) -> Progress:
    table, shown = record.table, venue.shown
    has_message = shown.message or venue.handle
    if (not has_message) if final else computers_about_to_move(record, front.timing):
        return Progress(shown)
    with breaks_only(table.id):
        screen = draw(record, venue, scene)
    if screen is None:
        return Progress(shown)
    shown = await show(front, record, venue, scene, screen, final)
    if final and not table.ending:
        # Its owner has left, and is told nothing more.
        return Progress(replace(shown, message=0))
    if not shown.message and not venue.handle:
        return Progress(shown, front.now())
    news = scene.stamp != shown.stamp
    return Progress(replace(shown, stamp=scene.stamp, at=front.now()) if news else shown)


async def _edit_meanwhile(
    front: ChatFront, record: TableRecord, venue: Venue, scene: Scene
) -> Shown:
    """While a new message must wait, the board that is there keeps up, even with the result."""
    shown = venue.shown
    if not shown.message:
        return shown
    if record.table.ending:
        with breaks_only(record.table.id):
            result = announcement(scene, Ended())
        if result is None or Ended() not in record.unannounced(venue):
            return shown
        return await show(front, record, venue, scene, result, final=True)
    in_place = replace(venue, reposts=shown.reposts)
    return (await _reconcile(front, record, in_place, scene, final=False)).shown or shown


async def _announce(front: ChatFront, venue: Venue, scene: Scene, entry: Announcement) -> Shown:
    place, shown = venue.place, venue.shown
    if isinstance(entry, Picture) and shown.failures < _PICTURE_ATTEMPTS:
        await _send_picture(front, place, scene)
    elif isinstance(entry, Picture):
        front.metrics.dropped("picture")
    with breaks_only(scene.table.id):
        screen = announcement(scene, entry)
    if screen:
        await take_turn(front, place.chat, scene.table.id, Urgency.NEEDED)
        is_result = isinstance(entry, Ended) and scene.table.result is not None
        sent = await front.api.send(place, Content.of(screen), rings=is_result)
        if is_result and not place.private and await front.api.delete(place.chat, shown.message):
            # The result has all that the board would say, and deleting costs no allowance.
            shown = replace(shown, message=0)
        if place.private and isinstance(entry, Ended):
            await front.store.chats.note_ended(place.chat, sent.message)
        elif place.private:
            await front.tables.rearrange([scene.table.id], Repost(place.chat))
    return replace(shown, announced=shown.announced + 1, failures=0)


async def _send_picture(front: ChatFront, place: Place, scene: Scene) -> None:
    """The result has been announced in words, so a picture that cannot be had is left out."""
    # In the replies' turn, so that the next game's board never waits for both.
    await take_turn(front, place.chat, Kind.MAIL, Urgency.ASIDE)
    try:
        png = await front.painter.paint(result_picture(scene))
    except Exception:
        front.metrics.error("picture")
        front.metrics.dropped("picture")
        log.exception("Could not draw a result", extra={"table": scene.table.id})
        return
    try:
        await front.api.send_picture(place, png)
    except RefusedError as refusal:
        log.info("A picture was refused: %s", refusal, extra={"table": scene.table.id})
