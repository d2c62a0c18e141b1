"""What people do. Each action changes the world and queues the updates that the bot would get."""

import time
import zlib
from collections.abc import Iterable
from typing import Literal

from . import wire
from .model import Button, Chat, ChatKind, Json, Message, Person, Press, RawUpdate
from .text import parse_plain
from .world import World

ANONYMOUS_ADMIN = Person(1087968824, "Group", username="GroupAnonymousBot", is_bot=True)
CHANNEL_IDENTITY = Person(136817688, "Channel", username="Channel_Bot", is_bot=True)
TELEGRAM_ITSELF = Person(777000, "Telegram")
OTHER_BOT = Person(4242424242, "Other", username="other_bot", is_bot=True)

MigrationSign = Literal[
    "to",  # migrate_to_chat_id, in the old chat
    "from",  # migrate_from_chat_id, in the new chat
    "member",  # my_chat_member, in the new chat
    "joined",  # new_chat_members with the bot, in the new chat
]


class People(World):
    # Talking and pressing

    def say(
        self,
        person: Person,
        chat: Chat,
        text: str,
        reply_to: Message | None = None,
        topic: int | None = None,
        as_chat: Chat | None = None,
        age: float = 0,
        forwarded_from: Person | None = None,
    ) -> Message:
        """`as_chat` is the group itself for an anonymous admin, or any other chat as a channel."""
        if chat.kind == "private":
            if chat.bot_status == "kicked":
                self.unblock(person)
            chat.bot_status = "member"
        elif person not in chat.members:
            chat.members.append(person)
        if as_chat:
            person = ANONYMOUS_ADMIN if as_chat is chat else CHANNEL_IDENTITY
        plain, entities = parse_plain(text)
        message = self.post(
            chat,
            person,
            age,
            text=plain,
            html=text,
            entities=entities,
            reply_to=reply_to,
            topic=reply_to.topic if reply_to else topic,
            sender_chat=as_chat,
            forwarded_from=forwarded_from,
        )
        message.update = self._tell(message, age=age)
        return message

    def post_from_channel(self, channel: Chat, discussion: Chat, text: str) -> Message:
        """Comments are replies to the message that this gives."""
        message = self.post(
            discussion, TELEGRAM_ITSELF, text=text, sender_chat=channel, channel_post=True
        )
        message.update = self._tell(message)
        return message

    def edit(self, message: Message, text: str) -> None:
        message.html = text
        message.text, message.entities = parse_plain(text)
        message.edits += 1
        message.edit_date = int(time.time())
        self.changed(message.chat)
        self._tell(message, "edited_message")

    def delete(self, message: Message) -> None:
        """Telegram does not tell a bot about this."""
        message.chat.messages.remove(message)
        self.changed(message.chat)

    def other_bot_says(self, chat: Chat, text: str) -> Message:
        """Until our bot posts here again, privacy mode hides bare commands from it."""
        chat.other_bot_spoke_last = True
        return self.post(chat, OTHER_BOT, text=text, html=text)

    def press(
        self,
        person: Person,
        message: Message,
        button_or_data: Button | str,
        inaccessible: bool = False,
        age: float = 0,
    ) -> Press:
        data = button_or_data.data if isinstance(button_or_data, Button) else button_or_data
        if data is None:
            raise ValueError(f"{button_or_data} is a link: pressing it tells the bot nothing")
        press = Press(str(next(self._ids)), person, message, data, time.monotonic() - age)
        chat = message.chat
        press.update["callback_query"] = {
            "id": press.id,
            "from": wire.user(person),
            "chat_instance": str(zlib.crc32(str(chat.id).encode())),
            "data": data,
        }
        if message.inline_id:
            press.update["callback_query"]["inline_message_id"] = message.inline_id
        elif inaccessible:
            gone = {"chat": wire.chat(chat), "message_id": message.id, "date": 0}
            press.update["callback_query"]["message"] = gone
        else:
            press.update["callback_query"]["message"] = wire.message(message)
        self.unanswered[press.id] = press
        self.updates.push(press.update, chat.id, press, age)
        return press

    def push_raw(self, update: Json) -> Json:
        """Queue an update of any shape. It gets an `update_id` unless it has one."""
        return self.updates.push_unfiltered(RawUpdate(update))

    def repeat(self, update: Json | Message | Press) -> None:
        """Deliver an update again, under the same id."""
        original = update if isinstance(update, dict) else update.update
        if original is None:
            raise ValueError(f"the bot was never told of {update}")
        self.updates.push_unfiltered(original)

    # Coming and going

    def add_bot(self, chat: Chat, by: Person, admin: bool = False) -> None:
        self._change_bot(chat, by, bot_status="administrator" if admin else "member")
        self._announce(chat, by, new_chat_members=[wire.user(self.bot)])

    def remove_bot(self, chat: Chat, by: Person | None = None) -> None:
        self._announce(chat, by, left_chat_member=wire.user(self.bot))
        self._change_bot(chat, by, bot_status="kicked")

    def join(self, person: Person, chat: Chat) -> None:
        chat.members.append(person)
        self._announce(chat, person, new_chat_members=[wire.user(person)])

    def leave(self, person: Person, chat: Chat) -> None:
        self.kick(person, chat, by=person)

    def kick(self, person: Person, chat: Chat, by: Person | None = None) -> None:
        self._announce(chat, by, left_chat_member=wire.user(person))
        chat.members.remove(person)
        if person in chat.admins:
            chat.admins.remove(person)

    def block(self, person: Person) -> None:
        self._change_bot(self.private_chat(person), person, bot_status="kicked")

    def unblock(self, person: Person) -> None:
        self._change_bot(self.private_chat(person), person, bot_status="member")

    # Running a group

    def mute_bot(self, chat: Chat, by: Person | None = None) -> None:
        self._change_bot(chat, by, bot_muted=True)

    def unmute_bot(self, chat: Chat, by: Person | None = None) -> None:
        self._change_bot(chat, by, bot_muted=False)

    def rename_chat(self, chat: Chat, title: str) -> None:
        chat.title = title
        self._announce(chat, None, new_chat_title=title)

    def rename_topic(self, chat: Chat, topic: int, name: str) -> None:
        self._announce(chat, None, topic, forum_topic_edited={"name": name})

    def forbid_photos(self, chat: Chat, forbidden: bool = True) -> None:
        """As a permission of the whole group, of which the bot is not told."""
        chat.photos_forbidden = forbidden

    def open_topic(self, chat: Chat, name: str = "Topic") -> int:
        if chat.kind not in ("forum", "private"):
            raise ValueError(f"{chat} is not a forum")
        topic = self._next_message_id(chat)
        created = {"name": name, "icon_color": 0x6FB9F0}
        chat.topics[topic] = self._announce(chat, None, topic, forum_topic_created=created)
        return topic

    def close_topic(self, chat: Chat, topic: int | None) -> None:
        """None is General."""
        chat.closed_topics.add(topic)
        self._announce(chat, None, topic, forum_topic_closed={})

    def reopen_topic(self, chat: Chat, topic: int | None) -> None:
        chat.closed_topics.discard(topic)
        self._announce(chat, None, topic, forum_topic_reopened={})

    def delete_topic(self, chat: Chat, topic: int) -> None:
        del chat.topics[topic]
        chat.messages[:] = [message for message in chat.messages if message.topic != topic]
        self.changed(chat)

    def migrate(
        self,
        chat: Chat,
        order: Iterable[MigrationSign] = ("member", "to", "from"),
        kind: ChatKind = "supergroup",
    ) -> Chat:
        """Make a group a supergroup. The bot gets the signs in `order`, and no others."""
        new = self.add_group(chat.title, chat.members, chat.admins, kind)
        new.bot_status = chat.bot_status
        chat.migrated_to = new
        for sign in order:
            self.signal_migration(chat, sign)
        return new

    def signal_migration(self, old: Chat, sign: MigrationSign) -> None:
        new = old.migrated_to
        if new is None:
            raise ValueError(f"{old} has not migrated")
        match sign:
            case "to":
                self._announce(old, None, migrate_to_chat_id=new.id)
            case "from":
                self._announce(new, None, migrate_from_chat_id=old.id)
            case "member":
                new.bot_status = "left"
                self._change_bot(new, None, bot_status=old.bot_status)
            case "joined":
                self._announce(new, None, new_chat_members=[wire.user(self.bot)])
            case _:
                raise ValueError(f"unknown sign of migration: {sign!r}")

    def _announce(
        self, chat: Chat, by: Person | None, topic: int | None = None, **service: object
    ) -> Message:
        message = self.post(chat, by or _someone_in_charge(chat), service=service, topic=topic)
        message.update = self._tell(message)
        return message

    def _change_bot(self, chat: Chat, by: Person | None, **fields: object) -> None:
        before = wire.bot_member(self.bot, chat)
        for name, value in fields.items():
            setattr(chat, name, value)
        change = {
            "chat": wire.chat(chat),
            "from": wire.user(by or _someone_in_charge(chat)),
            "date": int(time.time()),
            "old_chat_member": before,
            "new_chat_member": wire.bot_member(self.bot, chat),
        }
        self.updates.push({"my_chat_member": change}, chat.id)
        self.changed(chat)

    def _tell(self, message: Message, kind: str = "message", age: float = 0) -> Json | None:
        if not message.chat.has_bot or not self._passes_privacy_mode(message):
            return None
        return self.updates.push({kind: wire.message(message)}, message.chat.id, age=age)

    def _passes_privacy_mode(self, message: Message) -> bool:
        chat, replied = message.chat, message.reply_to
        if chat.kind == "private" or chat.bot_status == "administrator" or message.service:
            return True
        if replied and replied.sender in (self.bot, OTHER_BOT):
            return replied.from_bot
        if not message.entities or message.entities[0]["offset"] != 0:
            return False
        if message.entities[0]["type"] != "bot_command":
            return False
        command = message.text[: message.entities[0]["length"]].lower()
        return command.endswith(f"@{self.bot.username}".lower()) or not chat.other_bot_spoke_last


def _someone_in_charge(chat: Chat) -> Person:
    return (chat.admins or chat.members or [ANONYMOUS_ADMIN])[0]
