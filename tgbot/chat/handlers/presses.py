"""Button presses. A press is answered only once its effect is stored."""

import asyncio
import logging
import time
from collections import OrderedDict
from contextlib import suppress
from functools import partial
from typing import TypeVar

from tgbot.chat.api import Api
from tgbot.chat.failures import CallError, RefusedError
from tgbot.chat.handlers import at_table, confirming, in_chat, inline
from tgbot.chat.handlers.callback_query import CallbackQuery
from tgbot.chat.handlers.request import Answering, Request
from tgbot.games.interface import Refusal
from tgbot.i18n.language import language_of_app
from tgbot.metrics import Metrics, PressOutcome
from tgbot.reception import intents
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import FromInline
from tgbot.reception.outcomes import Denial, Refused
from tgbot.reception.parts import Reception
from tgbot.screens import notices
from tgbot.screens.replies import Reply, explained, refused
from tgbot.screens.screen import popup
from tgbot.tables.ids import UserId, private_chat_of
from tgbot.tables.places import ChatPlace

log = logging.getLogger(__name__)

Key = TypeVar("Key")

_REMEMBERED = 10_000
_ANSWER_PAUSES = (0, 0.2, 1)
_TOLD_TO_TRY_AGAIN = (Denial.TOO_FAST, Denial.SECOND_TAP, Denial.NOT_CONFIRMED)


class Presses:
    def __init__(
        self, reception: Reception, answering: Answering, api: Api, metrics: Metrics
    ) -> None:
        self._reception = reception
        self._answering = answering
        self._api = api
        self._metrics = metrics
        # For when Redis cannot be asked: the language of each presser's last pop-up.
        self._languages: OrderedDict[UserId, str] = OrderedDict()
        # Presses that were told to try again, and so must not count if delivered again.
        self._dropped: OrderedDict[str, str] = OrderedDict()

    def turn_away(self, press: CallbackQuery, denial: Denial, received: float) -> None:
        is_throttled = denial is Denial.TOO_FAST
        reply = explained(Refusal(denial))
        self._answer(press, reply, "throttled" if is_throttled else "refused", received)
        if is_throttled:
            _remember(self._dropped, press.id, denial)
            self._answering.tasks.start(self._reception.gate.forbid(press.action))

    async def handle(self, press: CallbackQuery, received: float) -> None:
        if press.id in self._dropped:
            return
        if (caller := press.caller()) is None:
            self._answer(press, refused(notices.UNKNOWN_BUTTON), "refused", received)
            return
        message = press.message
        pressed = message.message_id if message and message.accessible else 0
        request = Request(caller, self._reception, self._answering, press.chat, pressed, True)
        topic_unknown = bool(message and message.chat.is_forum and not message.accessible)
        carry_out = partial(_carry_out, request, topic_unknown)
        answer = await self._reception.gate.press(caller, press.data, carry_out)
        reply = request.reply_to(answer) if isinstance(answer, Refused) else answer
        denial = answer.reason if isinstance(answer, Refused) else None
        if denial and denial in _TOLD_TO_TRY_AGAIN:
            _remember(self._dropped, press.id, denial)
        if denial is Denial.NOT_CONFIRMED:
            self._answer(press, reply, "failed", received)
            return
        if reply.text and reply.language is None:
            with if_possible():
                reply.language = await self._reception.profiles.own_language(caller)
        self._answer(press, reply, "refused" if reply.refused else "done", received)

    def _answer(
        self, press: CallbackQuery, reply: Reply, outcome: PressOutcome, received: float
    ) -> None:
        voices, user = self._answering.voices, press.presser
        if reply.language:
            _remember(self._languages, user.id, reply.language)
        language = self._languages.get(user.id) or language_of_app(
            user.language_code, voices.default_language
        )
        voice = voices(language, ChatPlace(private_chat_of(user.id)))
        words, url = voice.words, reply.payload and voice.start_link(reply.payload)
        try:
            text = popup(words, reply.text(words)) if reply.text else ""
            alert = reply.alert(words)
        except Exception:
            # What was asked is settled by now, whatever has become of the words for it.
            text = popup(words, words.say(notices.NOT_DONE if reply.refused else notices.SAVED))
            alert = False
            self._metrics.error("update")
            log.exception("Could not word an answer")
        self._answering.tasks.start(self._send(press.id, text, alert, url))
        self._metrics.press(outcome, time.monotonic() - received)

    async def _send(self, press: str, text: str, alert: bool, url: str | None) -> None:
        for pause in _ANSWER_PAUSES:
            if pause:
                await asyncio.sleep(pause)
            with suppress(CallError):
                # A refusal means that it is too late, or that an earlier try got through.
                with suppress(RefusedError):
                    await self._api.answer(press, text, alert, url)
                return


async def _carry_out(request: Request, topic_unknown: bool, intent: intents.Intent) -> Reply:
    if isinstance(request.caller.origin, FromInline):
        return await inline.handle_press(request, intent)
    if topic_unknown and not isinstance(intent, intents.AtTable):
        return refused(notices.UNKNOWN_BUTTON)
    if isinstance(intent, confirming.NeedsConfirming):
        return await confirming.ask(request, intent)
    if isinstance(intent, intents.Confirmation):
        return await confirming.answered(request, intent)
    if isinstance(intent, intents.Undo | intents.UndoEnd):
        return await confirming.undo(request, intent)
    if isinstance(intent, intents.AtTable):
        return await at_table.handle(request, intent)
    return await in_chat.handle(request, intent)


def _remember(memory: OrderedDict[Key, str], key: Key, value: str) -> None:
    memory[key] = value
    if len(memory) > _REMEMBERED:
        memory.popitem(last=False)
