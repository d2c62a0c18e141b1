"""Reading numbers and words as people really type them."""

import re
import unicodedata
from enum import StrEnum
from functools import cache
from itertools import chain

from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import later, words_in

LONGEST_TYPED = 64

_LETTERS = str.maketrans("يكىё−–—", "یکیе---")
_SEPARATOR = r"(?: ?[,٬،-] ?| )"
_THOUSANDS = re.compile(rf"[1-9][0-9]{{0,2}}(?:{_SEPARATOR}[0-9]{{3}})+")
# Translators: what people may type to pass, with commas between. Add any usual spelling.
_PASSING = later("pass, i pass")


class Unreadable(StrEnum):
    """Why typed text is no number."""

    MISSING = "missing"
    TOO_LONG = "too_long"
    NEGATIVE = "negative"
    NOT_WHOLE = "not_whole"
    NOT_A_NUMBER = "not_a_number"


def fold(text: str) -> str:
    """Lower case, Latin digits and single spaces, with no invisible marks or closing stop."""
    characters = (
        str(unicodedata.decimal(character, character))
        for character in text.casefold().translate(_LETTERS)
        if unicodedata.category(character) != "Cf"
    )
    return " ".join("".join(characters).split()).rstrip(".!۔ ")


def read_number(text: str) -> int | Unreadable:
    if len(text) > LONGEST_TYPED:
        return Unreadable.TOO_LONG
    folded = fold(text)
    if not folded:
        return Unreadable.MISSING
    if re.fullmatch("[0-9]+", folded) or _THOUSANDS.fullmatch(folded):
        digits = re.sub("[^0-9]", "", folded)
        return int(digits) if len(digits) <= 9 else Unreadable.TOO_LONG
    if re.fullmatch("- ?[0-9]+", folded):
        return Unreadable.NEGATIVE
    if re.fullmatch("[0-9]*[.,٫/][0-9]+", folded):
        return Unreadable.NOT_WHOLE
    return Unreadable.NOT_A_NUMBER


def read_cards(text: str, count: int = 4) -> int | Unreadable:
    """A number, which may also be typed as so many playing cards, where a 10 is the digit 1."""
    if len(text) <= LONGEST_TYPED:
        for card, gap in (("(10|[0-9])", _SEPARATOR), ("(10|[1-9])", "")):
            if cards := re.fullmatch(gap.join([card] * count), fold(text)):
                return int("".join(card[0] for card in cards.groups()))
    return read_number(text)


def means(text: str, phrases: str) -> bool:
    """Whether this is one of the phrases that a message of the catalogs lists, in any language."""
    return len(text) <= LONGEST_TYPED and fold(text) in _spellings(phrases, tuple(LANGUAGES))


@cache
def _spellings(phrases: str, languages: tuple[str, ...]) -> frozenset[str]:
    listed = (re.split("[,،]", words_in(code).say(phrases)) for code in languages)
    return frozenset(map(fold, chain(*listed)))


def is_pass(text: str) -> bool:
    return means(text, _PASSING)


def looks_numeric(text: str) -> bool:
    """Whether this is an attempt at a number, rather than talk."""
    start = text[:LONGEST_TYPED]
    return any(map(str.isnumeric, start)) and not any(map(str.isalpha, start))


def read_language(text: str) -> str | None:
    folded = fold(text[:LONGEST_TYPED])
    for code, language in LANGUAGES.items():
        if folded in (code, fold(language.own_name), *language.aliases):
            return code
    return None
