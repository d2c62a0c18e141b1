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
from tgbot.chat.host import Host
from tgbot.screens.menus import command_menu
from tgbot.store.budgets import Urgency
from tgbot.store.jobs import Kind, Progress
from tgbot.store.mail import Waiting
from tgbot.store.records import Letter, Place

log = logging.getLogger(__name__)


async def deliver_mail(host: Host, chat: int) -> Progress:
    letters = await host.store.mail.waiting(chat)
    if not letters:
        return Progress()
    letter, now = letters[0].letter, host.now()
    if letter.due > now:
        return Progress(next_at=letter.due)
    try:
        if now < letter.expires:
            await _send(host, Place(chat, letter.topic), letter)
    except NotYet as wait:
        return Progress(next_at=wait.at)
    except ChatMovedError as moved:
        await host.move_chat(chat, moved.new_chat)
    except ChatLostError:
        if chat > 0:
            # While they last, the letters wait for the person to press Start.
            await host.store.chats.set_reachable(chat, False)
            return Progress()
    except MessageGoneError:
        pass
    except RefusedError as refusal:
        log.error("A reply was refused: %s", refusal)
    except CallError as failure:
        return await _after_failure(host, chat, letters[0], failure)
    await host.store.mail.discard(chat, letters[0])
    return Progress(next_at=now if len(letters) > 1 else None)


async def _send(host: Host, place: Place, letter: Letter) -> None:
    if letter.sets_menu:
        language = (await host.store.chats.read(place.chat)).preferences.language
        voice = host.voice(language, place)
        scope = {"type": "chat", "chat_id": place.chat}
        await host.api.set_commands(command_menu(voice.words, voice.in_group), scope)
        return
    await take_turn(host, place.chat, Kind.MAIL, Urgency.ASIDE)
    content = Content(letter.text, letter.keyboard)
    if letter.replaces:
        await host.api.edit(place.chat, letter.replaces, content)
    else:
        await host.api.send(place, content, letter.reply_to)


async def _after_failure(host: Host, chat: int, waiting: Waiting, failure: CallError) -> Progress:
    letter, now = waiting.letter, host.now()
    if not letter.sets_menu:
        # The older the letter, the more often it has failed.
        failures = int(now - letter.due).bit_length()
        return Progress(next_at=await retry_time(host, chat, failure, failures))
    # Menus have limits of their own, which must not hold up the chat's messages.
    pause = failure.seconds if isinstance(failure, FloodWaitError) else host.timing.longest_retry
    await host.store.mail.post(chat, waiting.subject.decode(), replace(letter, due=now + pause))
    return Progress(next_at=now)
