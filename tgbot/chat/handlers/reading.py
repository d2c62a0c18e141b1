"""What a message asks of this bot, if anything."""

import re
from dataclasses import dataclass

from telegram import Message

from tgbot.chat.handlers.senders import sender_of
from tgbot.i18n.loose_reading import find_language, tidied
from tgbot.i18n.reading import fold, looks_numeric
from tgbot.reception import intents
from tgbot.reception.addressing import Replied
from tgbot.reception.callers import Sender
from tgbot.screens.commands import games_with_command
from tgbot.tables.ids import NOBODY, UserId

_COMMAND = re.compile(r"(?<![\w/])/([A-Za-z][A-Za-z0-9_]{0,63})(?:@([A-Za-z0-9_]+))?")
_MENTION = re.compile(r"@([A-Za-z0-9_]+)")
_SYNONYMS = {"language": "lang"}


@dataclass(frozen=True, slots=True)
class Said:
    # None for text with no command.
    command: str | None
    text: str
    # When it was first sent, by Telegram's clock.
    date: int
    replied: Replied | None
    # The username that it is addressed to, if any.
    addressee: str | None = None
    # The command stands among other words, so it may be only spoken of.
    in_passing: bool = False
    # When it reached the bot, by `time.monotonic`.
    arrived: float = 0


def read(message: Message, bot_id: int, arrived: float) -> Said:
    text, date = message.text or message.caption or "", int(message.date.timestamp())
    replied = _replied(message, bot_id)
    found = _COMMAND.search(text)
    if found is None:
        return Said(None, text, date, replied, arrived=arrived)
    before, after, addressee = fold(text[: found.start()]), text[found.end() :].strip(), found[2]
    if mention := _MENTION.fullmatch(before):
        before, addressee = "", addressee or mention[1]
    name, glued = _parted(found[1].lower())
    if before and not after and games_with_command(name) and looks_numeric(tidied(before)):
        # On a right-to-left keyboard, this is the order that looks right.
        before, after = "", before
    return Said(name, f"{glued} {after}".strip(), date, replied, addressee, bool(before), arrived)


def _parted(word: str) -> tuple[str, str]:
    """A command, and the argument that was typed with no space before it."""
    move = re.fullmatch(r"([a-z]+)_?([0-9]+)", word)
    if move and games_with_command(move[1]) and not games_with_command(word):
        return move[1], move[2]
    if word.startswith("lang") and find_language(word[4:]):
        return "lang", word[4:]
    return _SYNONYMS.get(word, word), ""


def _replied(message: Message, bot_id: int) -> Replied | None:
    replied = message.reply_to_message
    # Every message in a topic, or under a channel's post, looks like a reply to what opened it.
    if replied is None or replied.forum_topic_created or replied.is_automatic_forward:
        return None
    author = replied.from_user
    is_inline = replied.via_bot is not None and replied.via_bot.id == bot_id
    if not is_inline and (author is None or author.id != bot_id):
        by_person = author and not author.is_bot and sender_of(replied) is Sender.PERSON
        person = UserId(author.id) if author and by_person else NOBODY
        return Replied(replied.id, False, person)
    rows = replied.reply_markup.inline_keyboard if replied.reply_markup else ()
    meanings = [intents.read_button(str(button.callback_data)) for row in rows for button in row]
    tables = {each.table for each in meanings if isinstance(each, intents.AtTable)}
    table = tables.pop() if len(tables) == 1 else None
    page = next((each.page for each in meanings if isinstance(each, intents.Play)), None)
    offers_rematch = any(
        isinstance(each, intents.Rematch | intents.RematchHere) for each in meanings
    )
    page = page if table else None
    return Replied(replied.id, not is_inline, NOBODY, table, page, offers_rematch, is_inline)
