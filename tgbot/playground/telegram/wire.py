"""The model in the Bot API's JSON shapes."""

import struct
import zlib

from .model import Button, Chat, Json, Message, Person

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_ADMIN_RIGHTS = (
    "can_manage_chat",
    "can_delete_messages",
    "can_manage_video_chats",
    "can_restrict_members",
    "can_promote_members",
    "can_change_info",
    "can_invite_users",
    "can_post_stories",
    "can_edit_stories",
    "can_delete_stories",
)
_MEMBER_RIGHTS = (
    "can_send_messages",
    "can_send_audios",
    "can_send_documents",
    "can_send_photos",
    "can_send_videos",
    "can_send_video_notes",
    "can_send_voice_notes",
    "can_send_polls",
    "can_send_other_messages",
    "can_add_web_page_previews",
    "can_react_to_messages",
    "can_edit_tag",
    "can_change_info",
    "can_invite_users",
    "can_pin_messages",
    "can_manage_topics",
)


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def user(person: Person) -> Json:
    return _present(
        id=person.id,
        is_bot=person.is_bot,
        first_name=person.first_name,
        last_name=person.last_name,
        username=person.username,
        language_code=person.language_code,
    )


def chat(of: Chat) -> Json:
    if of.kind == "private":
        owner = of.members[0]
        return _present(
            id=of.id, type="private", first_name=owner.first_name, last_name=owner.last_name
        )
    if of.kind == "forum":
        return {"id": of.id, "type": "supergroup", "title": of.title, "is_forum": True}
    return {"id": of.id, "type": of.kind, "title": of.title}


def member(person: Person, status: str) -> Json:
    shape: Json = {"status": status, "user": user(person)}
    if status == "creator":
        shape["is_anonymous"] = False
    elif status == "administrator":
        shape |= {"can_be_edited": False, "is_anonymous": False}
        shape |= dict.fromkeys(_ADMIN_RIGHTS, True)
    elif status == "kicked":
        shape["until_date"] = 0
    return shape


def bot_member(bot: Person, of: Chat) -> Json:
    if not of.has_bot or not (of.bot_muted or of.photos_forbidden):
        return member(bot, of.bot_status)
    rights = dict.fromkeys(_MEMBER_RIGHTS, not of.bot_muted) | {"can_send_photos": False}
    return member(bot, "restricted") | rights | {"is_member": True, "until_date": 0}


def message(of: Message, with_reply: bool = True) -> Json:
    shape = {"message_id": of.id, "from": user(of.sender), "chat": chat(of.chat), "date": of.date}
    if of.service:
        shape |= of.service
    if of.photo:
        shape["photo"] = [_photo_size(of.photo)]
    if of.document:
        name = f"file{zlib.crc32(of.document.content):08x}"
        shape["document"] = {
            "file_id": name,
            "file_unique_id": name,
            "file_name": of.document.filename,
        }
    if of.text:
        shape["caption" if of.photo else "text"] = of.text
    if of.entities:
        shape["caption_entities" if of.photo else "entities"] = of.entities
    if of.buttons:
        rows = [[_button(button) for button in row] for row in of.buttons]
        shape["reply_markup"] = {"inline_keyboard": rows}
    if of.edit_date:
        shape["edit_date"] = of.edit_date
    if of.sender_chat:
        shape["sender_chat"] = chat(of.sender_chat)
    if of.forwarded_from:
        origin = {"type": "user", "date": of.date, "sender_user": user(of.forwarded_from)}
        shape["forward_origin"] = origin
    if of.via_bot:
        shape["via_bot"] = user(of.via_bot)
    if of.channel_post:
        shape["is_automatic_forward"] = True
    replied = of.reply_to
    if of.topic:
        shape |= {"message_thread_id": of.topic, "is_topic_message": True}
        if replied is None and of.id != of.topic:
            replied = of.chat.topics.get(of.topic)
    elif replied and of.chat.kind == "supergroup":
        shape["message_thread_id"] = chain_start(replied).id
    if replied and with_reply:
        shape["reply_to_message"] = message(replied, with_reply=False)
    return shape


def chain_start(of: Message) -> Message:
    while of.reply_to:
        of = of.reply_to
    return of


def _button(button: Button) -> Json:
    return _present(text=button.text, callback_data=button.data, url=button.url, style=button.style)


def _photo_size(photo: bytes) -> Json:
    is_png = photo.startswith(PNG_SIGNATURE) and len(photo) >= 24
    width, height = struct.unpack(">II", photo[16:24]) if is_png else (1, 1)
    name = f"photo{zlib.crc32(photo):08x}"
    return {"file_id": name, "file_unique_id": name, "width": width, "height": height}
