"""Messages that people type. In a group, whatever is not meant for this bot gets no reply."""

import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from telegram import Message

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers import commands, in_chat, membership, typed_moves
from tgbot.chat.handlers.request import Reply, Request, Sender, TooFast, refused
from tgbot.chat.handlers.senders import request_typed, sender_of
from tgbot.chat.limits import MESSAGE
from tgbot.hosting.aside import TableSetAside
from tgbot.screens import notices
from tgbot.screens.games import SCREENS, extras_of
from tgbot.screens.intents import Show
from tgbot.store.formats import NewerFormat
from tgbot.tables.ids import NOBODY, UserId

log = logging.getLogger(__name__)

# Some keyboards put a direction mark before the slash.
_COMMAND = re.compile(r"[\u200c-\u200f\s]*/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(.*)", re.DOTALL)
# Still wanted after the bot has been down; anything else would come as a surprise.
_KEEPING = frozenset(("start", "leave", "lang"))

Work = Callable[[Request], Awaitable[Reply]]


async def handle(front: ChatFront, message: Message) -> None:
    if message.from_user is None or message.is_automatic_forward:
        return
    name, work = _understand(message, front.voice.username)
    if work is None:
        return
    if front.now() - message.date.timestamp() > front.timing.stale_message and name not in _KEEPING:
        log.info("Ignoring an old message. If this happens to new ones, check the system's clock.")
        return
    request = request_typed(front, message, message.from_user)
    try:
        await _carry_out(request, name, work)
    except NewerFormat as error:
        log.warning("Refusing a message: %s", error)
        voice = front.voice(request.app_language, request.place)
        with suppress(NewerFormat):
            screen = voice.screen([voice.words.say(notices.NEWER_RECORD)])
            await front.letters.post(request.place, "newer", screen, once=True)


async def _carry_out(request: Request, name: str, work: Work) -> None:
    front, profile = request.front, await request.profile()
    if profile.message_seen:
        return
    try:
        if request.place.private and not profile.reachable and name != "start":
            await membership.welcome(front, request.user, only_if_lost=True)
        await _speak(request, await work(request))
    except TooFast:
        if front.limits.may_warn(request.place, request.user):
            await _post(request, refused(notices.TOO_FAST))
    except TableSetAside as aside:
        if aside.fresh:
            await front.letters.tell_set_aside(aside.table_id, request.place, await request.voice())
        elif request.affords(MESSAGE):
            await _post(request, refused(notices.TABLE_SET_ASIDE))
    await front.store.chats.mark_seen(request.action, 2 * front.timing.stale_message)


def _understand(message: Message, username: str) -> tuple[str, Work | None]:
    """The command's name, if it is one, and what to do."""
    text, private = message.text or "", message.chat.id > 0
    replied = message.reply_to_message
    # In a topic, every message looks like a reply to the one that opened it.
    author = replied.from_user if replied and not replied.forum_topic_created else None
    to_bot = author is not None and (author.username or "").lower() == username.lower()
    reply_to = replied.id if replied and to_bot else 0
    by_person = sender_of(message) is Sender.PERSON
    date = int(message.date.timestamp())
    if command := _COMMAND.fullmatch(text):
        name, addressee = command[1].lower(), command[2] or username
        if addressee.lower() != username.lower():
            return name, None
        if commands.is_known(name):
            person = UserId(author.id) if author and not author.is_bot and not private else NOBODY
            understood = commands.Command(name, command[3].strip(), date, reply_to, person)
            return name, partial(commands.handle, command=understood)
    elif (private or reply_to) and by_person and _is_attempt(text):
        return "", partial(typed_moves.handle, typed=typed_moves.Typed(None, text, date, reply_to))
    return "", partial(in_chat.handle, intent=Show("help")) if private else None


def _is_attempt(text: str) -> bool:
    return any(extras_of(game).is_attempt(text) for game in SCREENS)


async def _speak(request: Request, reply: Reply) -> None:
    if not reply.text or not (reply.refused or reply.spoken):
        return
    if request.affords(MESSAGE):
        await _post(request, reply)
    elif reply.refused:
        # What was done must not be answered with "try again".
        raise TooFast


async def _post(request: Request, reply: Reply) -> None:
    assert reply.text is not None
    voice = await request.voice()
    screen = voice.screen([reply.text(voice.words)], reply.buttons(voice) if reply.buttons else ())
    await request.front.letters.post(
        request.place, f"reply:{request.action}", screen, reply_to=request.message
    )
