"""What Telegram itself reports: the bot added or muted, a member gone, a group upgraded."""

from telegram import Chat, ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers import membership
from tgbot.chat.handlers.request import LONGEST_TITLE
from tgbot.chat.handlers.senders import action_of, request_in
from tgbot.i18n.direction import tidy_name
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.venues import Place, Retitle


async def handle_message(front: ChatFront, message: Message) -> None:
    chat, chat_id = message.chat, ChatId(message.chat.id)
    if message.migrate_to_chat_id:
        await front.move_chat(chat_id, ChatId(message.migrate_to_chat_id))
    elif message.migrate_from_chat_id:
        await front.move_chat(ChatId(message.migrate_from_chat_id), chat_id)
    elif (
        message.forum_topic_reopened is not None or message.general_forum_topic_unhidden is not None
    ):
        await membership.voice_changed(front, chat_id, can_write=True)
    elif message.new_chat_title:
        await _retitle(front, chat_id, message.new_chat_title)
    elif (edit := message.forum_topic_edited) and edit.name and message.message_thread_id:
        await _retitle(front, chat_id, edit.name, message.message_thread_id)
    elif message.left_chat_member:
        action = action_of(message)
        if not (await front.store.chats.read(chat_id, message=action)).seen_as:
            await membership.person_left(front, chat_id, UserId(message.left_chat_member.id))
            await front.store.chats.mark_seen(action, 2 * front.timing.stale_message)
    elif message.from_user and (
        message.group_chat_created
        or any(member.id == front.identity.id for member in message.new_chat_members)
    ):
        request = request_in(front, chat, message.from_user)
        await membership.greet(request, may_be_upgrade=chat.type == Chat.SUPERGROUP)


async def _retitle(front: ChatFront, chat: ChatId, name: str, topic: int = 0) -> None:
    change = Retitle(tidy_name(name, LONGEST_TITLE), topic)
    await front.tables.rearrange(await front.store.tables.in_chat(chat), change)


async def handle_own_status(front: ChatFront, change: ChatMemberUpdated) -> None:
    chat, chat_id, status = change.chat, ChatId(change.chat.id), change.new_chat_member
    if chat.type == Chat.CHANNEL:
        return
    if chat.type == Chat.PRIVATE:
        if _is_in(status):
            await membership.welcome(front, UserId(chat_id), Place(chat_id), only_if_lost=True)
        else:
            await membership.blocked(front, UserId(chat_id))
        return
    muted = isinstance(status, ChatMemberRestricted) and not status.can_send_messages
    await membership.voice_changed(front, chat_id, can_write=_is_in(status) and not muted)
    if _is_in(status) and not _is_in(change.old_chat_member):
        request = request_in(front, chat, change.from_user)
        await membership.greet(request, may_be_upgrade=chat.type == Chat.SUPERGROUP)


async def handle_member_status(front: ChatFront, change: ChatMemberUpdated) -> None:
    """Only a bot that is an admin is told. Large groups post no message when someone leaves."""
    if not _is_in(change.new_chat_member):
        leaver = UserId(change.new_chat_member.user.id)
        await membership.person_left(front, ChatId(change.chat.id), leaver)


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
