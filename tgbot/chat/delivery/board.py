"""A table's announcements, in order, and then its board."""

import logging
from itertools import dropwhile

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.urgency import needed_at
from tgbot.chat.delivery.writer import NotYet, OnlyEdits, after_failure, show, take_turn
from tgbot.chat.failures import CallError, ChatLostError, ChatMovedError, RefusedError
from tgbot.screens.announcements import announcement
from tgbot.screens.drawing import draw, scene_in, scene_of_ended
from tgbot.screens.pictures import result_picture
from tgbot.screens.scene import Scene
from tgbot.store.formats import breaks_only
from tgbot.store.jobs import Advance, JobKind
from tgbot.store.line import Urgency
from tgbot.tables.events import Announcement, BreakOver, Ended, Picture
from tgbot.tables.model import Ending
from tgbot.tables.places import ChatPlace
from tgbot.tables.rearranging import Repost
from tgbot.tables.record import TableRecord
from tgbot.tables.schedule import is_about_to_change, mover_about_to_move
from tgbot.tables.venues import GroupNotice, InlineMessage, Shown, TableMessage

log = logging.getLogger(__name__)

_PICTURE_ATTEMPTS = 3
# Two seconds at the default rate. With the rates lifted, a write keeps nothing back.
_SHARE_OF_A_WRITE_TO_WAIT = 0.6


async def deliver_board(
    courier: Courier, record: TableRecord, venue: TableMessage, own_language: str | None = None
) -> Advance:
    table, shown, chat = record.table, venue.shown, venue.place.chat
    if venue.shut:
        return Advance(shown)
    has_left = bool(venue.viewer) and not table.solo and table.seat_of(venue.viewer) is None
    waiting = () if has_left else record.unannounced(venue)
    if isinstance(venue, GroupNotice):
        waiting = tuple(dropwhile(lambda entry: not _is_result(record, entry), waiting))
    announced = record.news.end - len(waiting)
    if shown.chat != chat or shown.announced != announced:
        shown = replace(shown if shown.chat == chat else Shown(chat), announced=announced)
        venue = replace(venue, shown=shown)
    with breaks_only(table.id):
        scene = scene_in(courier.voice, record, venue, own_language)
    try:
        try:
            if waiting:
                return Advance(
                    await _announce(courier, record, venue, scene, waiting[0]), courier.now()
                )
            return await _reconcile(courier, record, venue, scene, has_left or bool(table.ending))
        except OnlyEdits as wait:
            return Advance(await _edit_meanwhile(courier, record, venue, scene), wait.at, True)
    except NotYet as wait:
        return Advance(shown, wait.at, held_up=wait.is_needed)
    except ChatMovedError as moved:
        await courier.membership.move_chat(chat, moved.new_chat)
        return Advance(shown, courier.now() + courier.timing.first_retry)
    except RefusedError as refusal:
        level = logging.INFO if isinstance(refusal, ChatLostError) else logging.ERROR
        what = "Pausing a table" if venue.vital else "A table has lost a venue"
        log.log(level, "%s: %s", what, refusal, extra={"table": table.id})
        await courier.membership.lose_venue(record, venue)
        return Advance(shown)
    except CallError as failure:
        return await after_failure(courier, shown, failure)


def _is_result(record: TableRecord, entry: Announcement) -> bool:
    """That is all that a group is told of a side table."""
    return isinstance(entry, Ended) and record.table.ending is Ending.FINISHED


async def _reconcile(
    courier: Courier, record: TableRecord, venue: TableMessage, scene: Scene, final: bool
) -> Advance:
    table, shown = record.table, venue.shown
    is_inline = isinstance(venue, InlineMessage)
    has_message = shown.message or is_inline
    if (not has_message) if final else is_about_to_change(record, venue, courier.timing):
        return Advance(shown)
    patience = table.touched + courier.store.budgets.group_interval * _SHARE_OF_A_WRITE_TO_WAIT
    if courier.now() < patience and mover_about_to_move(record, venue):
        return Advance(shown, patience, held_up=True)
    earlier = None if venue.viewer else await courier.tables.game_before(table)
    with breaks_only(table.id):
        if earlier:
            scene.follow(scene_of_ended(earlier, scene.voice))
        screen = draw(record, venue, scene)
    if screen is None:
        return Advance(shown)
    shown = await show(courier, record, venue, scene, screen, final)
    if final and not table.ending:
        # Its owner has left, and is told nothing more.
        return Advance(replace(shown, message=0))
    if not shown.message and not is_inline:
        return Advance(shown, courier.now())
    news = scene.stamp != shown.stamp
    return Advance(replace(shown, stamp=scene.stamp, at=courier.now()) if news else shown)


async def _edit_meanwhile(
    courier: Courier, record: TableRecord, venue: TableMessage, scene: Scene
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
        return await show(courier, record, venue, scene, result, final=True)
    in_place = replace(venue, reposts=shown.reposts, shown=replace(shown, buried_at=0))
    return (await _reconcile(courier, record, in_place, scene, final=False)).shown or shown


async def _announce(
    courier: Courier, record: TableRecord, venue: TableMessage, scene: Scene, entry: Announcement
) -> Shown:
    place, shown = venue.place, venue.shown
    if isinstance(entry, Picture) and shown.failures < _PICTURE_ATTEMPTS:
        await _send_picture(courier, place, scene)
    elif isinstance(entry, Picture):
        courier.metrics.dropped("picture")
    with breaks_only(scene.table.id):
        screen = announcement(scene, entry)
    if screen:
        await take_turn(courier, place.chat, scene.table.id, needed_at(record.table))
        is_result = isinstance(entry, Ended) and scene.table.result is not None
        # A night rings only to call someone to a table, and a side table is not the group's game.
        is_quiet = scene.table.fixture or isinstance(venue, GroupNotice)
        rings = (is_result or isinstance(entry, BreakOver)) and not is_quiet
        sent = await courier.api.send(place, Content.of(screen), rings=rings)
        if is_result and not place.private and await courier.api.delete(place.chat, shown.message):
            # The result has all that the board would say, and deleting costs no allowance.
            shown = replace(shown, message=0)
        if place.private and isinstance(entry, Ended):
            await courier.store.chats.note_ended(place.chat, sent.message)
        elif place.private and not isinstance(entry, BreakOver):
            await courier.tables.rearrange([scene.table.id], Repost(place.chat))
    return replace(shown, announced=shown.announced + 1, failures=0)


async def _send_picture(courier: Courier, place: ChatPlace, scene: Scene) -> None:
    """The result has been announced in words, so a picture that cannot be had is left out."""
    # In the replies' turn, so that the next game's board never waits for both.
    await take_turn(courier, place.chat, JobKind.MAIL, Urgency.ASIDE)
    try:
        png = await courier.painter.paint(result_picture(scene))
    except Exception:
        courier.metrics.error("picture")
        courier.metrics.dropped("picture")
        log.exception("Could not draw a result", extra={"table": scene.table.id})
        return
    try:
        await courier.api.send_picture(place, png)
    except RefusedError as refusal:
        log.info("A picture was refused: %s", refusal, extra={"table": scene.table.id})
