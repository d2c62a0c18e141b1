"""Reading from PTB's objects who is asking, and where."""

from telegram import Chat, Message, User
from telegram.constants import ChatID

from tgbot.chat.handlers.request import origin_in, place_in_chat
from tgbot.reception.callers import Caller, Sender
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.places import ChatPlace

_SHARED_IDENTITIES = (ChatID.ANONYMOUS_ADMIN, ChatID.FAKE_CHANNEL, ChatID.SERVICE_CHAT)


def caller_in(chat: Chat, user: User) -> Caller:
    """For something that a person did to a chat, such as adding the bot."""
    return Caller(
        user=UserId(user.id),
        origin=origin_in(ChatPlace(ChatId(chat.id)), chat.title or ""),
        full_name=user.full_name,
        app_language=user.language_code,
    )


def author_of(message: Message, user: User) -> Caller:
    caller, replied = caller_in(message.chat, user), message.reply_to_message
    opening = replied.forum_topic_created if replied else None
    place = place_in_chat(
        message.chat.id,
        message.id,
        message.message_thread_id or 0,
        bool(message.is_topic_message),
        replied.id if replied and replied.is_automatic_forward else 0,
    )
    topic_name = opening.name if opening else ""
    caller.origin = origin_in(place, message.chat.title or "", topic_name, sender_of(message))
    caller.action = action_of(message)
    return caller


def action_of(message: Message) -> str:
    return f"{message.chat.id}:{message.id}:{message.date.timestamp():.0f}"


def sender_of(message: Message) -> Sender:
    if message.sender_chat and message.sender_chat.id == message.chat.id:
        return Sender.ANONYMOUS_ADMIN
    if message.sender_chat or not message.from_user or message.from_user.id in _SHARED_IDENTITIES:
        return Sender.CHANNEL
    return Sender.PERSON
