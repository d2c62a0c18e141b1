"""A chat's letters, oldest first. They give way to boards, but not for long."""

import logging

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


async def deliver_mail(front: ChatFront, chat: ChatId) -> Progress:
    letters = await front.store.mail.waiting(chat)
    if not letters:
        return Progress()
    letter, now = letters[0].letter, front.now()
    if letter.due > now:
        return Progress(next_at=letter.due)
    try:
        if now < letter.expires:
            await _send(front, Place(chat, letter.topic), letter)
    except NotYet as wait:
        return Progress(next_at=wait.at)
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
    await front.store.mail.discard(chat, letters[0])
    return Progress(next_at=now if len(letters) > 1 else None)


async def _send(front: ChatFront, place: Place, letter: Letter) -> None:
    if letter.sets_menu:
        language = (await front.store.chats.read(place.chat)).preferences.language
        voice = front.voice(language, place)
        scope = {"type": "chat", "chat_id": place.chat}
        await front.api.set_commands(command_menu(voice.words, voice.in_group), scope)
        return
    await take_turn(front, place.chat, Kind.MAIL, Urgency.ASIDE)
    content = Content(letter.text, letter.keyboard)
    if letter.replaces:
        await front.api.edit(place.chat, letter.replaces, content)
    else:
        await front.api.send(place, content, letter.reply_to)


async def _after_failure(
    front: ChatFront, chat: ChatId, waiting: Waiting, failure: CallError
) -> Progress:
    letter, now = waiting.letter, front.now()
    if not letter.sets_menu:
        # The older the letter, the more often it has failed.
        failures = int(now - letter.due).bit_length()
        return Progress(next_at=await retry_time(front, chat, failure, failures))
    # Menus have limits of their own, which must not hold up the chat's messages.
    pause = failure.seconds if isinstance(failure, FloodWaitError) else front.timing.longest_retry
    await front.store.mail.post(chat, waiting.subject.decode(), replace(letter, due=now + pause))
    return Progress(next_at=now)
