"""A chat's letters, oldest first. They take turns with its boards."""

import logging
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, retry_time, take_turn
from tgbot.chat.failures import (
    CallError,
    ChatLostError,
    ChatMovedError,
    FloodWaitError,
    MessageGoneError,
    RefusedError,
)
from tgbot.chat.front import ChatFront
from tgbot.screens.commands import command_menu
from tgbot.store.budgets import Urgency
from tgbot.store.jobs import Kind, Progress
from tgbot.store.mail import Letter, Waiting
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.venues import Place

log = logging.getLogger(__name__)

# Telegram allows far fewer messages of more than about 2,100 characters.
_LONGEST_SHARED = 2000


async def deliver_mail(front: ChatFront, chat: ChatId) -> Progress:
    letters = await front.store.mail.waiting(chat)
    if not letters:
        return Progress()
    letter, now = letters[0].letter, front.now()
    if letter.due > now:
        return Progress(next_at=letter.due)
    is_late = now - letter.due > front.timing.reply_patience
    batch = _sharing_a_message(letters, now) if is_late and chat < 0 else letters[:1]
    try:
        if now < letter.expires:
            await _send(front, Place(chat, letter.topic), _joined([each.letter for each in batch]))
        else:
            front.metrics.dropped("reply")
    except NotYet as wait:
        return Progress(next_at=wait.at, held_up=True)
    except ChatMovedError as moved:
        await front.move_chat(chat, moved.new_chat)
    except ChatLostError:
        if chat > 0:
            # While they last, the letters wait for the person to press Start.
            await front.store.chats.set_reachable(UserId(chat), False)
            return Progress()
    except MessageGoneError:
        pass
    except RefusedError as refusal:
        log.error("A reply was refused: %s", refusal)
    except CallError as failure:
        return await _after_failure(front, chat, letters[0], failure)
    for sent in batch:
        await front.store.mail.discard(chat, sent)
    return Progress(next_at=now if len(letters) > len(batch) else None)


def _sharing_a_message(letters: list[Waiting], now: float) -> list[Waiting]:
    """The oldest, and those that fit beside it. One by one, a few would take half a minute."""
    batch, first = letters[:1], letters[0].letter
    room = _LONGEST_SHARED - len(first.text)
    for each in letters[1:] if _can_share(first, now) else ():
        letter = each.letter
        if _can_share(letter, now) and letter.topic == first.topic and len(letter.text) <= room:
            batch.append(each)
            room -= len(letter.text)
    return batch


def _can_share(letter: Letter, now: float) -> bool:
    is_plain = not (letter.alone or letter.replaces or letter.sets_menu or letter.slot)
    return is_plain and letter.due <= now < letter.expires


def _joined(letters: list[Letter]) -> Letter:
    if len(letters) == 1:
        return letters[0]
    texts = dict.fromkeys("\n".join(filter(None, (each.asker, each.text))) for each in letters)
    keyboards = dict.fromkeys(each.keyboard for each in letters if each.keyboard)
    rows = [row for each in keyboards for row in msgspec.json.decode(each)["inline_keyboard"]]
    keyboard = msgspec.json.encode({"inline_keyboard": rows}).decode() if rows else ""
    reply_to = next((each.reply_to for each in letters if each.reply_to), 0)
    return replace(letters[0], text="\n\n".join(texts), keyboard=keyboard, reply_to=reply_to)


async def _send(front: ChatFront, place: Place, letter: Letter) -> None:
    if letter.sets_menu:
        language = (await front.store.chats.read(place.chat)).preferences.language
        voice = front.voice(language, place)
        scope = {"type": "chat", "chat_id": place.chat}
        await front.api.set_commands(command_menu(voice.words, voice.in_group), scope)
        return
    await take_turn(front, place.chat, Kind.MAIL, Urgency.ASIDE if letter.bulk else Urgency.REPLY)
    content = Content(letter.text, letter.keyboard)
    if letter.picture:
        await _send_picture(front, place, letter.picture)
    elif letter.file_name:
        await front.api.send_file(place, letter.file_name, letter.text.encode(errors="replace"))
    elif letter.replaces:
        await front.api.edit(place.chat, letter.replaces, content)
    elif not await _edited_in_slot(front, place, letter.slot, content):
        sent = await front.api.send(place, content, letter.reply_to, rings=letter.rings)
        front.notice_message(place, sent.message, letter.text.count("\n") + 1)
        if letter.slot:
            await front.store.mail.fill_slot(letter.slot, sent.message)


async def _edited_in_slot(front: ChatFront, place: Place, slot: str, content: Content) -> bool:
    if message := await front.store.mail.in_slot(slot) if slot else 0:
        with suppress(MessageGoneError):
            await front.api.edit(place.chat, message, content)
            return True
    return False


async def _send_picture(front: ChatFront, place: Place, svg: str) -> None:
    if png := await front.painted(svg):
        await front.api.send_picture(place, png)


async def _after_failure(
    front: ChatFront, chat: ChatId, waiting: Waiting, failure: CallError
) -> Progress:
    letter, now = waiting.letter, front.now()
    if not letter.sets_menu:
        # The older the letter, the more often it has failed.
        failures = int(now - letter.due).bit_length()
        return Progress(next_at=await retry_time(front, chat, failure, failures), held_up=True)
    # Menus have limits of their own, which must not hold up the chat's messages.
    pause = failure.seconds if isinstance(failure, FloodWaitError) else front.timing.longest_retry
    await front.store.mail.post(chat, waiting.subject.decode(), replace(letter, due=now + pause))
    return Progress(next_at=now)
