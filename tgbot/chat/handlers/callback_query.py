"""The little that is read of a press. Building PTB's objects for it cost a tenth of a move."""

import zlib

from msgspec import Struct, field

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers.request import Request, place_of
from tgbot.tables.ids import ChatId, UserId, foreign_chat
from tgbot.tables.venues import Place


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


class Press(Struct):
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

    def request(self, front: ChatFront) -> Request | None:
        """None for a press from nowhere."""
        presser, message = self.presser, self.message
        request = Request(
            front=front,
            action=self.action,
            place=Place(self.chat),
            chat_title="",
            user=presser.id,
            user_name=f"{presser.first_name} {presser.last_name}",
            app_language=presser.language_code,
            pressed=True,
            message=0,
            chat_instance=self.chat_instance,
        )
        if message is None:
            # Each inline message is a place of its own, as a topic is.
            request.handle = self.inline_message_id
            request.place = Place(self.chat, zlib.crc32(request.handle.encode(errors="replace")))
            return request if request.handle else None
        replied = message.reply_to_message
        request.place = place_of(
            message.chat.id,
            message.message_id,
            message.message_thread_id,
            message.is_topic_message,
            replied.message_id if replied.is_automatic_forward else 0,
        )
        request.chat_title, request.topic_name = (
            message.chat.title,
            replied.forum_topic_created.name,
        )
        request.message = message.message_id if message.accessible else 0
        return request
