"""A chat's letters, oldest first. They take turns with its boards."""

import asyncio
import logging
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from tgbot.chat.api import Content
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.reports import send_report
from tgbot.chat.delivery.writer import NotYet, OnlyEdits, retry_time, take_turn
from tgbot.chat.failures import (
    CallError,
    ChatLostError,
    ChatMovedError,
    FloodWaitError,
    MessageGoneError,
    RefusedError,
)
from tgbot.screens.commands import command_menu
from tgbot.store.jobs import Advance, JobKind
from tgbot.store.line import Urgency
from tgbot.store.mail import Letter, Waiting
from tgbot.tables.ids import ChatId, TableId, UserId
from tgbot.tables.places import ChatPlace

log = logging.getLogger(__name__)

# Telegram allows far fewer messages of more than about 2,100 characters.
_LONGEST_SHARED = 2000


async def deliver_mail(courier: Courier, chat: ChatId) -> Advance:
    letters = await courier.store.mail.waiting(chat)
    if not letters:
        return Advance()
    try:
        return await _deliver_first(courier, chat, letters)
    except OnlyEdits as wait:
        now = courier.now()
        edits = [each for each in letters if each.letter.due <= now and _is_edit(each.letter)]
        with suppress(OnlyEdits):
            if edits:
                progress = await _deliver_first(courier, chat, edits[:1])
                return Advance(next_at=progress.next_at or now, held_up=True)
        return Advance(next_at=wait.at, held_up=True)


def _is_edit(letter: Letter) -> bool:
    return bool(letter.replaces or letter.sets_menu)


async def _deliver_first(courier: Courier, chat: ChatId, letters: list[Waiting]) -> Advance:
    """Raises OnlyEdits."""
    first, letter, now = letters[0], letters[0].letter, courier.now()
    if letter.due > now:
        return Advance(next_at=letter.due)
    is_late = now - letter.due > courier.timing.reply_patience
    batch = _sharing_a_message(letters, now) if is_late and chat < 0 else letters[:1]
    try:
        if now < letter.expires:
            await _send(
                courier, ChatPlace(chat, letter.topic), _joined([each.letter for each in batch])
            )
        else:
            _give_up(courier, chat, first, "it has waited too long")
    except OnlyEdits:
        raise
    except NotYet as wait:
        return Advance(next_at=wait.at, held_up=True)
    except ChatMovedError as moved:
        await courier.membership.move_chat(chat, moved.new_chat)
        # What was posted since the mailbox moved has not gone with it.
        for each in batch:
            if each.must_arrive and not each.letter.sets_menu:
                await _post_again(courier, moved.new_chat, each, each.letter)
    except ChatLostError as lost:
        if chat > 0 and letter.topic:
            # Perhaps only that topic is gone.
            await _post_again(courier, chat, first, replace(letter, topic=0))
            return Advance(next_at=now)
        if chat > 0:
            if chat in courier.owners:
                log.warning("The owner %d cannot be told anything until they press Start", chat)
            # While they last, the letters wait for the person to press Start.
            await courier.store.chats.set_reachable(UserId(chat), False)
            return Advance()
        _give_up(courier, chat, first, lost)
    except MessageGoneError:
        pass
    except RefusedError as refusal:
        log.error("A reply was refused: %s", refusal)
    except CallError as failure:
        return await _after_failure(courier, chat, first, failure)
    for sent in batch:
        await courier.store.mail.discard(chat, sent)
    return Advance(next_at=now if len(letters) > len(batch) else None)


def _give_up(courier: Courier, chat: ChatId, waiting: Waiting, why: object) -> None:
    courier.metrics.dropped("reply")
    if waiting.must_arrive and not waiting.letter.sets_menu:
        log.warning("Giving up a message: %s", why, extra={"chat": chat, "about": waiting.subject})


async def _post_again(courier: Courier, chat: ChatId, waiting: Waiting, letter: Letter) -> None:
    """It takes its own place, or must arrive, so it is not refused."""
    await courier.store.mail.post(chat, waiting.subject, letter, must_arrive=waiting.must_arrive)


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


async def _send(courier: Courier, place: ChatPlace, letter: Letter) -> None:
    if letter.sets_menu:
        language = (await courier.store.chats.read(place.chat)).preferences.language
        voice = courier.voice(language, place)
        scope = {"type": "chat", "chat_id": place.chat}
        menu = command_menu(voice.words, voice.in_group, for_owner=place.chat in courier.owners)
        await courier.api.set_commands(menu, scope)
        return
    if letter.slot:
        await courier.store.competitions.show(TableId(letter.slot))
        return
    urgency = Urgency.ASIDE if letter.bulk else Urgency.REPLY
    await take_turn(courier, place.chat, JobKind.MAIL, urgency, is_new=not letter.replaces)
    content = Content(letter.text, letter.keyboard)
    if letter.report_of:
        await send_report(courier, place, letter)
    elif letter.picture:
        await _send_picture(courier, place, letter.picture)
    elif letter.file_name:
        await courier.api.send_file(place, letter.file_name, letter.file or letter.text.encode())
    elif letter.replaces:
        await courier.api.edit(place.chat, letter.replaces, content)
    else:
        sent = await courier.api.send(place, content, letter.reply_to, rings=letter.rings)
        courier.chatter.note(place, sent.message, letter.text.count("\n") + 1)
        if letter.vanishes:
            later = asyncio.get_running_loop().call_later
            later(letter.vanishes, courier.delete, place.chat, sent.message)


async def _send_picture(courier: Courier, place: ChatPlace, svg: str) -> None:
    if png := await courier.painted(svg):
        await courier.api.send_picture(place, png)


async def _after_failure(
    courier: Courier, chat: ChatId, waiting: Waiting, failure: CallError
) -> Advance:
    letter, now = waiting.letter, courier.now()
    if not letter.sets_menu:
        # The older the letter, the more often it has failed.
        failures = int(now - letter.due).bit_length()
        return Advance(next_at=await retry_time(courier, chat, failure, failures), held_up=True)
    # Menus have limits of their own, which must not hold up the chat's messages.
    pause = failure.seconds if isinstance(failure, FloodWaitError) else courier.timing.longest_retry
    await _post_again(courier, chat, waiting, replace(letter, due=now + pause))
    return Advance(next_at=now)
