"""A chat's letters, oldest first. In a group they use only what the boards leave over."""

import logging

from tgbot.chat.api import Content
from tgbot.chat.delivery.writer import NotYet, retry_time, take_turn
from tgbot.chat.failures import (
    CallError,
    ChatLostError,
    ChatMovedError,
    MessageGoneError,
    RefusedError,
)
from tgbot.chat.host import Host
from tgbot.screens.menus import command_menu
from tgbot.store.budgets import Urgency
from tgbot.store.jobs import Progress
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
    except (ChatLostError, MessageGoneError):
        pass
    except RefusedError as refusal:
        log.error("A reply was refused: %s", refusal)
    except CallError as failure:
        # The older the letter, the more often it has failed.
        failures = int(now - letter.due).bit_length()
        return Progress(next_at=await retry_time(host, chat, failure, failures))
    await host.store.mail.discard(chat, letters[0])
    return Progress(next_at=now if len(letters) > 1 else None)


async def _send(host: Host, place: Place, letter: Letter) -> None:
    if letter.menu_language:
        voice = host.voice(letter.menu_language, place)
        scope = {"type": "chat", "chat_id": place.chat}
        await host.api.set_commands(command_menu(voice.words, voice.in_group), scope)
        return
    await take_turn(host, place.chat, Urgency.NEWS if place.private else Urgency.ASIDE)
    content = Content(letter.text, letter.keyboard)
    if letter.replaces:
        await host.api.edit(place.chat, letter.replaces, content)
    else:
        await host.api.send(place, content, letter.reply_to)
