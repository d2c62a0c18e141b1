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
from tgbot.chat.host import Host
from tgbot.store.budgets import Urgency
from tgbot.store.jobs import Progress
from tgbot.store.records import Place, Shown

# Telegram's stated wait has been seen to be a second short.
_FLOOD_MARGIN = 1


class NotYet(Exception):  # noqa: N818
    """The allowance is spent until `at`."""

    def __init__(self, at: float) -> None:
        self.at = at


async def take_turn(host: Host, chat: int, writer: str, urgency: Urgency) -> None:
    """Return when one write to the chat may be made."""
    asked = host.now()
    permit = await host.store.budgets.spend(chat, writer, urgency)
    if not permit.granted:
        raise NotYet(asked + permit.wait)
    await host.store.budgets.await_turn(permit)


async def retry_time(host: Host, chat: int, failure: CallError, failures: int) -> float:
    """Holds the one chat back, so that a new move does not bring the next try forward."""
    if isinstance(failure, FloodWaitError):
        pause = failure.seconds + _FLOOD_MARGIN
    else:
        pause = min(host.timing.first_retry * 2 ** min(failures, 16), host.timing.longest_retry)
    at = host.now() + pause
    await host.store.budgets.hold(chat, pause)
    return at


async def after_failure(host: Host, shown: Shown, failure: CallError) -> Progress:
    """The write may have landed, so the message is no longer known to show anything."""
    at = await retry_time(host, shown.chat, failure, shown.failures)
    return Progress(replace(shown, digest=0, failures=shown.failures + 1), at)


async def edited(host: Host, shown: Shown, content: Content) -> bool:
    """False if the message cannot be edited, and so must be posted anew."""
    try:
        await host.api.edit(shown.chat, shown.message, content)
    except (ChatLostError, ChatMovedError):
        raise
    except RefusedError:
        return False
    return True


async def show(
    host: Host,
    table_id: str,
    place: Place,
    shown: Shown,
    content: Content,
    *,
    posts: int,
    checks: int,
    urgent: bool,
) -> Shown:
    """Make a board or a hand show this content. Its message is 0 if it proves to be gone."""
    digest = zlib.crc32(f"{checks}{content.text}{content.keyboard}".encode()) or 1
    in_place = shown.message and shown.posts == posts
    if in_place and shown.digest == digest:
        return shown
    await take_turn(host, place.chat, table_id, Urgency.NEEDED if urgent else Urgency.NEWS)
    if in_place:
        if await edited(host, shown, content):
            return replace(shown, digest=digest, failures=0)
        return replace(shown, message=0)
    sent = await host.api.send(place, content)
    if shown.message:
        host.tasks.start(host.api.delete(place.chat, shown.message))
    if not shown.first_message:
        shown = replace(shown, first_message=sent.message, first_date=sent.date)
    return replace(shown, message=sent.message, digest=digest, posts=posts, failures=0)
