"""Messages that people type. In a group, whatever is not meant for this bot gets no reply."""

import logging
import zlib
from contextlib import suppress

from telegram import Message

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers import commands, in_chat, membership, reading, typed_moves
from tgbot.chat.handlers.reading import Said
from tgbot.chat.handlers.request import Reply, Request, Sender, TooFast, refused
from tgbot.chat.handlers.senders import request_typed
from tgbot.chat.limits import MESSAGE
from tgbot.hosting.aside import TableSetAside
from tgbot.screens import notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.games import SCREENS, extras_of
from tgbot.screens.intents import Show
from tgbot.store.formats import NewerFormat

log = logging.getLogger(__name__)

# Still wanted after the bot has been down; anything else would come as a surprise.
_KEEPING = frozenset(("start", "leave", "lang"))
# A message that was meant is marked by its wording instead.
_MEANT_NOTHING = 1


async def handle(front: ChatFront, message: Message, arrived: float, edited: bool = False) -> None:
    if message.from_user is None or message.is_automatic_forward:
        return
    request = request_typed(front, message, message.from_user)
    request.arrived = arrived
    await _answer(request, message, edited)
    if not edited:
        chat, lines = message.chat, (message.text or "").count("\n") + 1
        # Elsewhere other chats, topics or threads draw on the same ids.
        ids_count = chat.type == chat.SUPERGROUP and not (chat.is_forum or request.place.thread)
        front.notice_message(request.place, message.id, lines, ids_count)


async def _answer(request: Request, message: Message, edited: bool) -> None:
    front = request.front
    said = reading.read(message, front.identity.id)
    if said.addressee and not await front.identity.is_called(said.addressee):
        return
    # These are someone else's words, or another bot's.
    borrowed = bool(message.forward_origin or message.via_bot)
    meant = _is_for_us(request, said)
    if (borrowed or not meant) and (edited or not request.place.private):
        if said.command and not (borrowed or edited):
            await _mark_seen(request, _MEANT_NOTHING)
        return
    age = front.api.clock.age_of(said.date)
    if age > front.timing.stale_message * (1 + edited) and (edited or said.command not in _KEEPING):
        front.metrics.dropped("update")
        log.info("Ignoring a message that is %.0f seconds old", age)
        return
    try:
        await _once(request, said, edited=edited, borrowed=borrowed, meant=meant)
    except NewerFormat as error:
        log.warning("Refusing a message: %s", error)
        voice = front.voice(request.app_language, request.place)
        with suppress(NewerFormat):
            screen = voice.screen([voice.words.say(notices.NEWER_RECORD)])
            await front.letters.post(request.place, "newer", screen, once=True)


def _is_for_us(request: Request, said: Said) -> bool:
    to_us = request.place.private or (said.replied is not None and said.replied.by_bot)
    if said.command is None:
        attempt = any(extras_of(game).is_attempt(said.text) for game in SCREENS)
        return to_us and attempt and request.sender is Sender.PERSON
    if said.in_passing and not games_with_command(said.command):
        return commands.is_known(said.command) and (to_us or said.addressee is not None)
    return commands.is_known(said.command)


async def _once(request: Request, said: Said, *, edited: bool, borrowed: bool, meant: bool) -> None:
    """A message acts once at most: an edit counts only if it mends one that meant nothing."""
    front, profile = request.front, await request.profile()
    wording = zlib.crc32(f"{said.command} {said.text}".encode(errors="replace")) + 2
    if profile.seen_as and (not edited or profile.seen_as == wording):
        return
    try:
        if request.place.private and not profile.reachable and said.command != "start":
            await membership.welcome(front, request.user, request.place, only_if_lost=True)
        if edited and profile.seen_as != _MEANT_NOTHING:
            reply = refused(notices.EDIT_IGNORED)
        elif borrowed and meant:
            reply = refused(notices.FORWARD_IGNORED)
        else:
            reply = await (_carry_out(request, said) if meant else _help(request))
        await _speak(request, reply)
    except TooFast:
        if front.limits.may_warn(request.place, request.user):
            await _post(request, refused(notices.TOO_FAST))
    except TableSetAside as aside:
        if aside.fresh:
            await front.letters.tell_set_aside(aside.table_id, request.place, await request.voice())
        elif request.affords(MESSAGE):
            await _post(request, refused(notices.TABLE_SET_ASIDE))
    await _mark_seen(request, wording if meant else _MEANT_NOTHING)


async def _mark_seen(request: Request, mark: int) -> None:
    life = 2 * request.front.timing.stale_message
    await request.front.store.chats.mark_seen(request.action, life, mark)


async def _help(request: Request) -> Reply:
    return await in_chat.handle(request, Show("help"))


async def _carry_out(request: Request, said: Said) -> Reply:
    if said.command is None:
        return await typed_moves.handle(request, said)
    return await commands.handle(request, said.command, said)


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
    asker = voice.words.lines([f"↪️ {voice.words.name(request.name)}"])
    await request.front.letters.post(
        request.place, f"reply:{request.action}", screen, reply_to=request.message, asker=asker
    )
