"""Putting names in the order of their own alphabet, which is not Unicode's."""

import unicodedata

from tgbot.i18n.reading import fold

# Unicode puts پ, چ, ژ, ک, گ and ی after all the letters that Persian shares with Arabic.
_PERSIAN = "آابپتثجچحخدذرزژسشصضطظعغفقکگلمنوهی"
_IN_ORDER = str.maketrans(_PERSIAN, "".join(sorted(_PERSIAN)))


def alphabetically(name: str) -> str:
    """A key to sort by. As in a register, case and accents do not count, and ё stands with е."""
    letters = fold(name).translate(_IN_ORDER)
    return "".join(map(_without_accent, letters))


def _without_accent(letter: str) -> str:
    """Only in Latin: й and آ are letters of their own."""
    plain = unicodedata.normalize("NFD", letter)[0]
    return plain if plain.isascii() else letter
