"""What Telegram itself reports: the bot added or muted, a member gone, a group upgraded."""

from telegram import Chat, ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message

from tgbot.chat.handlers import membership
from tgbot.chat.handlers.request import Desk
from tgbot.chat.handlers.senders import action_of, request_in


async def handle_message(desk: Desk, message: Message) -> None:
    host, chat = desk.host, message.chat
    if message.migrate_to_chat_id:
        await host.move_chat(chat.id, message.migrate_to_chat_id)
    elif message.migrate_from_chat_id:
        await host.move_chat(message.migrate_from_chat_id, chat.id)
    elif (
        message.forum_topic_reopened is not None or message.general_forum_topic_unhidden is not None
    ):
        await membership.voice_changed(host, chat.id, can_write=True)
    elif message.left_chat_member:
        action = action_of(message)
        if not (await host.store.chats.read(chat.id, message=action)).message_seen:
            await membership.person_left(host, chat.id, message.left_chat_member.id)
            await host.store.chats.mark_seen(action, 2 * host.timing.stale_message)
    elif message.from_user and (
        message.group_chat_created
        or any(member.username == host.username for member in message.new_chat_members)
    ):
        request = request_in(desk, chat, message.from_user)
        await membership.greet(request, may_be_upgrade=chat.type == Chat.SUPERGROUP)


async def handle_own_status(desk: Desk, change: ChatMemberUpdated) -> None:
    host, chat, status = desk.host, change.chat, change.new_chat_member
    if chat.type == Chat.CHANNEL:
        return
    if chat.type == Chat.PRIVATE:
        if _is_in(status):
            await membership.welcome(host, chat.id, only_if_lost=True)
        else:
            await host.store.chats.set_reachable(chat.id, False)
        return
    muted = isinstance(status, ChatMemberRestricted) and not status.can_send_messages
    await membership.voice_changed(host, chat.id, can_write=_is_in(status) and not muted)
    if _is_in(status) and not _is_in(change.old_chat_member):
        request = request_in(desk, chat, change.from_user)
        await membership.greet(request, may_be_upgrade=chat.type == Chat.SUPERGROUP)


async def handle_member_status(desk: Desk, change: ChatMemberUpdated) -> None:
    """Only a bot that is an admin is told. Large groups post no message when someone leaves."""
    if not _is_in(change.new_chat_member):
        await membership.person_left(desk.host, change.chat.id, change.new_chat_member.user.id)


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
