"""A table's announcements, in order, and then its board."""

import logging

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, after_failure, edited, show, take_turn
from tgbot.chat.failures import CallError, ChatLostError, ChatMovedError, RefusedError
from tgbot.chat.host import Host
from tgbot.screens import table as table_screens
from tgbot.screens.announcements import announcement
from tgbot.screens.pictures import result_picture
from tgbot.screens.scene import Scene
from tgbot.store.budgets import Urgency
from tgbot.store.formats import damaging
from tgbot.store.jobs import Progress
from tgbot.store.records import Announcement, AnyTable, Began, Nudge, PageClosed, Picture, Shown
from tgbot.tables import seats
from tgbot.tables.progress import announced_count, awaits_person, unannounced
from tgbot.tables.view import hand_of, view_of

log = logging.getLogger(__name__)

_PICTURE_ATTEMPTS = 3


async def deliver_board(host: Host, table: AnyTable, shown: Shown) -> Progress:
    if table.silenced:
        return Progress(shown)
    waiting = unannounced(table, shown)
    announced = announced_count(table, shown)
    if shown.chat != table.place.chat or shown.announced != announced:
        same_chat = shown if shown.chat == table.place.chat else Shown(table.place.chat)
        shown = replace(same_chat, announced=announced)
    with damaging(table.id):
        scene = Scene(view_of(table), host.voice(table.language, table.place))
    try:
        if waiting:
            return Progress(await _announce(host, scene, shown, waiting[0]), host.now())
        return await _reconcile(host, table, scene, shown)
    except NotYet as wait:
        return Progress(shown, wait.at)
    except ChatMovedError as moved:
        await host.move_chat(table.place.chat, moved.new_chat)
        return Progress(shown, host.now() + host.timing.first_retry)
    except RefusedError as refusal:
        level = logging.INFO if isinstance(refusal, ChatLostError) else logging.ERROR
        log.log(level, "Pausing a table: %s", refusal, extra={"table": table.id})
        await host.keeper.change(
            table.id, lambda found: seats.silence(found.table, table.board_checks, host.now())
        )
        return Progress(shown)
    except CallError as failure:
        return await after_failure(host, shown, failure)


async def _reconcile(host: Host, table: AnyTable, scene: Scene, shown: Shown) -> Progress:
    if table.ending and not shown.message:
        return Progress(shown)
    with damaging(table.id):
        solo = table.place.private and table.state is not None
        person = next((number for number, seat in enumerate(table.seats) if seat.user), 0)
        content = Content.of(table_screens.board(scene, hand_of(table, person) if solo else None))
    news = scene.stamp != shown.stamp
    shown = await show(
        host,
        table.id,
        table.place,
        shown,
        content,
        posts=shown.posts if table.ending else table.board_posts,
        checks=table.board_checks,
        urgent=news and (scene.stamp.page != shown.stamp.page or awaits_person(table)),
    )
    if not shown.message:
        return Progress(shown, host.now())
    return Progress(replace(shown, stamp=scene.stamp, at=host.now()) if news else shown)


async def _announce(host: Host, scene: Scene, shown: Shown, entry: Announcement) -> Shown:
    place = scene.table.place
    done = replace(shown, announced=shown.announced + 1, failures=0)
    if isinstance(entry, Picture):
        if shown.failures < _PICTURE_ATTEMPTS:
            await _send_picture(host, scene)
        return done
    with damaging(scene.table.id):
        screen = announcement(scene, entry)
    if screen is None:
        return done
    await take_turn(host, place.chat, scene.table.id, Urgency.NEEDED)
    if isinstance(entry, Began | PageClosed):
        # The old board turns into the announcement, and the next is posted below.
        if not shown.message:
            await host.api.send(place, Content.of(screen))
        elif not await edited(host, shown, Content.of(screen)):
            return replace(shown, message=0)
        return replace(done, message=0, first_message=0, first_date=0)
    nudge = isinstance(entry, Nudge)
    await host.api.send(place, Content.of(screen), reply_to=shown.message if nudge else 0)
    return replace(done, nudged=host.now()) if nudge else done


async def _send_picture(host: Host, scene: Scene) -> None:
    """The result has been announced in words, so a picture that cannot be had is left out."""
    await take_turn(host, scene.table.place.chat, scene.table.id, Urgency.ASIDE)
    try:
        png = await host.painter.paint(result_picture(scene))
    except Exception:
        host.metrics.error("table")
        log.exception("Could not draw a result", extra={"table": scene.table.id})
        return
    try:
        await host.api.send_picture(scene.table.place, png)
    except RefusedError as refusal:
        log.info("A picture was refused: %s", refusal, extra={"table": scene.table.id})
