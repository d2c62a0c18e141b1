"""The page on which a native reader checks a language."""

import re

from tgbot.screens.screen import plain
from tools.catalogs import read
from tools.proofs import page, sheets


def test_it_has_every_sentence_and_begins_with_the_greeting():
    shown = list(sheets("ru"))
    text = re.sub("[\u200c\u200e\u2068\u2069]", "", plain(page("ru", shown)))
    fixed = [each.string for each in read("ru") if each.id and not each.pluralizable]
    parts = [part for each in fixed for part in re.split(r"\{\w+\}", plain(each))]
    assert [part for part in parts if part not in text] == []
    assert shown[0][0] == "greeting"
    assert len(shown) < 0.7 * len(read("ru"))
