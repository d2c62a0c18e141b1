"""Telling when two names would be taken for one, by Unicode's confusables data (UTS #39)."""

import json
import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from tgbot.i18n.direction import LRM

# They draw nothing, or only stretch a letter.
_UNSEEN = frozenset("\u0640\ufe0e\ufe0f")


@cache
def _prototypes() -> dict[int, str]:
    """The package lists each pair both ways, so a prototype is the one with more entries."""
    spec = find_spec("confusable_homoglyphs")
    assert spec is not None
    assert spec.origin is not None
    # Read as a file: importing its table would keep several megabytes alive.
    listed = json.loads(Path(spec.origin).with_name("confusables.json").read_bytes())
    alike = {
        sign.strip(LRM): [each["c"].strip(LRM) for each in others]
        for sign, others in listed.items()
    }

    def rank(sign: str) -> tuple[int, int, str]:
        return -len(alike.get(sign, ())), -len(sign), sign

    return {
        ord(sign): min(sign, *others, key=rank) for sign, others in alike.items() if len(sign) == 1
    }


def _skeleton(text: str) -> str:
    seen = (c for c in text if c not in _UNSEEN and unicodedata.category(c) != "Cf")
    mapped = unicodedata.normalize("NFKD", "".join(seen)).translate(_prototypes())
    return "".join(unicodedata.normalize("NFD", mapped).split())


def looks_of(name: str) -> frozenset[str]:
    """Two names look alike, or differ only in case, if they share one of these."""
    return frozenset((_skeleton(name).casefold(), _skeleton(name.casefold())))
