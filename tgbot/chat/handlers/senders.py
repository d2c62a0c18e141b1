"""Reading from PTB's objects who is asking, and where."""

from telegram import Chat, MaybeInaccessibleMessage, Message, User
from telegram.constants import ChatID

from tgbot.chat.handlers.request import Desk, Request, Sender
from tgbot.store.records import Place

_SHARED_IDENTITIES = (ChatID.ANONYMOUS_ADMIN, ChatID.FAKE_CHANNEL, ChatID.SERVICE_CHAT)


def request_from(
    desk: Desk,
    action: str,
    source: MaybeInaccessibleMessage | Chat,
    user: User,
    *,
    pressed: bool = False,
) -> Request:
    chat = source if isinstance(source, Chat) else source.chat
    message = source if isinstance(source, Message) else None
    # A plain chain of replies has a thread id too, and is no topic.
    in_topic = message is not None and message.is_topic_message and chat.type != Chat.PRIVATE
    return Request(
        desk=desk,
        action=action,
        place=Place(chat.id, (message and in_topic and message.message_thread_id) or 0),
        chat_title=chat.title or "",
        user=user.id,
        user_name=user.full_name,
        app_language=user.language_code,
        sender=Sender.PERSON if pressed or message is None else sender_of(message),
        pressed=pressed,
        message=message.message_id if message else 0,
    )


def action_of(message: Message) -> str:
    return f"{message.chat.id}:{message.id}:{message.date.timestamp():.0f}"


def sender_of(message: Message) -> Sender:
    if message.sender_chat and message.sender_chat.id == message.chat.id:
        return Sender.ANONYMOUS_ADMIN
    if message.sender_chat or not message.from_user or message.from_user.id in _SHARED_IDENTITIES:
        return Sender.CHANNEL
    return Sender.PERSON
