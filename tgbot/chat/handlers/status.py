"""/status, for the bot's owner."""

from contextlib import suppress

from tgbot.chat.handlers.request import Reply, Request, done, to_private_chat
from tgbot.chat.limits import MESSAGE
from tgbot.hosting.overview import overview
from tgbot.screens import notices, owner
from tgbot.store.redis.connection import StoreUnavailable


def not_the_owner(request: Request) -> Reply:
    """Telegram's apps do not show people their id, which an owner needs for the setting."""
    if not request.place.private:
        return Reply()
    return Reply(lambda words: owner.how_to_become_one(words, request.user), refused=True)


async def show(request: Request, in_place: bool) -> Reply:
    if not request.place.private:
        return to_private_chat(request.front, done(notices.IN_PRIVATE, spoken=True), "status")
    request.charge(MESSAGE)
    # Counting many tables takes seconds, which the chat's other updates need not wait for.
    request.front.tasks.start(_send(request, request.message if in_place else 0))
    return Reply()


async def _send(request: Request, replaces: int) -> None:
    front = request.front
    with suppress(StoreUnavailable):
        screen = owner.status(await request.voice(), await overview(front.store))
        await front.letters.post(
            request.place, "status", screen, replaces=replaces, must_arrive=True
        )
