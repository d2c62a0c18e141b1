"""Reading what has one meaning although it is not in the clean form: `12 please`, `по-русски`."""

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale

from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.reading import (
    LONGEST_TYPED,
    Unreadable,
    fold,
    is_pass,
    looks_numeric,
    means,
    read_number,
)
from tgbot.i18n.words import later, words_in

# Translators: words that people put around a number without changing what they mean.
_FILLERS = later("i, i'll, bid, my, is, number, answer, it's, please, ok, for, and")
# Translators: the same, for words that do so only after the number.
_UNITS = later("coins, dollars")
# Translators: exactly these numbers, in this order. Give other spellings after a slash,
# and none that is also an everyday word.
_NUMBER_WORDS = later(
    "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, "
    "fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty, thirty, forty, fifty, "
    "sixty, seventy, eighty, ninety"
)
_VALUES = (*range(1, 20), *range(20, 100, 10))
_WORD = r"(?:[^\W\d_]|[\u064b-\u0652])+(?:'[^\W\d_]+)?"
# Signs of money, and the frames that turn digits into emoji.
_ORNAMENTS = re.compile("[$€₽💰💵🪙\ufe0f\u20e3]|^[:=_ ]+|[)(]+$")
_SHORT_REMARK = 3
# The flags of the countries that people pick for a language.
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")


def tidied(text: str) -> str:
    """The bare number, if that is all that the text comes to. Else the text as it is."""
    if len(text) > LONGEST_TYPED:
        return text
    folded = _ORNAMENTS.sub("", fold(text))
    folded = re.sub(f"{_WORD}$", lambda word: "" if means(word[0], _UNITS) else word[0], folded)
    rest = re.sub(_WORD, lambda word: "" if means(word[0], _FILLERS) else word[0], folded)
    rest = rest.strip(" ,،:")
    if spoken := _spoken_number(rest):
        return str(spoken)
    return rest if looks_numeric(rest) else text


def read_amount(text: str) -> int | Unreadable:
    return read_number(tidied(text))


def _spoken_number(text: str) -> int | None:
    values = _number_words(tuple(LANGUAGES))
    match [values.get(word) for word in re.split("[ -]+", text)]:
        case [int(number)]:
            return number
        case [int(tens), int(ones)] if tens >= 20 and ones < 10:
            return tens + ones
    return None


@cache
def _spellings(message: str, languages: tuple[str, ...]) -> dict[str, int]:
    """Of a list in the catalogs: each spelling in any language, and its place in the list."""
    return {
        fold(spelling): place
        for code in languages
        for place, entry in enumerate(re.split("[,،]", words_in(code).say(message)))
        for spelling in entry.split("/")
    }


@cache
def _number_words(languages: tuple[str, ...]) -> dict[str, int]:
    places = _spellings(_NUMBER_WORDS, languages)
    return {word: _VALUES[place] for word, place in places.items() if place < len(_VALUES)}


def hints_at_number(text: str) -> bool:
    """Whether this is a try at a number, readable or not. A longer remark with one is talk."""
    words = text.split(maxsplit=_SHORT_REMARK)
    in_few_words = len(words) <= _SHORT_REMARK and any(map(looks_numeric, words))
    return in_few_words or looks_numeric(tidied(text))


def hints_at_pass(text: str) -> bool:
    words = re.findall(_WORD, fold(text[:LONGEST_TYPED]))
    return is_pass(text) or (len(words) <= _SHORT_REMARK and any(map(is_pass, words)))


def is_plain_pass(text: str) -> bool:
    """A pass, with nothing around it that could turn its sense."""
    words = [word for word in re.findall(_WORD, fold(text)) if not means(word, _FILLERS)]
    plain = len(text) <= LONGEST_TYPED and not re.search(r"[?؟\d]", text)
    return is_pass(text) or (plain and is_pass(" ".join(words)))


def find_language(text: str) -> str | None:
    """The one language that the text names, by code, flag or name, in any of our languages."""
    folded = fold(text[:LONGEST_TYPED])
    regions = {"".join(chr(ord(sign) - 0x1F185) for sign in flag) for flag in _FLAG.findall(folded)}
    words = set(re.findall(_WORD, folded))
    named = [code for code in LANGUAGES if _names_language(code, words, regions)]
    return named[0] if len(named) == 1 else None


def _names_language(code: str, words: set[str], regions: set[str]) -> bool:
    if code in words or regions & set(LANGUAGES[code].countries):
        return True
    # Russian declines a language's name, so a long one counts by its stem.
    stems = {name[:-2] if len(name) > 6 else name for name in _names_of(code)}
    return any(w == stem or (len(stem) > 4 and w.startswith(stem)) for w in words for stem in stems)


def _names_of(code: str) -> Iterator[str]:
    language = LANGUAGES[code]
    given = (Locale(speaker).languages.get(code, "") for speaker in LANGUAGES)
    return map(fold, filter(None, (language.own_name, *language.aliases, *given)))
