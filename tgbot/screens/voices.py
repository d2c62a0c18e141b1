"""The bot's voice in any language and place."""

from collections.abc import Callable
from dataclasses import dataclass

from tgbot.caches import short_lived
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens.screen import Voice
from tgbot.tables.ids import TableId
from tgbot.tables.places import ChatPlace

_voice = short_lived(64)(Voice)


@dataclass
class Voices:
    username: str
    default_language: str
    page_key: Callable[[TableId], str] | None = None

    def __call__(self, language: str | None, place: ChatPlace) -> Voice:
        code = language if language in LANGUAGES else self.default_language
        return _voice(words_in(code), self.username, not place.private, self.page_key)

    def on_a_page(self, language: str) -> Voice:
        code = language if language in LANGUAGES else self.default_language
        return Voice(words_in(code), self.username, in_group=False, takes_commands=False)
