"""Hands each update to its handler: a chat's in order, different chats' at once."""

import asyncio
import logging
import time
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from telegram import Bot, Update
from telegram.ext import (
    Application,
    CallbackContext,
    CallbackQueryHandler,
    ChatMemberHandler,
    MessageHandler,
    filters,
)

from tgbot.chat.handlers import messages, service_messages
from tgbot.chat.handlers.presses import Presses
from tgbot.chat.handlers.request import Desk
from tgbot.store.connection import StoreUnavailable

log = logging.getLogger(__name__)

Context = CallbackContext[Any, Any, Any, Any]

# All that is read of a pressed message. Parsing its text and keyboard would double a press's cost.
_PRESSED_FIELDS = ("message_id", "date", "chat", "message_thread_id", "is_topic_message")


@dataclass(slots=True)
class _Attempt:
    received: float
    must_repeat: bool = False


# `process_update` swallows exceptions, so the error handler reports back through this.
_attempt: ContextVar[_Attempt] = ContextVar("attempt")


class Inbox:
    def __init__(self, bot: Bot, desk: Desk) -> None:
        self._bot = bot
        self._desk = desk
        self._presses = Presses(desk)
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.application = Application.builder().bot(bot).updater(None).job_queue(None).build()
        fresh = filters.UpdateType.MESSAGE
        self.application.add_handlers(
            [
                CallbackQueryHandler(self._on_press),
                MessageHandler(fresh & filters.StatusUpdate.ALL, self._on_service_message),
                MessageHandler(fresh, self._on_message),
                ChatMemberHandler(self._on_member, ChatMemberHandler.ANY_CHAT_MEMBER),
            ]
        )
        self.application.add_error_handler(self._on_error)

    async def take(self, raw: Any) -> bool:
        """False if Redis was away, so that the update must be offered again."""
        attempt = _Attempt(time.monotonic())
        try:
            update = Update.de_json(_trimmed(raw), self._bot)
            chat = update.effective_chat
            admitted = self._admits(update, attempt)
            turn = self._turns.setdefault(chat.id if chat else 0, asyncio.Lock())
        except Exception as error:
            self._desk.host.metrics.error("update")
            log.warning("Skipping an update that cannot be read (%s)", type(error).__name__)
            return True
        if admitted:
            _attempt.set(attempt)
            async with turn:
                await self.application.process_update(update)
        return not attempt.must_repeat

    def _admits(self, update: Update, attempt: _Attempt) -> bool:
        """Checked before the chat's queue, so that one person's hammering cannot fill it."""
        limits = self._desk.limits
        if press := update.callback_query:
            if limits.may_act(press.from_user.id):
                return True
            self._presses.turn_away(press, attempt.received)
            return False
        message = update.message
        # Everyone who writes on behalf of a chat has the same user id.
        sender = (message.sender_chat or message.from_user) if message and message.text else None
        return sender is None or limits.may_act(sender.id)

    async def _on_press(self, update: Update, _: Context) -> None:
        assert update.callback_query is not None
        await self._presses.handle(update.callback_query, _attempt.get().received)

    async def _on_message(self, update: Update, _: Context) -> None:
        assert update.message is not None
        await messages.handle(self._desk, update.message)

    async def _on_service_message(self, update: Update, _: Context) -> None:
        assert update.message is not None
        await service_messages.handle_message(self._desk, update.message)

    async def _on_member(self, update: Update, _: Context) -> None:
        if update.my_chat_member:
            await service_messages.handle_own_status(self._desk, update.my_chat_member)
        elif update.chat_member:
            await service_messages.handle_member_status(self._desk, update.chat_member)

    async def _on_error(self, _: object, context: Context) -> None:
        metrics = self._desk.host.metrics
        if isinstance(context.error, StoreUnavailable):
            metrics.error("store")
            _attempt.get().must_repeat = True
        else:
            metrics.error("update")
            log.error("Skipping an update that raised", exc_info=context.error)


def _trimmed(raw: Any) -> Any:
    press = raw.get("callback_query")
    if not press or not (message := press.get("message")):
        return raw
    pressed = {field: message[field] for field in _PRESSED_FIELDS if field in message}
    return {**raw, "callback_query": {**press, "message": pressed}}
