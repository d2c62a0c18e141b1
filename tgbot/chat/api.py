"""The Bot API calls that the bot makes.

PTB's methods would build objects for every parameter and every reply, which takes more CPU than
the call itself. So it is left only the uploads, and the reading of refusals.
"""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self, TypedDict

import msgspec
from msgspec import Raw
from msgspec.json import Decoder
from telegram import Bot, InputFile
from telegram.error import TelegramError

from tgbot.chat.failures import CallError, FloodWaitError, NotModifiedError, RefusedError, classify
from tgbot.chat.transport import Transport
from tgbot.chat.troubles import Troubles
from tgbot.metrics import Metrics
from tgbot.screens.screen import Screen
from tgbot.tables.ids import ChatId
from tgbot.tables.lifting import Ids
from tgbot.tables.places import ChatPlace

UPDATE_KINDS = (
    "message",
    "edited_message",
    "callback_query",
    "inline_query",
    "my_chat_member",
    "chat_member",
)
# PTB warns of a coming change at each 429 that it meets.
PTB_NAGGING = ".*attribute `retry_after`"
# Short, so that a change of language soon shows.
_INLINE_CACHE_SECONDS = 10
_WRITES = frozenset(("sendMessage", "editMessageText", "sendPhoto", "sendDocument"))
_UPLOADS = frozenset(("sendPhoto", "sendDocument"))
_DELETING_SECONDS = 2
_NO_PREVIEW = Raw(b'{"is_disabled":true}')


class Content(NamedTuple):
    """A screen as it is sent: HTML, and the keyboard in JSON."""

    text: str
    keyboard: str

    @classmethod
    def of(cls, screen: Screen) -> Self:
        keyboard = {"inline_keyboard": screen.buttons}
        return cls(screen.text, msgspec.json.encode(keyboard).decode() if screen.buttons else "")


class Sent(NamedTuple):
    message: int
    date: int
    ids: Ids = Ids.THE_BOTS


class _Edited(TypedDict, total=False):
    edit_date: int


class _EditReply(TypedDict):
    result: _Edited | bool


_EDIT_REPLY = Decoder(_EditReply)


class Api:
    def __init__(self, bot: Bot, metrics: Metrics) -> None:
        self._bot = bot
        self._url = f"{bot.base_url}/"
        self._metrics = metrics
        self._troubles = Troubles()
        assert isinstance(bot.request, Transport)
        self._transport = bot.request
        self.clock = bot.request.clock
        # Told the bot's username whenever a reply shows it, and that Telegram may be away.
        self.on_own_name: Callable[[str], None] = lambda username: None
        self.on_failure: Callable[[], None] = lambda: None
        warnings.filterwarnings("ignore", message=PTB_NAGGING)

    async def call(
        self,
        method: str,
        seconds: float | None = None,
        reader: Decoder[Any] | None = None,
        /,
        **parameters: Any,
    ) -> Any:
        """Raises nothing but CallError. A parameter of None is left out.

        A `reader` decodes just those parts of the reply that the caller needs.
        """
        self._metrics.call(method)
        chat, began = (
            parameters.get("chat_id") or parameters.get("inline_message_id"),
            time.monotonic(),
        )
        given = {name: value for name, value in parameters.items() if value is not None}
        try:
            if method in _UPLOADS:
                # PTB drops the underscore. Without it, it warns that it knows the method.
                result = await self._bot.do_api_request(f"{method}_", given, read_timeout=seconds)
            else:
                result = await self._transport.call(self._url + method, given, seconds, reader)
        except (TelegramError, KeyError, TypeError, AttributeError) as error:
            failure = classify(error)
        else:
            if method in _WRITES:
                self._troubles.succeeded(chat)
            return result
        if method in _WRITES and not isinstance(failure, RefusedError):
            pause = failure.seconds if isinstance(failure, FloodWaitError) else 0
            self._troubles.failed(chat, failure, began, pause)
        if isinstance(failure, FloodWaitError):
            self._metrics.flood_waits.inc()
            failure.was_an_edit = method == "editMessageText"
        elif not isinstance(failure, RefusedError):
            self._metrics.error("telegram")
            self.on_failure()
        raise failure

    async def send(
        self, place: ChatPlace, content: Content, reply_to: int = 0, *, rings: bool = False
    ) -> Sent:
        message = await self.call(
            "sendMessage",
            **_to(place, reply_to),
            **_shown(content),
            disable_notification=not rings or None,
        )
        try:
            self.clock.read(message["date"])
            if username := message.get("from", {}).get("username"):
                self.on_own_name(username)
            ids = Ids.at(place, message["chat"]["type"], message["chat"].get("is_forum", False))
            return Sent(int(message["message_id"]), int(message["date"]), ids)
        except (KeyError, TypeError, ValueError):
            raise CallError("the reply to sendMessage is no message") from None

    async def edit(self, chat: ChatId, message: int, content: Content, handle: str = "") -> int:
        """The edit's date, or 0 if that is not known. An inline message has only a `handle`."""
        where = (
            {"inline_message_id": handle} if handle else {"chat_id": chat, "message_id": message}
        )
        with suppress(NotModifiedError):
            edited = await self.call(
                "editMessageText", None, _EDIT_REPLY, **where, **_shown(content)
            )
            return int(edited.get("edit_date", 0)) if isinstance(edited, dict) else 0
        return 0

    async def send_picture(self, place: ChatPlace, png: bytes) -> int:
        """The message's id."""
        sent = await self.call(
            "sendPhoto",
            **_to(place),
            photo=InputFile(png, filename="result.png"),
            disable_notification=True,
        )
        return int(sent.get("message_id", 0)) if isinstance(sent, dict) else 0

    async def send_file(self, place: ChatPlace, name: str, content: bytes) -> None:
        document = InputFile(content, filename=name)
        await self.call("sendDocument", **_to(place), document=document, disable_notification=True)

    async def delete(self, chat: ChatId, message: int) -> bool:
        """Only tidiness depends on it, so a failure is let go."""
        with suppress(CallError):
            return bool(
                await self.call(
                    "deleteMessage", _DELETING_SECONDS, chat_id=chat, message_id=message
                )
            )
        return False

    async def answer(self, press: str, text: str, alert: bool, url: str | None) -> None:
        """The apps open a link only if no text comes with it."""
        answer = {"url": url} if url else {"text": text or None, "show_alert": alert or None}
        await self.call("answerCallbackQuery", callback_query_id=press, **answer)

    async def offer(self, query: str, articles: Mapping[str, tuple[str, str, Content]]) -> None:
        """Answer an inline query with a title, a description and a message for each id."""
        results = [
            {
                "type": "article",
                "id": id_,
                "title": title,
                "description": description,
                "input_message_content": {"message_text": content.text, "parse_mode": "HTML"},
                "reply_markup": msgspec.json.decode(content.keyboard),
            }
            for id_, (title, description, content) in articles.items()
        ]
        await self.call(
            "answerInlineQuery",
            inline_query_id=query,
            results=results,
            is_personal=True,
            cache_time=_INLINE_CACHE_SECONDS,
        )

    async def set_commands(
        self,
        commands: Sequence[tuple[str, str]],
        scope: dict[str, Any],
        language: str | None = None,
    ) -> None:
        listed = [{"command": name, "description": description} for name, description in commands]
        await self.call("setMyCommands", commands=listed, scope=scope, language_code=language)


def _to(place: ChatPlace, reply_to: int = 0) -> dict[str, Any]:
    reply = {"message_id": reply_to or place.thread, "allow_sending_without_reply": True}
    return {
        "chat_id": place.chat,
        "message_thread_id": place.topic or None,
        "reply_parameters": reply if reply["message_id"] else None,
    }


def _shown(content: Content) -> dict[str, Any]:
    """Previews are off, since a name may look like a link."""
    return {
        "text": content.text,
        "parse_mode": "HTML",
        "link_preview_options": _NO_PREVIEW,
        "reply_markup": Raw(content.keyboard) if content.keyboard else None,
    }
