"""The little that is read of a press. Building PTB's objects for it cost a tenth of a move."""

import zlib

from msgspec import Struct, field

from tgbot.chat.handlers.request import origin_in, place_in_chat
from tgbot.reception.callers import Caller, FromInline, Origin
from tgbot.tables.ids import ChatId, UserId, foreign_chat
from tgbot.tables.places import ChatPlace


class Presser(Struct):
    id: UserId
    first_name: str = ""
    last_name: str = ""
    language_code: str | None = None


class PressedChat(Struct):
    id: int
    title: str = ""
    is_forum: bool = False


class Topic(Struct):
    name: str = ""


class RepliedMessage(Struct):
    """In a topic, a message that replies to nothing seems to reply to the topic's opening."""

    message_id: int = 0
    is_automatic_forward: bool = False
    forum_topic_created: Topic = field(default_factory=Topic)


class PressedMessage(Struct):
    chat: PressedChat
    message_id: int
    date: int
    message_thread_id: int = 0
    is_topic_message: bool = False
    reply_to_message: RepliedMessage = field(default_factory=RepliedMessage)

    @property
    def accessible(self) -> bool:
        """An inaccessible message does not say in which topic it is."""
        return self.date != 0


class CallbackQuery(Struct):
    id: str
    presser: Presser = field(name="from")
    message: PressedMessage | None = None
    data: str = ""
    inline_message_id: str = ""
    chat_instance: str = ""

    @property
    def action(self) -> str:
        return f"{self.id}:{self.data}"

    @property
    def chat(self) -> ChatId:
        return ChatId(self.message.chat.id) if self.message else foreign_chat(self.chat_instance)

    def caller(self) -> Caller | None:
        """None for a press from nowhere."""
        presser, origin = self.presser, self._origin()
        if origin is None:
            return None
        return Caller(
            user=presser.id,
            origin=origin,
            full_name=f"{presser.first_name} {presser.last_name}",
            app_language=presser.language_code,
            action=self.action,
        )

    def _origin(self) -> Origin | None:
        message, handle = self.message, self.inline_message_id
        if message is None:
            place = ChatPlace(self.chat, zlib.crc32(handle.encode(errors="replace")))
            return FromInline(place, handle) if handle else None
        replied = message.reply_to_message
        place = place_in_chat(
            message.chat.id,
            message.message_id,
            message.message_thread_id,
            message.is_topic_message,
            replied.message_id if replied.is_automatic_forward else 0,
        )
        topic_name, alias = replied.forum_topic_created.name, foreign_chat(self.chat_instance)
        return origin_in(place, message.chat.title, topic_name, alias=alias)
