"""Sentences, numbers and names in one language.

Everything here is Telegram HTML. Catalogs are trusted; what users wrote enters through `name`.
"""

import gettext
import html
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

from babel import Locale

from tgbot.i18n.direction import FSI, PDI, fenced, marked
from tgbot.i18n.language import LANGUAGES, SOURCE_LANGUAGE, Language


def later(message: str) -> str:
    """Mark a message for extraction; `Words.say` translates it when it is shown."""
    return message


class Words:
    def __init__(self, language: Language, catalog: gettext.NullTranslations) -> None:
        self.language = language
        self._catalog = catalog
        self._digits = str.maketrans("0123456789", language.digits)
        self._list_patterns = Locale(language.code).list_patterns["standard"]

    def say(self, message: str, **values: str | int) -> str:
        return self._fill(self._catalog.gettext(message), values)

    def count(self, one: str, many: str, n: int, **values: str | int) -> str:
        return self._fill(self._catalog.ngettext(one, many, n), {"n": n, **values})

    def _fill(self, template: str, values: dict[str, str | int]) -> str:
        return template.format_map(
            {
                key: self.number(value) if isinstance(value, int) else value
                for key, value in values.items()
            }
        )

    def number(self, value: int) -> str:
        """With no thousands separator: most numbers here are made of cards."""
        return str(value).translate(self._digits)

    def row(self, *pieces: str | int, between: str = " ") -> str:
        """Cards, a sum or a command, seen in the order given even in a right-to-left line."""
        shown = (self.number(piece) if isinstance(piece, int) else piece for piece in pieces)
        return fenced(between.join(shown)) + self.language.mark

    def name(self, tidy_name: str, user: int | None = None) -> str:
        """Someone's own text, unable to disturb its line; with a user, a mention."""
        text = html.escape(tidy_name, quote=False)
        if user is not None:
            text = f'<a href="tg://user?id={user}">{text}</a>'
        return f"{FSI}{text}{PDI}{self.language.mark}"

    def listing(self, items: Sequence[str]) -> str:
        """A, B and C."""
        if len(items) < 2:
            return "".join(items)
        head = items[0]
        for item in items[1:-1]:
            head = self._list_patterns["middle"].format(head, item)
        return str(self._list_patterns["2"].format(head, items[-1]))

    def lines(self, lines: Iterable[str | None]) -> str:
        """A finished text, each line in this language's direction. None is left out."""
        text = "\n".join(line for line in lines if line is not None)
        return marked(text.strip("\n"), self.language.mark)

    def label(self, text: str) -> str:
        """A finished button label. A bare number has no direction to get wrong."""
        return text if text.isdecimal() else marked(text, self.language.mark)


@cache
def words_in(code: str) -> Words:
    if code == SOURCE_LANGUAGE:
        return Words(LANGUAGES[code], gettext.NullTranslations())
    compiled = files(__package__) / "locales" / code / "LC_MESSAGES" / "messages.mo"
    with compiled.open("rb") as catalog:
        return Words(LANGUAGES[code], gettext.GNUTranslations(catalog))
