"""A finger that taps twice must not press whatever has come to lie under it in between."""

from contextlib import suppress

from tgbot.chat.handlers.request import Request
from tgbot.screens import intents
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.taps import Tap
from tgbot.tables.model import Stamp

# At rates so high that the guard is shorter than this, only scripts are playing.
_NEGLIGIBLE = 0.005
# A board that comes within so many guard times of a tap is that tap's answer.
_ANSWERED_WITHIN = 9


async def is_second_tap(request: Request, data: str, intent: intents.Intent) -> bool:
    """The same button pressed again is not one: it means what it meant."""
    front, guard = request.front, request.front.limits.tap_guard(request.place)
    last = await front.store.taps.last(request.user) if guard > _NEGLIGIBLE else None
    if last is None or last.chat != request.place.chat or last.data == data:
        return False
    earlier = intents.read_button(last.data)
    if last.draft and _on_one_page(earlier, intent):
        return False
    since = front.now() - last.at
    if since < guard:
        return True
    if since > (_ANSWERED_WITHIN + 1) * guard or not isinstance(intent, intents.Play):
        return False
    # Someone who taps again because nothing seemed to happen may do so just as it does.
    loaded = await front.tables.load(intent.table)
    venue = loaded.record.venue_in(request.place.chat) if loaded else None
    if venue is None or venue.shown.stamp != Stamp(intent.page, intent.moves):
        return False
    return venue.shown.at > last.at and front.now() - venue.shown.at < guard


def _on_one_page(one: intents.Intent | None, other: intents.Intent) -> bool:
    if isinstance(one, intents.Play) and isinstance(other, intents.Play):
        return (one.table, one.page) == (other.table, other.page)
    return True


async def note_tap(request: Request, data: str, draft: bool) -> None:
    front = request.front
    if front.limits.tap_guard(request.place) > _NEGLIGIBLE:
        tap = Tap(front.now(), request.place.chat, data, draft)
        # What was asked is done by now, and must not be answered with "try again".
        with suppress(StoreUnavailable):
            await front.store.taps.note(request.user, tap)
