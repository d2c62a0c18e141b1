"""Messages that people type. In a group, whatever is not meant for this bot gets no reply."""

import logging
import zlib
from functools import partial

from telegram import Message

from tgbot.chat.chatter import Chatter
from tgbot.chat.handlers import choosing, commands, in_chat, nights, reading, typed_moves
from tgbot.chat.handlers.reading import Said
from tgbot.chat.handlers.request import Answering, Request
from tgbot.chat.handlers.senders import author_of
from tgbot.chat.identity import Identity
from tgbot.chat.telegram_clock import TelegramClock
from tgbot.metrics import Metrics
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Sender
from tgbot.reception.gate import TooFast
from tgbot.reception.intents import Show
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Denial
from tgbot.reception.parts import Reception
from tgbot.screens import menus, notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.games import SCREENS, extras_of
from tgbot.screens.names import named
from tgbot.screens.replies import Reply, refused
from tgbot.tables.ids import ChatId, TableId
from tgbot.tables.lifting import Ids

log = logging.getLogger(__name__)

# Still wanted after the bot has been down; anything else would come as a surprise.
_KEEPING = frozenset(("start", "leave", "lang"))
# A message that was meant is marked by its wording instead.
_MEANT_NOTHING = 1


class Messages:
    def __init__(
        self,
        reception: Reception,
        answering: Answering,
        identity: Identity,
        chatter: Chatter,
        clock: TelegramClock,
        metrics: Metrics,
    ) -> None:
        self._reception = reception
        self._answering = answering
        self._identity = identity
        self._chatter = chatter
        self._clock = clock
        self._metrics = metrics

    async def handle(self, message: Message, arrived: float, edited: bool = False) -> None:
        if message.from_user is None or message.is_automatic_forward:
            return
        caller, chat = author_of(message, message.from_user), message.chat
        request = Request(caller, self._reception, self._answering, ChatId(chat.id), message.id)
        said = reading.read(message, self._identity.id, arrived)
        if not said.addressee or await self._identity.is_called(said.addressee):
            # These are someone else's words, or another bot's.
            borrowed = bool(message.forward_origin or message.via_bot)
            await self._answer(request, said, edited=edited, borrowed=borrowed)
        if not edited:
            lines = (message.text or "").count("\n") + 1
            ids = Ids.at(caller.place, chat.type, bool(chat.is_forum))
            self._chatter.note(caller.place, message.id, lines, ids)

    async def _answer(self, request: Request, said: Said, *, edited: bool, borrowed: bool) -> None:
        gate, caller, meant = self._reception.gate, request.caller, _is_for_us(request, said)
        if (borrowed or not meant) and (edited or not caller.in_private):
            if said.command and not (borrowed or edited):
                await gate.mark_seen(caller.action, _MEANT_NOTHING)
            return
        age, limit = self._clock.age_of(said.date), self._reception.timing.stale_message
        if age > limit * (1 + edited) and (edited or said.command not in _KEEPING):
            self._metrics.dropped("update")
            log.info("Ignoring a message that is %.0f seconds old", age)
            return
        wording = zlib.crc32(f"{said.command} {said.text}".encode(errors="replace")) + 2
        once = partial(_once, request, said, wording, edited=edited, borrowed=borrowed, meant=meant)
        refusal = await gate.message(once, partial(_tell_set_aside, request))
        if refusal is None:
            return
        if refusal.reason is Denial.NEWER_RECORD:
            voice = self._answering.voices(caller.app_language, caller.place)
            screen = voice.screen([voice.words.say(notices.NEWER_RECORD)])
            with if_possible():
                await self._answering.letters.post(caller.place, "newer", screen, once=True)
            return
        is_too_fast = refusal.reason is Denial.TOO_FAST
        if (
            gate.limits.may_warn(caller.place, caller.user)
            if is_too_fast
            else gate.affords(caller, MESSAGE)
        ):
            await _post(request, request.reply_to(refusal))
        await gate.mark_seen(caller.action, wording if meant else _MEANT_NOTHING)


def _is_for_us(request: Request, said: Said) -> bool:
    to_us = request.caller.in_private or (said.replied is not None and said.replied.by_bot)
    if said.command is None:
        attempt = any(extras_of(game).is_attempt(said.text) for game in SCREENS)
        return to_us and attempt and request.caller.sender is Sender.PERSON
    if said.in_passing and not games_with_command(said.command):
        return commands.is_known(said.command) and (to_us or said.addressee is not None)
    return commands.is_known(said.command)


async def _once(
    request: Request, said: Said, wording: int, *, edited: bool, borrowed: bool, meant: bool
) -> None:
    """A message acts once at most: an edit counts only if it mends one that meant nothing."""
    caller, reception, profile = request.caller, request.reception, await request.profile()
    if profile.seen_as and (not edited or profile.seen_as == wording):
        return
    if caller.in_private and not profile.reachable and said.command != "start":
        await reception.membership.welcome(caller, only_if_lost=True)
    if edited and profile.seen_as != _MEANT_NOTHING:
        reply = refused(notices.EDIT_IGNORED)
    elif borrowed and meant:
        reply = refused(notices.FORWARD_IGNORED)
    elif not meant:
        reply = await choosing.lead_back(request, said.replied) or await _with_no_table(request)
    elif said.command is None:
        reply = await typed_moves.handle(request, said)
    else:
        reply = await commands.handle(request, said.command, said)
    await _speak(request, reply)
    await reception.gate.mark_seen(caller.action, wording if meant else _MEANT_NOTHING)


async def _with_no_table(request: Request) -> Reply:
    if await nights.show_own(request, only_under_way=True):
        return Reply()
    return await in_chat.handle(request, Show("greeting"))


async def _tell_set_aside(request: Request, table_id: TableId) -> None:
    await request.answering.letters.tell_set_aside(table_id, request.place, await request.voice())


async def _speak(request: Request, reply: Reply) -> None:
    if not reply.text or not (reply.refused or reply.spoken):
        return
    if request.reception.gate.affords(request.caller, MESSAGE):
        await _post(request, reply)
    elif reply.refused:
        # What was done must not be answered with "try again".
        raise TooFast


async def _post(request: Request, reply: Reply) -> None:
    assert reply.text is not None
    caller, voice = request.caller, await request.voice(reply.language)
    buttons = reply.buttons(voice) if reply.buttons else []
    languages = menus.language_buttons(voice) if caller.is_new else []
    screen = voice.screen([reply.text(voice.words)], [*buttons, languages])
    asker = voice.words.lines([f"↪️ {named(voice.words, caller.name)}"])
    await request.answering.letters.post(
        request.place, f"reply:{caller.action}", screen, reply_to=request.message, asker=asker
    )
