"""Text as the bundled fonts can draw it: Vazirmatn for Persian, Rubik for the rest."""

import html
import re
import unicodedata

from tgbot.i18n.direction import FSI, PDI, ZWNJ

_PERSIAN = f"،؛؟ء-غـ-\u0655٠-٩پچژکگھۀیۆێەڕڵ۰-۹{ZWNJ}"
_OTHER = " -~«»À-ĮİıĲ-ľŁ-ňŊ-šŤ-žЀ-џҐ-ғҚқҢңҮ-ұҶҷҺһӘәӨөӮӯא-ת–—’…·"
_DRAWABLE = re.compile(f"[{_PERSIAN}{_OTHER}]")
_FOR_VAZIRMATN = re.compile(f"[{_PERSIAN} -~…]+")
_WIDE, _NARROW = "@%mwMWÆæŒœЖжМмФфШшЩщЫыЮюЉљЊњ—…سشصض", " .,:;!|'ijlIاآل"


def drawable(text: str) -> str:
    """Fancy letters become plain ones, and what no font has, such as emoji, is left out."""
    kept = (
        character
        if _DRAWABLE.match(character)
        else "".join(_DRAWABLE.findall(unicodedata.normalize("NFKD", character)))
        for character in unicodedata.normalize("NFC", text)
    )
    return " ".join("".join(kept).split())


def width_of(text: str, size: float) -> float:
    """A generous guess, which needs no font tables."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in _WIDE:
        return 0.9
    if character in _NARROW:
        return 0.3
    return 0.72 if character.isupper() else 0.6


def shortened(text: str, size: float, room: float) -> str:
    if width_of(text, size) <= room:
        return text
    while text and width_of(text + "…", size) > room:
        text = text[:-1]
    return text.rstrip() + "…"


def font_for(text: str) -> str:
    """Rubik can draw nearly everything, but Vazirmatn's Persian is clearer."""
    return "Vazirmatn" if _FOR_VAZIRMATN.fullmatch(text) and not text.isascii() else "Rubik"


def markup(text: str) -> str:
    """The inside of a text element. resvg ignores `direction`, but obeys an isolate."""
    return f"{FSI}{html.escape(text)}{PDI}"
