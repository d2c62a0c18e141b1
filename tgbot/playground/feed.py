"""What one tab is shown: the group, its person's private chat, and then only what changes."""

from .room import Pane, Room
from .telegram import Message, Person
from .telegram.model import Json

SHOWN_MESSAGES = 200
_PANES: tuple[Pane, ...] = ("group", "private")


class Feed:
    def __init__(self, room: Room, person: Person) -> None:
        self._room = room
        self._person = person
        self._last: Json = {}

    def news(self) -> Json | None:
        """The tab's next frame, or None if it is up to date."""
        bot = self._room.telegram.bot
        outline: Json = {
            "bot": {"name": bot.name, "username": bot.username},
            "people": [_person(person) for person in self._room.group.members],
            **{pane: self._outline(pane) for pane in _PANES},
        }
        if outline == self._last:
            return None
        frame = outline | {pane: outline[pane] | {"fresh": self._fresh(pane)} for pane in _PANES}
        self._last = outline
        return frame

    def _outline(self, pane: Pane) -> Json:
        telegram, chat = self._room.telegram, self._room.chat(self._person, pane)
        return {
            "title": chat.title,
            "hasBot": chat.has_bot,
            "commands": telegram.profile.menu(self._person, chat),
            "versions": {message.id: message.edits for message in chat.messages[-SHOWN_MESSAGES:]},
        }

    def _fresh(self, pane: Pane) -> list[Json]:
        sent = self._last[pane]["versions"] if self._last else {}
        messages = self._room.chat(self._person, pane).messages[-SHOWN_MESSAGES:]
        return [_message(message) for message in messages if sent.get(message.id) != message.edits]


def _person(person: Person) -> Json:
    return {"id": person.id, "name": person.name, "isBot": person.is_bot}


def _message(message: Message) -> Json:
    replied = message.reply_to
    return {
        "id": message.id,
        "sender": _person(message.sender),
        "date": message.date,
        "text": message.text,
        "entities": message.entities,
        "buttons": message.buttons,
        "photo": f"/photos/{message.chat.id}/{message.id}" if message.photo else None,
        "joined": (message.service or {}).get("new_chat_members"),
        "file": message.document
        and [message.document.filename, f"/photos/{message.chat.id}/{message.id}"],
        "viaBot": message.inline_id is not None,
        "replyTo": replied
        and {"id": replied.id, "name": replied.sender.name, "text": replied.text[:100]},
    }
