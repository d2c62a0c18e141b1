"""Keeps the translations in step with the source: `python -m tools.catalogs update|compile`."""

import argparse
import re
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from tgbot.i18n.compiling import compile_catalogs
from tgbot.i18n.language import LANGUAGES, SOURCE_LANGUAGE

PROJECT = Path(__file__).parent.parent
TEMPLATE = PROJECT / "locales" / "messages.pot"
TRANSLATED = tuple(code for code in LANGUAGES if code != SOURCE_LANGUAGE)

_KEYWORDS = {"say": None, "later": None, "count": (1, 2)}
# Dates and versions would change the files on every run; the rest are Babel's stand-in names.
_NOISE = re.compile(
    r'^"(POT-Creation-Date|PO-Revision-Date|Generated-By|Last-Translator|Language-Team'
    r'|Report-Msgid-Bugs-To):.*\n|^#, fuzzy\n(?=msgid ""\nmsgstr)',
    re.MULTILINE,
)


def path_of(code: str) -> Path:
    return PROJECT / "locales" / code / "LC_MESSAGES" / "messages.po"


def _empty(code: str | None = None) -> Catalog:
    heading = "# What the bot says. See docs/translating.md."
    return Catalog(code, header_comment=heading, project="tgbot", version="1", fuzzy=False)


def extract() -> Catalog:
    """Every message in the source, with the files that use it."""
    template = _empty()
    for source in sorted((PROJECT / "tgbot").rglob("*.py")):
        found = extract_from_file(
            "python", source, _KEYWORDS, ["Translators:"], strip_comment_tags=True
        )
        for _, message, comments, _ in found:
            place = source.relative_to(PROJECT).as_posix()
            template.add(message, locations=[(place, 0)], auto_comments=comments)
    return template


def read(code: str) -> Catalog:
    with path_of(code).open("rb") as file:
        return read_po(file, abort_invalid=True)


def written(catalog: Catalog) -> str:
    file = BytesIO()
    write_po(file, catalog, width=100, include_lineno=False, ignore_obsolete=True)
    return _NOISE.sub("", file.getvalue().decode()).rstrip() + "\n"


def update() -> None:
    """A reworded message keeps its old translation, marked fuzzy."""
    template = extract()
    TEMPLATE.parent.mkdir(exist_ok=True)
    TEMPLATE.write_text(written(template), encoding="utf-8")
    for code in TRANSLATED:
        path = path_of(code)
        catalog = read(code) if path.exists() else _empty(code)
        catalog.update(template)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(written(catalog), encoding="utf-8")
        to_do = sum(
            1
            for message in catalog
            if message.id and (message.fuzzy or not any(message.string or ()))
        )
        print(f"{path.relative_to(PROJECT)}: {to_do} of {len(catalog)} messages to translate")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.catalogs", description=__doc__)
    parser.add_argument("action", choices=("update", "compile"))
    if parser.parse_args().action == "update":
        update()
    compile_catalogs(PROJECT)


if __name__ == "__main__":
    main()
