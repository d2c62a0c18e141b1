"""Reading from PTB's objects who is asking, and where."""

from dataclasses import replace

from telegram import Chat, Message, User
from telegram.constants import ChatID

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers.request import Request, Sender, place_of
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.venues import Place

_SHARED_IDENTITIES = (ChatID.ANONYMOUS_ADMIN, ChatID.FAKE_CHANNEL, ChatID.SERVICE_CHAT)


def request_in(front: ChatFront, chat: Chat, user: User) -> Request:
    """For something that a person did to a chat, such as adding the bot."""
    return Request(
        front=front,
        action="",
        place=Place(ChatId(chat.id)),
        chat_title=chat.title or "",
        user=UserId(user.id),
        user_name=user.full_name,
        app_language=user.language_code,
        pressed=False,
        message=0,
    )


def request_typed(front: ChatFront, message: Message, user: User) -> Request:
    replied = message.reply_to_message
    opening = replied.forum_topic_created if replied else None
    return replace(
        request_in(front, message.chat, user),
        action=action_of(message),
        place=place_of(
            message.chat.id,
            message.id,
            message.message_thread_id or 0,
            bool(message.is_topic_message),
            replied.id if replied and replied.is_automatic_forward else 0,
        ),
        topic_name=opening.name if opening else "",
        sender=sender_of(message),
        message=message.id,
    )


def action_of(message: Message) -> str:
    return f"{message.chat.id}:{message.id}:{message.date.timestamp():.0f}"


def sender_of(message: Message) -> Sender:
    if message.sender_chat and message.sender_chat.id == message.chat.id:
        return Sender.ANONYMOUS_ADMIN
    if message.sender_chat or not message.from_user or message.from_user.id in _SHARED_IDENTITIES:
        return Sender.CHANNEL
    return Sender.PERSON
