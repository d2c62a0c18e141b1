"""A chat's letters, oldest first. They take turns with its boards."""

import logging
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, OnlyEdits, retry_time, take_turn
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
    try:
        return await _deliver_first(front, chat, letters)
    except OnlyEdits as wait:
        now = front.now()
        edits = [each for each in letters if each.letter.due <= now and await _is_edit(front, each)]
        with suppress(OnlyEdits):
            if edits:
                progress = await _deliver_first(front, chat, edits[:1])
                return Progress(next_at=progress.next_at or now, held_up=True)
        return Progress(next_at=wait.at, held_up=True)


async def _is_edit(front: ChatFront, waiting: Waiting) -> bool:
    letter = waiting.letter
    is_in_slot = letter.slot and await front.store.mail.in_slot(letter.slot)
    return bool(letter.replaces or letter.sets_menu or is_in_slot)


async def _deliver_first(front: ChatFront, chat: ChatId, letters: list[Waiting]) -> Progress:
    """Raises OnlyEdits."""
    first, letter, now = letters[0], letters[0].letter, front.now()
    if letter.due > now:
        return Progress(next_at=letter.due)
    is_late = now - letter.due > front.timing.reply_patience
    batch = _sharing_a_message(letters, now) if is_late and chat < 0 else letters[:1]
    try:
        if now < letter.expires:
            await _send(front, Place(chat, letter.topic), _joined([each.letter for each in batch]))
        else:
            _give_up(front, chat, first, "it has waited too long")
    except OnlyEdits:
        raise
    except NotYet as wait:
        return Progress(next_at=wait.at, held_up=True)
    except ChatMovedError as moved:
        await front.move_chat(chat, moved.new_chat)
        # What was posted since the mailbox moved has not gone with it.
        for each in batch:
            if each.must_arrive and not each.letter.sets_menu:
                await _post_again(front, moved.new_chat, each, each.letter)
    except ChatLostError as lost:
        if chat > 0 and letter.topic:
            # Perhaps only that topic is gone.
            await _post_again(front, chat, first, replace(letter, topic=0))
            return Progress(next_at=now)
        if chat > 0:
            if chat in front.owners:
                log.warning("The owner %d cannot be told anything until they press Start", chat)
            # While they last, the letters wait for the person to press Start.
            await front.store.chats.set_reachable(UserId(chat), False)
            return Progress()
        _give_up(front, chat, first, lost)
    except MessageGoneError:
        pass
    except RefusedError as refusal:
        log.error("A reply was refused: %s", refusal)
    except CallError as failure:
        return await _after_failure(front, chat, first, failure)
    for sent in batch:
        await front.store.mail.discard(chat, sent)
    return Progress(next_at=now if len(letters) > len(batch) else None)


def _give_up(front: ChatFront, chat: ChatId, waiting: Waiting, why: object) -> None:
    front.metrics.dropped("reply")
    if waiting.must_arrive and not waiting.letter.sets_menu:
        log.warning("Giving up a message: %s", why, extra={"chat": chat, "about": waiting.subject})


async def _post_again(front: ChatFront, chat: ChatId, waiting: Waiting, letter: Letter) -> None:
    """It takes its own place, or must arrive, so it is not refused."""
    await front.store.mail.post(chat, waiting.subject, letter, must_arrive=waiting.must_arrive)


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
        menu = command_menu(voice.words, voice.in_group, for_owner=place.chat in front.owners)
        await front.api.set_commands(menu, scope)
        return
    edited = letter.replaces or (await front.store.mail.in_slot(letter.slot) if letter.slot else 0)
    urgency = Urgency.ASIDE if letter.bulk else Urgency.REPLY
    await take_turn(front, place.chat, Kind.MAIL, urgency, is_new=not edited)
    content = Content(letter.text, letter.keyboard)
    if letter.picture:
        await _send_picture(front, place, letter.picture)
    elif letter.file_name:
        await front.api.send_file(place, letter.file_name, letter.text.encode(errors="replace"))
    elif letter.replaces:
        await front.api.edit(place.chat, letter.replaces, content)
    elif not edited or not await _could_edit(front, place, edited, content):
        if edited:
            await front.store.mail.fill_slot(letter.slot, 0)
        sent = await front.api.send(place, content, letter.reply_to, rings=letter.rings)
        front.notice_message(place, sent.message, letter.text.count("\n") + 1)
        if letter.slot:
            await front.store.mail.fill_slot(letter.slot, sent.message)


async def _could_edit(front: ChatFront, place: Place, message: int, content: Content) -> bool:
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
    await _post_again(front, chat, waiting, replace(letter, due=now + pause))
    return Progress(next_at=now)
