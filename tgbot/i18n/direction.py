"""Keeping right-to-left and left-to-right text in order.

Telegram deletes embeddings and overrides, and not every app is known to draw isolates, so the
marks LRM and RLM carry the meaning.
"""

import re
import unicodedata

LRM = "\u200e"
RLM = "\u200f"
ZWNJ = "\u200c"
FSI = "\u2068"
PDI = "\u2069"

_JOINERS = ZWNJ + "\u200d"
# Letters and symbols that draw nothing: the Hangul fillers and the blank Braille pattern.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
_MARKS_ON_A_LETTER = 2
_BLOCK = "<blockquote expandable>"
# A pattern for each mark, since one that begins with a fixed sign is found much sooner.
_TOUCHING = {mark: re.compile(f"{mark}(?=(?:<[^>]*>)*[{LRM}{RLM}])") for mark in (LRM, RLM)}


def fenced(text: str) -> str:
    """A row of cards, a sum or a command, which reads left to right in any line."""
    return f"{LRM}{text}{LRM}"


def marked(text: str, mark: str) -> str:
    """Text whose every line runs in the mark's direction.

    Of two marks that touch, Telegram keeps only the second, so they are held apart.
    """
    lines = "\n".join([line and mark + line for line in text.split("\n")])
    # A mark before a block would be a line of its own.
    lines = lines.replace(mark + _BLOCK, _BLOCK + mark)
    for first, touching in _TOUCHING.items():
        lines = touching.sub(first + ZWNJ, lines)
    return lines


def tidy_name(name: str, longest: int) -> str:
    """A name on one line, with no direction controls of its own. Empty if nothing would show."""
    kept: list[str] = []
    stacked = 0
    for character in " ".join(name.split()):
        category = unicodedata.category(character)
        stacked = stacked + 1 if category[0] == "M" else 0
        hidden = category in ("Cc", "Cf", "Cs") and character not in _JOINERS
        if not hidden and character not in _BLANKS and stacked <= _MARKS_ON_A_LETTER:
            kept.append(character)
    tidy = " ".join("".join(kept).split()).strip(_JOINERS + " ")
    if not any(unicodedata.category(character)[0] in "LNPS" for character in tidy):
        return ""
    return tidy if len(tidy) <= longest else tidy[: longest - 1].rstrip(_JOINERS + " ") + "…"
