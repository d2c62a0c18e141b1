"""What Telegram itself reports: the bot added or muted, a member gone, a group upgraded."""

from telegram import Chat, ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message, User

from tgbot.chat.handlers import starting
from tgbot.chat.handlers.request import Answering, Request
from tgbot.chat.handlers.senders import action_of, caller_in
from tgbot.reception.parts import Reception
from tgbot.tables.ids import ChatId, UserId


class ServiceMessages:
    def __init__(self, reception: Reception, answering: Answering, bot_id: int) -> None:
        self._reception = reception
        self._membership = reception.membership
        self._answering = answering
        self._bot_id = bot_id

    async def handle(self, message: Message) -> None:
        membership, chat = self._membership, ChatId(message.chat.id)
        if message.migrate_to_chat_id:
            await membership.move_chat(chat, ChatId(message.migrate_to_chat_id))
        elif message.migrate_from_chat_id:
            await membership.move_chat(ChatId(message.migrate_from_chat_id), chat)
        elif (
            message.forum_topic_reopened is not None
            or message.general_forum_topic_unhidden is not None
        ):
            await membership.set_writable(chat, can_write=True)
        elif message.new_chat_title:
            await membership.retitle(chat, message.new_chat_title)
        elif (edit := message.forum_topic_edited) and edit.name and message.message_thread_id:
            await membership.retitle(chat, edit.name, message.message_thread_id)
        elif message.left_chat_member:
            await self._member_left(message, message.left_chat_member)
        elif message.from_user and (
            message.group_chat_created
            or any(member.id == self._bot_id for member in message.new_chat_members)
        ):
            await self._greet(message.chat, message.from_user)
        else:
            for member in message.new_chat_members:
                await membership.person_joined(chat, UserId(member.id))

    async def _member_left(self, message: Message, member: User) -> None:
        """Once: if it comes again, they may be back by then."""
        leaver = caller_in(message.chat, member)
        leaver.action = action_of(message)
        if not (await self._reception.profiles.of(leaver)).seen_as:
            await self._membership.person_left(leaver.place.chat, leaver.user)
            await self._reception.gate.mark_seen(leaver.action)

    async def _greet(self, chat: Chat, added_by: User) -> None:
        request = Request(caller_in(chat, added_by), self._reception, self._answering)
        await starting.greet(request, may_be_upgrade=chat.type == Chat.SUPERGROUP)

    async def handle_own_status(self, change: ChatMemberUpdated) -> None:
        chat, status = change.chat, change.new_chat_member
        if chat.type == Chat.CHANNEL:
            return
        if chat.type == Chat.PRIVATE:
            if _is_in(status):
                await self._membership.welcome(caller_in(chat, change.from_user), only_if_lost=True)
            else:
                await self._membership.blocked_by(UserId(chat.id))
            return
        muted = isinstance(status, ChatMemberRestricted) and not status.can_send_messages
        await self._membership.set_writable(ChatId(chat.id), _is_in(status) and not muted)
        if not _is_in(status):
            await self._membership.removed_from(ChatId(chat.id))
        elif not _is_in(change.old_chat_member):
            await self._greet(chat, change.from_user)

    async def handle_member_status(self, change: ChatMemberUpdated) -> None:
        """Only a bot that is an admin is told. Large groups post no message when someone leaves."""
        if not _is_in(change.new_chat_member):
            leaver = UserId(change.new_chat_member.user.id)
            await self._membership.person_left(ChatId(change.chat.id), leaver)


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
