"""Sentences, numbers and names in one language.

Everything here is Telegram HTML. Catalogs are trusted; what users wrote enters through `name`.
"""

import gettext
import html
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files

from babel import Locale

from tgbot.caches import short_lived as _short_lived
from tgbot.i18n.direction import FSI, PDI, fenced, marked
from tgbot.i18n.language import LANGUAGES, SOURCE_LANGUAGE, Language

# In a name, Telegram would make "/stop" a command to tap, "@ann" a call to Ann, and "t.me/x",
# "tg://x", "#tag" or "+79001234567" a link. None of them survives an unseen sign after its mark.
_LIVE_SIGN = re.compile(r"(?<![\w/<])/(?=[A-Za-z0-9_])|[@#$.。+](?=\w)|:(?=//)")
_WORD_JOINER = "\u2060"

_marked_label = _short_lived(1024)(marked)


def later(message: str) -> str:
    """Mark a message for extraction; `Words.say` translates it when it is shown."""
    return message


class Prompt(str):
    """A line that asks someone to act, as `Words.pointed` gives it."""

    __slots__ = ()


class Words:
    def __init__(self, language: Language, catalog: gettext.NullTranslations) -> None:
        self.language = language
        self._catalog = catalog
        self._translated = cache(catalog.gettext)
        self._list_patterns = Locale(language.code).list_patterns["standard"]
        self._comma: str = self._list_patterns["middle"].format("", "")
        digits = str.maketrans("0123456789", language.digits)
        # With no thousands separator, since most numbers here are made of cards.
        self.number: Callable[[int], str] = _short_lived(4096)(
            lambda value: str(value).translate(digits)
        )

    def say(self, message: str, **values: str | int) -> str:
        translated = self._translated(message)
        return self._fill(translated, values) if values else translated

    def count(self, one: str, many: str, n: int, **values: str | int) -> str:
        return self._fill(self._catalog.ngettext(one, many, n), {"n": n, **values})

    def _fill(self, template: str, values: dict[str, str | int]) -> str:
        for key, value in values.items():
            if isinstance(value, int):
                values[key] = self.number(value)
        return template.format_map(values)

    def row(self, *pieces: str | int, between: str = " ") -> str:
        """Cards, a sum or a command, seen in the order given even in a right-to-left line."""
        text = between.join(
            [self.number(each) if isinstance(each, int) else each for each in pieces]
        )
        return fenced(text) + self.language.mark if self.language.right_to_left else text

    def name(self, tidy_name: str, user: int | None = None) -> str:
        """Someone's own text, unable to disturb its line; with a user, a mention."""
        text = html.escape(
            _LIVE_SIGN.sub(lambda sign: sign[0] + _WORD_JOINER, tidy_name), quote=False
        )
        if user is not None:
            text = f'<a href="tg://user?id={user}">{text}</a>'
        return f"{FSI}{text}{PDI}{self.language.mark}"

    def series(self, items: Iterable[str]) -> str:
        """A, B, C."""
        return self._comma.join(items)

    def divided(self, *parts: str) -> str:
        """A · B · C."""
        return self.language.divider.join(parts)

    def pointed(self, text: str) -> str:
        """The line that names whoever must act. Its sign is the same in every language."""
        return Prompt(f"👉 {text}")

    def listing(self, items: Sequence[str]) -> str:
        """A, B and C."""
        if len(items) < 2:
            return "".join(items)
        return str(self._list_patterns["2"].format(self.series(items[:-1]), items[-1]))

    def lines(self, lines: Iterable[str | None]) -> str:
        """A finished text, each line in this language's direction. None is left out."""
        text = "\n".join([line for line in lines if line is not None])
        return marked(text.strip("\n"), self.language.mark)

    def label(self, text: str) -> str:
        """A finished button label. A bare number has no direction to get wrong."""
        return text if text.isdecimal() else _marked_label(text, self.language.mark)


@cache
def words_in(code: str) -> Words:
    if code == SOURCE_LANGUAGE:
        return Words(LANGUAGES[code], gettext.NullTranslations())
    compiled = files(__package__) / "locales" / code / "LC_MESSAGES" / "messages.mo"
    with compiled.open("rb") as catalog:
        return Words(LANGUAGES[code], gettext.GNUTranslations(catalog))
