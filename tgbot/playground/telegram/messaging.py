"""The Bot API methods that send, edit and delete messages, and answer presses."""

import re
import time

from . import wire
from .errors import bad_request
from .flood import FloodLimits
from .keyboard import read_keyboard
from .model import Answer, Chat, Json, Message, Upload
from .text import Entity, clean_text, is_blank, parse_html, parse_plain
from .world import World

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_TOAST = 200
DELETABLE_SECONDS = 48 * 3600
_PICTURE_SIGNATURES = (wire.PNG_SIGNATURE, b"\xff\xd8\xff")


class Messaging:
    def __init__(self, world: World, flood: FloodLimits | None, answer_seconds: float) -> None:
        self.answer_seconds = answer_seconds
        self._world = world
        self._flood = flood

    def send_message(self, params: Json) -> Json:
        chat = self._world.current_chat_for_bot(params)
        if chat.bot_muted:
            raise bad_request("not enough rights to send text messages to the chat")
        return self._send(chat, params, params.get("text", ""), *self._text(params))

    def send_photo(self, params: Json) -> Json:
        chat = self._world.current_chat_for_bot(params)
        if chat.bot_muted or chat.photos_forbidden:
            raise bad_request("not enough rights to send photos to the chat")
        photo = params.get("photo")
        if not isinstance(photo, Upload):
            raise bad_request("there is no photo in the request")
        if not photo.content.startswith(_PICTURE_SIGNATURES):
            raise bad_request("IMAGE_PROCESS_FAILED")
        caption, entities = self._formatted(params, "caption")
        if len(caption) > MAX_CAPTION:
            raise bad_request("message caption is too long")
        return self._send(chat, params, params.get("caption", ""), caption, entities, photo.content)

    def send_document(self, params: Json) -> Json:
        chat, document = self._world.current_chat_for_bot(params), params.get("document")
        if chat.bot_muted:
            raise bad_request("not enough rights to send documents to the chat")
        if not isinstance(document, Upload) or not document.content:
            raise bad_request("there is no document in the request")
        return self._send(chat, params, "", "", [], document=document)

    def edit_text(self, params: Json) -> Json | bool:
        message = self._editable(params)
        if message.photo:
            raise bad_request("there is no text in the message to edit")
        return self._edit(message, params, params.get("text", ""), *self._text(params))

    def edit_markup(self, params: Json) -> Json | bool:
        message = self._editable(params)
        return self._edit(message, params, message.html, message.text, message.entities)

    def delete(self, params: Json) -> bool:
        chat = self._world.chat_for_bot(params)
        message = chat.find(params.get("message_id"))
        if message is None:
            raise bad_request("message to delete not found")
        allowed = message.from_bot or chat.kind == "private" or chat.bot_status == "administrator"
        if not allowed or time.time() - message.date > DELETABLE_SECONDS:
            raise bad_request("message can't be deleted")
        chat.messages.remove(message)
        self._world.changed(chat)
        return True

    def answer_press(self, params: Json) -> bool:
        now = time.monotonic()
        press = self._world.unanswered.get(params.get("callback_query_id", ""))
        if press is None or now - press.pressed_at > self.answer_seconds:
            raise bad_request(
                "query is too old and response timeout expired or query ID is invalid"
            )
        text, url = clean_text(params.get("text", "")), params.get("url") or None
        if len(text) > MAX_TOAST:
            raise bad_request("MESSAGE_TOO_LONG")
        start_link = (
            rf"(?i)(https?://)?t\.me/{self._world.bot.username}\?start=[A-Za-z0-9_-]{{1,64}}"
        )
        if url and not re.fullmatch(start_link, url):
            raise bad_request("URL_INVALID")
        del self._world.unanswered[press.id]
        press.answer = Answer(text, params.get("show_alert", False), url)
        press.answered_at = now
        press.changes.notify()
        self._world.changed(press.message.chat)
        return True

    def _text(self, params: Json) -> tuple[str, list[Entity]]:
        text, entities = self._formatted(params, "text")
        if is_blank(text):
            raise bad_request("message text is empty")
        if len(text) > MAX_TEXT:
            raise bad_request("message is too long")
        return text, entities

    def _formatted(self, params: Json, name: str) -> tuple[str, list[Entity]]:
        mode = params.get("parse_mode", "").lower()
        if mode not in ("", "html"):
            raise bad_request("unsupported parse_mode")
        text, entities = (parse_html if mode else parse_plain)(str(params.get(name, "")))
        known = []
        for entity in entities:
            if "user" not in entity:
                known.append(entity)
            elif person := self._world.people.get(entity["user"]["id"]):
                known.append({**entity, "user": wire.user(person)})
        return text, known

    def _send(
        self,
        chat: Chat,
        params: Json,
        html: str,
        text: str,
        entities: list[Entity],
        photo: bytes | None = None,
        document: Upload | None = None,
    ) -> Json:
        markup = params.get("reply_markup")
        buttons = read_keyboard(markup)
        reply_to = _replied(chat, params)
        topic = params.get("message_thread_id") or (reply_to.topic if reply_to else None)
        if topic and topic not in chat.topics:
            raise bad_request("message thread not found")
        if topic in chat.closed_topics:
            raise bad_request("TOPIC_CLOSED")
        if self._flood:
            self._flood.spend(chat)
        chat.other_bot_spoke_last = False
        message = self._world.post(
            chat,
            self._world.bot,
            text=text,
            html=html,
            entities=entities,
            buttons=buttons,
            photo=photo,
            document=document,
            topic=topic,
            reply_to=reply_to,
            silent=params.get("disable_notification", False),
            editable=not markup or "inline_keyboard" in markup,
        )
        return wire.message(message)

    def _editable(self, params: Json) -> Message:
        if "inline_message_id" in params:
            posted = self._world.inline_messages.get(params["inline_message_id"])
            if posted is None or posted not in posted.chat.messages:
                raise bad_request("MESSAGE_ID_INVALID")
            return posted
        chat = self._world.chat_for_bot(params)
        message = chat.find(params.get("message_id"))
        if message is None:
            raise bad_request("message to edit not found")
        if not message.from_bot or not message.editable:
            raise bad_request("message can't be edited")
        if chat.bot_muted:
            raise bad_request("CHAT_WRITE_FORBIDDEN")
        return message

    def _edit(
        self, message: Message, params: Json, html: str, text: str, entities: list[Entity]
    ) -> Json | bool:
        buttons = read_keyboard(params.get("reply_markup"))
        if (text, entities, buttons) == (message.text, message.entities, message.buttons):
            raise bad_request(
                "message is not modified: specified new message content and reply markup are "
                "exactly the same as a current content and reply markup of the message"
            )
        if self._flood:
            self._flood.spend(message.chat)
        message.html, message.text, message.entities = html, text, entities
        message.buttons = buttons
        message.edits += 1
        message.edit_date = int(time.time())
        self._world.changed(message.chat)
        return True if message.inline_id else wire.message(message)


def _replied(chat: Chat, params: Json) -> Message | None:
    reply = params.get("reply_parameters") or {"message_id": params.get("reply_to_message_id")}
    if not reply.get("message_id"):
        return None
    message = chat.find(reply["message_id"])
    if message is None and not reply.get("allow_sending_without_reply"):
        raise bad_request("message to be replied not found")
    return message
