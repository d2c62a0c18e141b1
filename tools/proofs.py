"""Writes the bot's screens in one language to one page, for a native reader to check.

The gallery repeats itself, so a screen is kept only if it has a sentence that none before it had.
"""

import argparse
import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages.catalog import Message

from tests.screens.gallery import every_popup, every_screen
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens.screen import Button, Screen, plain
from tools.catalogs import TRANSLATED, extract, read

_NAMES = {
    "fa": ("سارا", "علی", "مینا", "رضا", "نیلوفر", "امیر", None, None),
    "ru": ("Оля", "Борис", "Анна", "Игорь", "Вера", "Олег", None, None),
}
_ENGLISH_NAMES = ("Ann", "Bob", "Cy", "Di", "Eve", "Fay", None, None)
# What a newcomer meets first stands first.
_FIRST = ("greeting", "games", "lobby", "options", "board", "hand", "Ended", "guided")
_UNSEEN = re.compile("[\u200c\u200e\u200f\u2068\u2069]")
_STYLE = """
body { font: 16px/1.4 system-ui, sans-serif; margin: 16px; background: #bcd6bf }
main { columns: 340px }
article { break-inside: avoid; margin: 0 0 20px; max-width: 340px }
small { color: #444 }
.text { background: #fff; border-radius: 12px; padding: 8px 12px }
.text, blockquote { white-space: pre-wrap; unicode-bidi: plaintext; overflow-wrap: anywhere }
blockquote { margin: 0; padding: 0 8px; background: #e4effc }
.row { display: flex; gap: 3px; margin-top: 3px }
.row span { flex: 1; padding: 7px 2px; border-radius: 8px; text-align: center;
  background: #587565; color: #fff; font-size: 14px }
"""


def _forms(message: Message) -> tuple[str, ...]:
    said = message.string if any(message.string or ()) else message.id
    return (said,) if isinstance(said, str) else tuple(said)


def _pattern(message: Message) -> re.Pattern[str]:
    forms = (re.split(r"\{\w+\}", _UNSEEN.sub("", plain(form))) for form in _forms(message))
    either = "|".join(".+".join(map(re.escape, parts)) for parts in forms)
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)")


def sheets(language: str) -> Iterator[tuple[str, Screen]]:
    """Screens, then pop-ups, and last any sentence that was in neither, under its English."""
    catalog = read(language) if language in TRANSLATED else extract()
    unseen = {message.id: _pattern(message) for message in catalog if message.id}
    names = _NAMES.get(language, _ENGLISH_NAMES)
    screens = sorted(every_screen(language, names), key=lambda each: _rank(each[0]))
    popups = [
        ("pop-up", Screen(words_in(language).lines([text]))) for text in every_popup(language)
    ]
    for kind, screen in (*screens, *popups):
        labels = (button.text for row in screen.buttons for button in row)
        text = _UNSEEN.sub("", "\n".join((plain(screen.text), *labels)))
        if fresh := [id_ for id_, pattern in unseen.items() if pattern.search(text)]:
            yield kind, screen
        for id_ in fresh:
            del unseen[id_]
    for id_ in unseen:
        yield str(id_), Screen("\n".join(_forms(catalog[id_])))


def _rank(kind: str) -> int:
    return next((at for at, first in enumerate(_FIRST) if kind.startswith(first)), len(_FIRST))


def page(language: str, shown: Iterable[tuple[str, Screen]]) -> str:
    """A screen's text is HTML already."""
    articles = (
        f"<article><small>{number}. {html.escape(kind)}</small>"
        f'<div class="text">{screen.text}</div>{"".join(map(_row, screen.buttons))}</article>'
        for number, (kind, screen) in enumerate(shown, 1)
    )
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{LANGUAGES[language].own_name}</title><style>{_STYLE}</style>"
        f"<main>{''.join(articles)}</main></html>\n"
    )


def _row(buttons: list[Button]) -> str:
    keys = "".join(f"<span>{html.escape(button.text)}</span>" for button in buttons)
    return f'<div class="row">{keys}</div>'


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.proofs", description=__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help="default: all translated")
    parser.add_argument("--into", type=Path, default=Path("build"), help="default: %(default)s")
    arguments = parser.parse_args()
    if unknown := set(arguments.languages) - set(LANGUAGES):
        parser.error(f"no such language: {', '.join(unknown)}. There are {', '.join(LANGUAGES)}")
    arguments.into.mkdir(parents=True, exist_ok=True)
    for language in arguments.languages or TRANSLATED:
        shown, path = list(sheets(language)), arguments.into / f"screens-{language}.html"
        path.write_text(page(language, shown), encoding="utf-8")
        words = sum(len(re.findall(r"[^\W\d]{2,}", plain(screen.text))) for _, screen in shown)
        print(f"{path}: {len(shown)} screens and pop-ups, {words} words")


if __name__ == "__main__":
    main()
