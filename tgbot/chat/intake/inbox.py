"""Hands each update to its handler: a chat's in order, different chats' at once."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from math import inf
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import msgspec
from telegram import Bot, InlineQuery, Update
from telegram.ext import (
    Application,
    CallbackContext,
    ChatMemberHandler,
    InlineQueryHandler,
    MessageHandler,
    filters,
)

from tgbot.chat.handlers.callback_query import CallbackQuery
from tgbot.chat.handlers.messages import Messages
from tgbot.chat.handlers.presses import Presses
from tgbot.chat.handlers.service_messages import ServiceMessages
from tgbot.metrics import Metrics
from tgbot.reception.gate import Gate
from tgbot.reception.outcomes import Denial
from tgbot.store.redis.connection import StoreUnavailable

log = logging.getLogger(__name__)

_A_MOMENT = 0.25

Context = CallbackContext[Any, Any, Any, Any]

# `process_update` swallows exceptions, so the error handler reports an outage through this.
_outage: ContextVar[bool] = ContextVar("outage")
_arrival: ContextVar[float] = ContextVar("arrival")


class Handlers(NamedTuple):
    presses: Presses
    messages: Messages
    service_messages: ServiceMessages
    inline_query: Callable[[InlineQuery], Awaitable[None]]


class Inbox:
    def __init__(self, bot: Bot, handlers: Handlers, gate: Gate, metrics: Metrics) -> None:
        self._bot = bot
        self._handlers = handlers
        self._presses = handlers.presses
        self._gate = gate
        self._metrics = metrics
        self._in_hand: dict[int, float] = {}
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.application = Application.builder().bot(bot).updater(None).job_queue(None).build()
        fresh = filters.UpdateType.MESSAGE
        self.application.add_handlers(
            [
                MessageHandler(fresh & filters.StatusUpdate.ALL, self._on_service_message),
                MessageHandler(fresh, self._on_message),
                MessageHandler(filters.UpdateType.EDITED_MESSAGE, self._on_edit),
                InlineQueryHandler(self._on_inline_query),
                ChatMemberHandler(self._on_member, ChatMemberHandler.ANY_CHAT_MEMBER),
            ]
        )
        self.application.add_error_handler(self._on_error)

    def is_behind(self) -> bool:
        """Whether some update has been in hand for longer than a moment."""
        return time.monotonic() - min(self._in_hand.values(), default=inf) > _A_MOMENT

    async def take(self, raw: dict[str, Any]) -> bool:
        """False if Redis was away, so that the update must be offered again."""
        self._in_hand[id(raw)] = received = time.monotonic()
        try:
            return await self._take(raw, received)
        finally:
            self._in_hand.pop(id(raw), None)

    async def _take(self, raw: dict[str, Any], received: float) -> bool:
        try:
            update, chat = self._read(raw)
        except Exception as error:
            self._metrics.error("update")
            self._metrics.dropped("update")
            log.warning("Skipping an update that cannot be read (%s)", type(error).__name__)
            return True
        _outage.set(False)
        _arrival.set(received)
        # Checked before the chat's queue, so that one person's hammering cannot fill it.
        denial = self._denial(update, chat)
        if denial is Denial.BLOCKED:
            self._metrics.turned_away("blocked")
        if denial and isinstance(update, CallbackQuery):
            self._presses.turn_away(update, denial, received)
        elif not denial:
            async with self._turns.setdefault(chat, asyncio.Lock()):
                if isinstance(update, CallbackQuery):
                    await self._presses.handle(update, received)
                else:
                    await self.application.process_update(update)
        return not _outage.get()

    def _read(self, raw: dict[str, Any]) -> tuple[Update | CallbackQuery, int]:
        """The update and its chat."""
        if "callback_query" in raw:
            press = msgspec.convert(raw["callback_query"], CallbackQuery)
            return press, press.chat
        update = Update.de_json(raw, self._bot)
        where = update.effective_chat or update.effective_user
        return update, int(where.id) if where else 0

    def _denial(self, update: Update | CallbackQuery, chat: int) -> Denial | None:
        if isinstance(update, CallbackQuery):
            return self._gate.denial(update.presser.id, update.presser.id, chat)
        user, message = update.effective_user, update.message or update.edited_message
        sender = user.id if user and update.inline_query else None
        if message and (message.text or message.caption):
            # Everyone who writes on behalf of a chat has the same user id.
            sender = author.id if (author := message.sender_chat or user) else None
        return self._gate.denial(sender, user.id if user else chat, chat)

    async def _on_message(self, update: Update, _: Context) -> None:
        assert update.message is not None
        await self._handlers.messages.handle(update.message, _arrival.get())

    async def _on_edit(self, update: Update, _: Context) -> None:
        assert update.edited_message is not None
        await self._handlers.messages.handle(update.edited_message, _arrival.get(), edited=True)

    async def _on_service_message(self, update: Update, _: Context) -> None:
        assert update.message is not None
        await self._handlers.service_messages.handle(update.message)

    async def _on_inline_query(self, update: Update, _: Context) -> None:
        assert update.inline_query is not None
        await self._handlers.inline_query(update.inline_query)

    async def _on_member(self, update: Update, _: Context) -> None:
        if update.my_chat_member:
            await self._handlers.service_messages.handle_own_status(update.my_chat_member)
        elif update.chat_member:
            await self._handlers.service_messages.handle_member_status(update.chat_member)

    async def _on_error(self, _: object, context: Context) -> None:
        metrics = self._metrics
        if isinstance(context.error, StoreUnavailable):
            metrics.error("store")
            _outage.set(True)
        else:
            metrics.error("update")
            metrics.dropped("update")
            log.error("Skipping an update that raised", exc_info=context.error)
