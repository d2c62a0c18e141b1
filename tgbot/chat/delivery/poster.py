"""Bringing a competition's message up to date, and announcing its result."""

import logging
import zlib

from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery import night_news
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.writer import NotYet, after_failure, take_turn
from tgbot.chat.failures import CallError, ChatLostError, ChatMovedError, RefusedError
from tgbot.screens.contests import poster as screens
from tgbot.screens.nights.poster import poster as night_poster
from tgbot.store.jobs import Advance
from tgbot.store.line import Urgency
from tgbot.tables.competitions import schedule
from tgbot.tables.competitions.model import OPEN_SECONDS, Competition
from tgbot.tables.ids import TableId, private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.venues import Shown

log = logging.getLogger(__name__)


async def deliver_poster(courier: Courier, competition_id: TableId, is_in_doubt: bool) -> Advance:
    """`is_in_doubt`: its last edit may have landed without being recorded."""
    if (held := await courier.competitions.load(competition_id)) is None:
        return Advance()
    competition, shown, chat = held.competition, held.shown, held.competition.place.chat
    if shown.chat != chat:
        shown = Shown(chat, announced=shown.announced)
    shown = replace(shown, digest=0) if is_in_doubt else shown
    if shown.announced < (news := schedule.news_count(competition)):
        await (night_news.announce if competition.is_night else _announce)(courier, competition)
        return Advance(replace(shown, announced=news), courier.now())
    try:
        return await _reconcile(courier, competition, shown)
    except NotYet as wait:
        return Advance(shown, wait.at, held_up=True)
    except ChatMovedError as moved:
        await courier.membership.move_chat(chat, moved.new_chat)
        return Advance(shown, courier.now() + courier.timing.first_retry)
    except RefusedError as refusal:
        # It goes on without: its entrants have the link, and /board posts it again.
        level = logging.INFO if isinstance(refusal, ChatLostError) else logging.ERROR
        log.log(level, "A competition cannot be shown: %s", refusal, extra={"chat": chat})
        return Advance(shown)
    except CallError as failure:
        return await after_failure(courier, shown, failure)


async def _reconcile(courier: Courier, competition: Competition, shown: Shown) -> Advance:
    place, is_over = competition.place, competition.closing is not None
    draw = night_poster if competition.is_night else screens.poster
    content = Content.of(draw(courier.voice(competition.language, place), competition))
    digest = zlib.crc32(f"{content.text}{content.keyboard}".encode()) or 1
    reposts = shown.reposts if is_over else competition.poster.reposts
    in_place = bool(shown.message) and shown.reposts == reposts
    if shown.digest == digest if in_place else is_over:
        return Advance(shown)
    await take_turn(courier, place.chat, competition.id, Urgency.REPLY, is_new=not in_place)
    if in_place:
        try:
            await courier.api.edit(place.chat, shown.message, content)
        except (ChatLostError, ChatMovedError):
            raise
        except RefusedError:
            return Advance(replace(shown, message=0), courier.now())
    else:
        sent = await courier.api.send(place, content, place.thread)
        courier.chatter.note(place, sent.message, content.text.count("\n") + 1)
        if shown.message:
            courier.delete(place.chat, shown.message)
        shown = replace(shown, message=sent.message)
    return Advance(replace(shown, digest=digest, reposts=reposts, failures=0))


async def _announce(courier: Courier, competition: Competition) -> None:
    """Each letter is posted once, however often this is repeated."""
    place, opener = competition.place, competition.opener
    if not competition.has_result:
        return
    if not place.private:
        results = screens.results(courier.voice(competition.language, place), competition)
        await courier.letters.post(
            place,
            f"{competition.name_of_end}:end",
            results,
            life=OPEN_SECONDS,
            once=True,
            must_arrive=True,
            rings=True,
            alone=True,
        )
    if opener and opener not in competition.departed:
        place = place if place.private else ChatPlace(private_chat_of(opener))
        await courier.letters.post_report(place, competition, is_asked_for=False)
