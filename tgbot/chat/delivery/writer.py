"""Writing to a chat within its allowance."""

import zlib

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.urgency import urgency_of
from tgbot.chat.failures import (
    CallError,
    ChatLostError,
    ChatMovedError,
    FloodWaitError,
    RefusedError,
)
from tgbot.screens.deadline import with_deadline
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Screen
from tgbot.store.jobs import Advance
from tgbot.store.line import Urgency
from tgbot.tables import lifting, schedule
from tgbot.tables.ids import NOBODY, ChatId
from tgbot.tables.progress import awaited, turn_seconds
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import GroupBoard, InlineMessage, Shown, TableMessage

# Telegram's stated wait has been seen to be a second short.
_FLOOD_MARGIN = 1


class NotYet(Exception):  # noqa: N818
    """The allowance is spent until `at`."""

    def __init__(self, at: float, is_needed: bool = True) -> None:
        self.at = at
        # Otherwise the write takes only what is left over, and is never late.
        self.is_needed = is_needed


class OnlyEdits(NotYet):
    """The chat takes no new message until `at`, as a group in slow mode does."""


async def take_turn(
    courier: Courier,
    chat: ChatId,
    writer: str,
    urgency: Urgency,
    is_new: bool = True,
    is_booked: bool = False,
) -> None:
    """Return when one write to the chat may be made: a new message, or else an edit."""
    asked = courier.now()
    permit = await courier.store.budgets.spend(chat, writer, urgency, is_new, is_booked)
    if not permit.granted:
        refusal = OnlyEdits if permit.may_edit else NotYet
        raise refusal(asked + permit.wait, is_needed=not urgency.takes_leftovers)
    await courier.store.budgets.await_turn(permit)


async def retry_time(courier: Courier, chat: ChatId, failure: CallError, failures: int) -> float:
    """Holds the one chat back, so that a new move does not bring the next try forward."""
    only_new = False
    if isinstance(failure, FloodWaitError):
        pause = failure.seconds + _FLOOD_MARGIN
        # A 429 does not say whether the group is in slow mode. Trying an edit finds that out.
        only_new = chat < 0 and not failure.was_an_edit
    else:
        pause = min(
            courier.timing.first_retry * 2 ** min(failures, 16), courier.timing.longest_retry
        )
    at = courier.now() + (0 if only_new else pause)
    await courier.store.budgets.hold(chat, pause, only_new)
    return at


async def after_failure(courier: Courier, shown: Shown, failure: CallError) -> Advance:
    """The write may have landed, so the message is no longer known to show anything."""
    at = await retry_time(courier, shown.chat, failure, shown.failures)
    return Advance(replace(shown, digest=0, failures=shown.failures + 1), at, held_up=True)


async def show(
    courier: Courier,
    record: TableRecord,
    venue: TableMessage,
    scene: Scene,
    screen: Screen,
    final: bool,
) -> Shown:
    """Make a board or a hand show this screen. Its message is 0 if it proves to be gone.

    The `final` screen is not worth posting anew.
    """
    shown, content = venue.shown, Content.of(screen)
    reposts = shown.reposts if final else venue.reposts
    digest = zlib.crc32(f"{venue.rewrites}{content.text}{content.keyboard}".encode()) or 1
    handle = venue.handle if isinstance(venue, InlineMessage) else ""
    in_place = handle or (shown.message and shown.reposts == reposts)
    if in_place and shown.digest == digest:
        return shown
    in_place = in_place and (final or not lifting.is_buried(shown, courier.now()))
    await take_turn(
        courier,
        venue.place.chat,
        record.table.id,
        urgency_of(record, venue, scene, courier.now()),
        is_new=not in_place,
        is_booked=record.table.fixture is not None,
    )
    began = courier.now()
    # However late a call comes, the schedule leaves this much of the turn after it.
    least = turn_seconds(record.table) / 4 if venue.owes_call else 0
    left = max(least, schedule.deadline(record, began) - began)
    text = with_deadline(content.text, scene.words, courier.api.clock(), left)
    content = Content(text, content.keyboard)
    if in_place:
        try:
            date = await courier.api.edit(shown.chat, shown.message, content, handle)
        except (ChatLostError, ChatMovedError):
            raise
        except RefusedError as refusal:
            if handle:
                raise ChatLostError(str(refusal)) from None
            return replace(shown, message=0)
    else:
        rings = _is_call(record, venue)
        message, date, ids = await courier.api.send(venue.place, content, rings=rings)
        if shown.message:
            courier.delete(venue.place.chat, shown.message)
        if isinstance(venue, GroupBoard):
            shown = lifting.after_posting(venue, message, ids, courier.now())
        shown = replace(shown, message=message, nudged=courier.now() if rings else shown.nudged)
    if scene.stamp.page != shown.stamp.page:
        # An edit that proves to have landed before has no date, but was no later than now.
        shown = replace(shown, page_at=began, first_date=date or int(courier.api.clock()))
    return replace(shown, digest=digest, reposts=reposts, failures=0)


def _is_call(record: TableRecord, venue: TableMessage) -> bool:
    """One that a move has overtaken does not ring."""
    table, seat = record.table, awaited(record.table)
    is_first_at_a_night = table.fixture and venue.viewer and not venue.shown.reposts
    if table.state is None or is_first_at_a_night:
        return venue.owes_call
    if seat is None or not venue.owes_call or not (table.called or table.nudged):
        return False
    return venue.viewer in (NOBODY, table.seats[seat].user)
