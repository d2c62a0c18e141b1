"""A page's press: the same handlers, limits and guards as a press in the chat."""

import logging
import time
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from tgbot.chat.admins import is_member
from tgbot.chat.front import ChatFront
from tgbot.chat.handlers import at_table, double_taps, in_chat, reviews
from tgbot.chat.handlers.request import Reply, Request, TooFast, refused
from tgbot.games import GAMES
from tgbot.hosting.aside import TableSetAside
from tgbot.i18n.words import words_in
from tgbot.live.pages import Page
from tgbot.screens import intents, menus, notices
from tgbot.screens.screen import Voice
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.ids import TableId, foreign_chat, private_chat_of
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Place

log = logging.getLogger(__name__)

_AT_TABLE = (
    *(intents.Play, intents.Browse, intents.ComeBack, intents.Stop, intents.Join, intents.Leave),
    *(intents.Begin, intents.AddComputer, intents.RemoveComputer),
    *(intents.TableRule, intents.TableClock),
)


class Press(Struct):
    """One that is sent again has the same id, and counts once."""

    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9-]{1,40}\Z")]
    data: Annotated[str, Meta(max_length=64)]


class Answer(Struct, tag="answer"):
    """`text` is markup. A `sheet` stays until it is closed."""

    id: str
    text: str = ""
    refused: bool = False
    sheet: bool = False
    picture: str = ""
    # The key of the table to go to.
    go_to: str = ""


async def answer_to(
    front: ChatFront, page: Page, record: TableRecord | None, press: Press
) -> Answer:
    words, answer, received = words_in(page.language), Answer(press.id), time.monotonic()
    try:
        reply = await _carry_out(front, page, record, press, answer)
    except TooFast:
        reply = refused(notices.TOO_FAST)
    except TableSetAside:
        reply = refused(notices.TABLE_SET_ASIDE)
    except NewerFormat:
        reply = refused(notices.NEWER_RECORD)
    except StoreUnavailable:
        front.metrics.error("store")
        reply = refused(notices.NOT_CONFIRMED)
    except Exception:
        front.metrics.error("update")
        log.exception("A page's press raised")
        reply = refused(notices.NOT_CONFIRMED)
    if not answer.sheet:
        front.metrics.press("refused" if reply.refused else "done", time.monotonic() - received)
    if reply.text:
        answer.text = words.lines([reply.text(words)])
    answer.refused = reply.refused
    return answer


async def _carry_out(
    front: ChatFront, page: Page, record: TableRecord | None, press: Press, answer: Answer
) -> Reply:
    intent = intents.read_button(press.data)
    if not front.limits.may_act(page.user):
        raise TooFast
    if intent is None or record is None:
        return refused(notices.UNKNOWN_BUTTON)
    voice = Voice(words_in(page.language), front.voice.username, in_group=False)
    request = await _request(front, page, record, f"page:{page.user}:{press.id}:{press.data}")
    if await double_taps.is_second_tap(request, press.data, intent):
        await front.tables.forbid(request.action)
        return refused(notices.SECOND_TAP)
    match intent:
        case intents.Show("rules", game) if game in GAMES:
            answer.sheet = True
            return Reply(lambda _: menus.rules(voice, game).text)
        case intents.Review(table) if table == page.table:
            return await _review(front, voice, page, answer)
        case intents.Rematch() | intents.InviteAgain() if record.table.ending:
            reply = await _rematch(request, intent, answer)
        case intents.AtTable(table) if table == page.table and isinstance(intent, _AT_TABLE):
            reply = await at_table.handle(request, intent)
        case _:
            return refused(notices.UNKNOWN_BUTTON)
    if not reply.refused:
        await double_taps.note_tap(request, press.data, reply.draft)
    return reply


async def _request(front: ChatFront, page: Page, record: TableRecord, action: str) -> Request:
    """A link can be passed on, so only those who belong to the table's chat act in it."""
    user, board = page.launch.user, record.board
    if board.place.private or not board.place.chat:
        belongs = board.viewer == user.id
    elif record.table.seat_held_by(user.id) is not None:
        belongs = True
    elif board.handle:
        belongs = foreign_chat(page.launch.chat_instance) == board.place.chat
    else:
        if not page.is_member and front.limits.may_look_up(board.place, user.id):
            page.is_member = await is_member(front.api, board.place.chat, user.id)
        belongs = page.is_member
    return Request(
        front=front,
        action=action,
        place=board.place if belongs else Place(private_chat_of(user.id)),
        chat_title=board.title,
        topic_name=board.topic_name,
        handle=board.handle if belongs else "",
        user=user.id,
        user_name=f"{user.first_name} {user.last_name}",
        app_language=user.language_code,
        pressed=True,
        message=0,
    )


async def _review(front: ChatFront, voice: Voice, page: Page, answer: Answer) -> Reply:
    found = await reviews.admitted(front, page.user, page.table)
    if isinstance(found, str):
        return refused(found)
    if not front.reviewer.admit(page.user):
        return refused(notices.REVIEW_UNDER_WAY)
    page.post(Answer("", voice.words.say(notices.REVIEWING)))
    screen, answer.picture = await reviews.reviewed(front, voice, page.user, *found)
    answer.sheet = True
    return Reply(lambda _: screen.text)


async def _rematch(request: Request, intent: intents.InChat, answer: Answer) -> Reply:
    front, tables = request.front, request.front.store.tables
    before = set(await tables.of_person(request.user))
    reply = await in_chat.handle(request, intent)
    with suppress(StoreUnavailable):
        now = await tables.of_person(request.user)
        joined: list[TableId | None] = [each for each in now if each not in before]
        if isinstance(intent, intents.Rematch):
            joined.append(await tables.at(request.place))
        table = next((each for each in joined if each and each in now), None)
        if table and front.voice.page_key:
            answer.go_to = front.voice.page_key(table)
            return Reply()
    return reply
