"""Button presses. A press is answered only once its effect is stored."""

import asyncio
import logging
import time
from collections import OrderedDict
from contextlib import suppress
from typing import TypeVar

from tgbot.chat.failures import CallError, RefusedError
from tgbot.chat.front import ChatFront
from tgbot.chat.handlers import at_table, confirming, double_taps, in_chat, inline
from tgbot.chat.handlers.callback_query import Press
from tgbot.chat.handlers.request import Reply, Request, TooFast, refused
from tgbot.hosting.aside import TableSetAside
from tgbot.i18n.language import language_of_app
from tgbot.metrics import PressOutcome
from tgbot.screens import intents, notices
from tgbot.screens.screen import popup
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.ids import UserId, foreign_chat, private_chat_of
from tgbot.tables.venues import Place

log = logging.getLogger(__name__)

Key = TypeVar("Key")

_REMEMBERED = 10_000
_ANSWER_PAUSES = (0, 0.2, 1)


class Presses:
    def __init__(self, front: ChatFront) -> None:
        self._front = front
        # For when Redis cannot be asked: the language of each presser's last pop-up.
        self._languages: OrderedDict[UserId, str] = OrderedDict()
        # Presses that were told to try again, and so must not count if delivered again.
        self._dropped: OrderedDict[str, str] = OrderedDict()

    def turn_away(self, press: Press, received: float) -> None:
        self._drop(press, notices.TOO_FAST, "throttled", received)
        self._front.tasks.start(self._forbid(press))

    def shut_out(self, press: Press, received: float) -> None:
        self._answer(press, refused(notices.BLOCKED), "refused", received)

    async def _forbid(self, press: Press) -> None:
        """Another worker, which may be given the same press, does not know of this one's limits."""
        with suppress(StoreUnavailable):
            await self._front.tables.forbid(press.action)

    async def handle(self, press: Press, received: float) -> None:
        if press.id in self._dropped:
            return
        try:
            reply = await self._reply_to(press)
        except StoreUnavailable:
            self._drop(press, notices.NOT_CONFIRMED, "failed", received)
            self._front.metrics.error("store")
        except Exception:
            self._drop(press, notices.NOT_CONFIRMED, "failed", received)
            self._front.metrics.error("update")
            log.exception("A press raised")
        else:
            self._answer(press, reply, "refused" if reply.refused else "done", received)

    async def _reply_to(self, press: Press) -> Reply:
        message, request = press.message, press.request(self._front)
        if request is None:
            return refused(notices.UNKNOWN_BUTTON)
        intent = intents.read_button(press.data)
        topic_unknown = message and message.chat.is_forum and not message.accessible
        try:
            if intent is None or (topic_unknown and not isinstance(intent, intents.AtTable)):
                reply = refused(notices.UNKNOWN_BUTTON)
            elif await double_taps.is_second_tap(request, press.data, intent):
                await self._front.tables.forbid(request.action)
                _remember(self._dropped, press.id, notices.SECOND_TAP)
                reply = refused(notices.SECOND_TAP)
            else:
                reply = await _carry_out(request, intent)
                if not reply.refused and not isinstance(intent, intents.Glance):
                    await double_taps.note_tap(request, press.data, reply.draft)
        except TooFast:
            _remember(self._dropped, press.id, notices.TOO_FAST)
            await self._forbid(press)
            reply = refused(notices.TOO_FAST)
        except TableSetAside:
            reply = refused(notices.TABLE_SET_ASIDE)
            reply.alert = True
        except NewerFormat as error:
            log.warning("Refusing a press: %s", error)
            reply = refused(notices.NEWER_RECORD)
        if reply.text and reply.language is None:
            reply.language = await _language_if_known(request)
        return reply

    def _drop(self, press: Press, notice: str, outcome: PressOutcome, received: float) -> None:
        _remember(self._dropped, press.id, notice)
        self._answer(press, refused(notice), outcome, received)

    def _answer(self, press: Press, reply: Reply, outcome: PressOutcome, received: float) -> None:
        front, user = self._front, press.presser
        if reply.language:
            _remember(self._languages, user.id, reply.language)
        language = self._languages.get(user.id) or language_of_app(
            user.language_code, front.voice.default_language
        )
        words = front.voice(language, Place(private_chat_of(user.id))).words
        try:
            text = popup(words, reply.text(words)) if reply.text else ""
        except Exception:
            # What was asked is settled by now, whatever has become of the words for it.
            text = popup(words, words.say(notices.NOT_DONE if reply.refused else notices.SAVED))
            front.metrics.error("update")
            log.exception("Could not word an answer")
        front.tasks.start(self._send(press.id, text, reply))
        front.metrics.press(outcome, time.monotonic() - received)

    async def _send(self, press: str, text: str, reply: Reply) -> None:
        for pause in _ANSWER_PAUSES:
            if pause:
                await asyncio.sleep(pause)
            with suppress(CallError):
                # A refusal means that it is too late, or that an earlier try got through.
                with suppress(RefusedError):
                    await self._front.api.answer(press, text, reply.alert, reply.url)
                return


async def _carry_out(request: Request, intent: intents.Intent) -> Reply:
    if request.handle:
        return await inline.handle_press(request, intent)
    if isinstance(intent, intents.Begin | intents.Open) and not request.place.private:
        # Inline messages in this group must not spend its allowance a second time.
        await request.front.store.budgets.share(
            foreign_chat(request.chat_instance), request.place.chat
        )
    if isinstance(intent, confirming.Grave):
        return await confirming.ask(request, intent)
    if isinstance(intent, intents.Answer):
        return await confirming.answered(request, intent)
    if isinstance(intent, intents.AtTable):
        return await at_table.handle(request, intent)
    return await in_chat.handle(request, intent)


async def _language_if_known(request: Request) -> str | None:
    """What was asked is done by now, so an outage here must not turn it into "try again"."""
    try:
        return await request.own_language()
    except (StoreUnavailable, NewerFormat):
        return None


def _remember(memory: OrderedDict[Key, str], key: Key, value: str) -> None:
    memory[key] = value
    if len(memory) > _REMEMBERED:
        memory.popitem(last=False)
