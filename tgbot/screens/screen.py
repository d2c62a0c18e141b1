"""The parts that every screen is made of."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar
from urllib.parse import quote

from msgspec import Struct

from tgbot.caches import short_lived
from tgbot.i18n.words import Words
from tgbot.reception.intents import Intent, button_data
from tgbot.tables.ids import TableId

POPUP_LENGTH = 200
_TAG = re.compile("<[^>]*>")

# The signs that mean the same in every language, and stand on no other button.
CONFIRM, UNDO, REMATCH, LEARN = "✅", "↩️", "🔁", "🎓"

# Wide enough to keep cards apart: a Persian zero is only a dot.
GAP = "\u2002"

Style = Literal["primary", "success", "danger"]
Lines = list[str | None]


class Button(Struct, frozen=True, omit_defaults=True):
    """In the shape of the Bot API's InlineKeyboardButton."""

    text: str
    callback_data: str | None = None
    url: str | None = None
    style: Style | None = None


Rows = list[list[Button]]


@dataclass(slots=True)
class Screen:
    """A finished message: Telegram HTML, and its buttons."""

    text: str
    buttons: Rows = field(default_factory=list)


@dataclass(slots=True)
class Panel:
    """A game's part of a screen, which the table adds to."""

    lines: Lines
    buttons: Rows = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Voice:
    """Who speaks to whom: a language, the bot's name, and whether this is a group."""

    words: Words
    bot: str
    in_group: bool
    # What opens a table's live page, if the bot has those.
    page_key: Callable[[TableId], str] | None = None
    # The live page has nowhere to type a command.
    takes_commands: bool = True

    def screen(self, lines: Iterable[str | None], buttons: Iterable[list[Button]] = ()) -> Screen:
        return Screen(self.words.lines(lines), [row for row in buttons if row])

    def button(self, label: str, intent: Intent, style: Style | None = None) -> Button:
        return Button(self.words.label(label), button_data(intent), style=style)

    def link(self, label: str, url: str) -> Button:
        return Button(self.words.label(label), url=url)

    def command(self, name: str, *arguments: str | int) -> str:
        """Privacy mode may hide a bare command from the bot, so in a group it is addressed."""
        return self.words.row(f"/{name}@{self.bot}" if self.in_group else f"/{name}", *arguments)

    def start_link(self, payload: str) -> str:
        return f"https://t.me/{self.bot}?start={payload}"

    def page_buttons(self, table: TableId, label: str = "") -> list[Button]:
        if self.page_key is None:
            return []
        url = f"https://t.me/{self.bot}?startapp={self.page_key(table)}"
        return [self.link("🃏 " + (label or self.words.say("Open the live table")), url)]

    def share(self, label: str, url: str, text: str) -> Button:
        """It lets the presser choose a chat, and posts the link and the text there."""
        query = f"url={quote(url, safe='')}&text={quote(text)}"
        return self.link(f"📨 {label}", f"https://t.me/share/url?{query}")

    @property
    def private_chat_url(self) -> str:
        return self.start_link("hand")

    def private_chat_button(self, url: str | None = None) -> Button:
        label = "💬 " + self.words.say("Open the private chat")
        return self.link(label, url or self.private_chat_url)


def bold(text: str) -> str:
    return f"<b>{text}</b>"


def aside(words: Words, text: str) -> str:
    """In italics, but for right-to-left scripts, which read badly when slanted."""
    return text if words.language.right_to_left else f"<i>{text}</i>"


def folded(lines: Iterable[str | None]) -> str:
    """A block of which the apps show three lines, and the rest at a tap."""
    return "<blockquote expandable>" + "\n".join(filter(None, lines)) + "</blockquote>"


def plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def popup(words: Words, text: str) -> str:
    shown = plain(words.lines([text]))
    return shown if len(shown) <= POPUP_LENGTH else shown[: POPUP_LENGTH - 1] + "…"


Item = TypeVar("Item")


def in_rows(items: Sequence[Item], width: int) -> list[list[Item]]:
    return [list(items[start : start + width]) for start in range(0, len(items), width)]


@short_lived(1024)
def duration(words: Words, seconds: float) -> str:
    whole = max(1, round(seconds))
    if whole % 3600 == 0:
        return words.count("{n} hour", "{n} hours", whole // 3600)
    if whole % 60 == 0:
        return words.count("{n} minute", "{n} minutes", whole // 60)
    return words.count("{n} second", "{n} seconds", whole)
