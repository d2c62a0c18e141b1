"""A hand in its owner's private chat."""

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, after_failure, show
from tgbot.chat.failures import CallError, RefusedError
from tgbot.chat.host import Host
from tgbot.screens import table as table_screens
from tgbot.screens.scene import Scene
from tgbot.store.formats import damaging
from tgbot.store.jobs import Progress
from tgbot.store.records import Place, Presence, Stamp
from tgbot.store.tables import Loaded
from tgbot.tables import schedule, seats
from tgbot.tables.progress import stamp_of
from tgbot.tables.view import hand_of, view_of


async def deliver_hand(host: Host, loaded: Loaded, user: int) -> Progress:
    table, shown, place = loaded.table, replace(loaded.hand, chat=user), Place(user)
    with damaging(table.id):
        number = [seat.user for seat in table.seats].index(user)
        seat = table.seats[number]
        finished = table.ending or seat.presence is Presence.LEFT
        if not seat.reachable or (finished and not shown.message):
            return Progress(shown)
        # Not the table's move count: others' moves must not make this message differ.
        stamp = Stamp(stamp_of(table).page, seat.moved_at)
        scene = Scene(view_of(table), host.voice(loaded.language, place), stamp)
        screen = table_screens.hand(scene, number, hand_of(table, number))
    if screen.buttons and loaded.board.stamp.page != stamp.page:
        # Private chats are quicker than a group. Left to run ahead, they would bury its board.
        look_again = schedule.next_look(table, host.now())
        return Progress(shown, None if table.silenced else look_again)
    try:
        shown = await show(
            host,
            table.id,
            place,
            shown,
            Content.of(screen),
            posts=shown.posts if finished else seat.hand_posts,
            checks=0,
            urgent=bool(screen.buttons),
        )
    except NotYet as wait:
        return Progress(shown, wait.at)
    except RefusedError:
        await _mark_unreachable(host, table.id, user, seat.hand_posts)
        return Progress(shown)
    except CallError as failure:
        return await after_failure(host, shown, failure)
    if not shown.message:
        return Progress(shown, host.now())
    return Progress(replace(shown, stamp=stamp) if screen.buttons else shown)


async def _mark_unreachable(host: Host, table_id: str, user: int, hand_posts: int) -> None:
    """Unless they have pressed Start in the meantime."""
    await host.store.chats.set_reachable(user, False)
    await host.keeper.change(table_id, lambda now: seats.lose_touch(now.table, user, hand_posts))
