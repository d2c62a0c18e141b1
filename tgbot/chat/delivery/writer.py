"""Writing to a chat within its allowance."""

import zlib

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.failures import (
    CallError,
    ChatLostError,
    ChatMovedError,
    FloodWaitError,
    RefusedError,
)
from tgbot.chat.front import ChatFront
from tgbot.store.budgets import Urgency
from tgbot.store.jobs import Progress
from tgbot.tables.ids import ChatId, TableId
from tgbot.tables.venues import Shown, Venue

# Telegram's stated wait has been seen to be a second short.
_FLOOD_MARGIN = 1


class NotYet(Exception):  # noqa: N818
    """The allowance is spent until `at`."""

    def __init__(self, at: float) -> None:
        self.at = at


async def take_turn(front: ChatFront, chat: ChatId, writer: str, urgency: Urgency) -> None:
    """Return when one write to the chat may be made."""
    asked = front.now()
    permit = await front.store.budgets.spend(chat, writer, urgency)
    if not permit.granted:
        raise NotYet(asked + permit.wait)
    await front.store.budgets.await_turn(permit)


async def retry_time(front: ChatFront, chat: ChatId, failure: CallError, failures: int) -> float:
    """Holds the one chat back, so that a new move does not bring the next try forward."""
    if isinstance(failure, FloodWaitError):
        pause = failure.seconds + _FLOOD_MARGIN
    else:
        pause = min(front.timing.first_retry * 2 ** min(failures, 16), front.timing.longest_retry)
    at = front.now() + pause
    await front.store.budgets.hold(chat, pause)
    return at


async def after_failure(front: ChatFront, shown: Shown, failure: CallError) -> Progress:
    """The write may have landed, so the message is no longer known to show anything."""
    at = await retry_time(front, shown.chat, failure, shown.failures)
    return Progress(replace(shown, digest=0, failures=shown.failures + 1), at)


async def edited(front: ChatFront, shown: Shown, content: Content) -> bool:
    """False if the message cannot be edited, and so must be posted anew."""
    try:
        await front.api.edit(shown.chat, shown.message, content)
    except (ChatLostError, ChatMovedError):
        raise
    except RefusedError:
        return False
    return True


async def show(
    front: ChatFront,
    table_id: TableId,
    venue: Venue,
    shown: Shown,
    content: Content,
    *,
    final: bool,
    urgent: bool,
) -> Shown:
    """Make a board or a hand show this content. Its message is 0 if it proves to be gone.

    The `final` content is not worth posting anew.
    """
    place, reposts = venue.place, shown.reposts if final else venue.reposts
    digest = zlib.crc32(f"{venue.rewrites}{content.text}{content.keyboard}".encode()) or 1
    in_place = shown.message and shown.reposts == reposts
    if in_place and shown.digest == digest:
        return shown
    await take_turn(front, place.chat, table_id, Urgency.NEEDED if urgent else Urgency.NEWS)
    if in_place:
        if await edited(front, shown, content):
            return replace(shown, digest=digest, failures=0)
        return replace(shown, message=0)
    sent = await front.api.send(place, content)
    if shown.message:
        front.tasks.start(front.api.delete(place.chat, shown.message))
    if not shown.first_message:
        shown = replace(shown, first_message=sent.message, first_date=sent.date)
    return replace(shown, message=sent.message, digest=digest, reposts=reposts, failures=0)
