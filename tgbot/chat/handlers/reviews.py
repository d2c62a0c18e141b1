"""/review and /history. Both answer in private."""

import logging
from contextlib import suppress

from tgbot.chat import venues
from tgbot.chat.front import ChatFront
from tgbot.chat.handlers.request import Reply, Request, done, refused, to_private_chat
from tgbot.chat.limits import MESSAGE
from tgbot.screens import intents, notices, reviews
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Screen, Voice
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.ids import SeatId, TableId, UserId
from tgbot.tables.log import Log
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Place
from tgbot.tables.view import view_of

log = logging.getLogger(__name__)


async def history(request: Request, intent: intents.History) -> Reply:
    front = request.front
    if not request.place.private:
        return to_private_chat(front, done(notices.IN_PRIVATE, spoken=True), "history")
    finishes = await front.store.standings.history(request.user)
    screen = reviews.history(await request.voice(), finishes, intent.leaf, front.now())
    await request.show("history", screen, in_place=intent.in_place)
    return Reply()


async def review(request: Request, table_id: TableId | None = None) -> Reply:
    """With no table, of the last game."""
    front = request.front
    if not request.place.private:
        payload = reviews.PAYLOAD + (table_id or "")
        return to_private_chat(front, done(notices.IN_PRIVATE, spoken=True), payload)
    if not table_id:
        finishes = await front.store.standings.history(request.user)
        if not finishes:
            return refused(notices.NOTHING_TO_REVIEW)
        table_id = finishes[0].table
    found = await admitted(front, request.user, table_id)
    if isinstance(found, str):
        return refused(found)
    voice = await request.voice()
    if not request.affords(MESSAGE) or not front.reviewer.admit(request.user):
        return refused(notices.REVIEW_UNDER_WAY)
    front.tasks.start(_send(front, request.place, voice, request.user, *found))
    return done(notices.REVIEWING, spoken=True)


async def admitted(front: ChatFront, user: UserId, table_id: TableId) -> tuple[Log, SeatId] | str:
    """The game and the person's seat in it, or the notice that says why not."""
    played = await front.store.logs.read(table_id)
    if played is None:
        return notices.NO_LOG
    for number, seat in enumerate(played.opening.seats):
        if seat.user == user:
            return played, SeatId(number)
    return notices.ONLY_PLAYERS_REVIEW


async def reviewed(
    front: ChatFront, voice: Voice, user: UserId, played: Log, seat: SeatId
) -> tuple[Screen, str]:
    """In words, and as a picture if there is one. The reviewer must have admitted the person."""
    try:
        found = await front.reviewer.review(user, played, seat)
    except OSError:
        front.metrics.error("update")
        log.exception("Could not review a game", extra={"table": played.opening.table})
        return voice.screen([voice.words.say(notices.REVIEW_FAILED)]), ""
    if found is None:
        return voice.screen([voice.words.say(notices.NOT_PLAYED_OUT)]), ""
    scene = Scene(view_of(TableRecord(found.table, (venues.link(),))), voice)
    return reviews.review(scene, found), reviews.review_picture(scene, found)


async def _send(
    front: ChatFront, place: Place, voice: Voice, user: UserId, played: Log, seat: SeatId
) -> None:
    screen, picture = await reviewed(front, voice, user, played, seat)
    subject = played.opening.table
    with suppress(StoreUnavailable):
        if picture:
            await front.letters.post(place, f"money:{subject}", Screen(""), picture=picture)
        await front.letters.post(place, f"review:{subject}", screen, alone=True)
