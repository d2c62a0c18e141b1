"""The order in which a line is seen: the bidi algorithm, run on what Telegram lets through."""

import re

import pytest
from bidi import get_base_level, get_display

from tests.screens.gallery import every_popup, every_screen
from tests.screens.tables import HOSTILE_NAMES, NAMES
from tgbot.i18n.direction import FSI, LRM, PDI, RLM
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.playground.telegram.text import clean_text, parse_html
from tgbot.screens.screen import popup

NAME = re.compile(f"{FSI}(.*?){PDI}")
# Cards, sums and commands, found by their look and not by the marks that should fence them.
ROW = re.compile(r"/[a-z_@]+(?: \d+)?|(?:\d+|_)(?:(?: [−+=] |[+=–-]|\s+)(?:\d+|[_▢]))+")
INVISIBLE = re.compile(f"[{LRM}{RLM}{FSI}{PDI}\u200c\u2060]")
# One letter for each name in a line, of the line's own direction.
STAND_INS = {
    False: [chr(0x10A0 + at) for at in range(32)] + [chr(0x10D0 + at) for at in range(32)],
    True: [chr(0x0712 + at) for at in range(28)] + [chr(0x0750 + at) for at in range(36)],
}


def visible(text):
    return INVISIBLE.sub("", text)


def seen(line, isolates=True):
    """From left to right."""
    return visible(get_display(line if isolates else re.sub(f"[{FSI}{PDI}]", "", line)))


def faults_in(line, right_to_left, isolates):
    if get_base_level(line) != right_to_left:
        yield "the line runs the wrong way"
    letters = iter(STAND_INS[right_to_left])
    tame = NAME.sub(lambda _: next(letters), line)
    for row in ROW.findall(visible(tame)):
        if row not in seen(tame):
            yield f"{row} is turned round"
    # Every name must take up just the place that a word of the line's own script would.
    layout = re.escape(seen(tame))
    for letter, name in zip(STAND_INS[right_to_left], NAME.findall(line), strict=False):
        characters = re.escape(visible(name))
        layout = layout.replace(letter, f"[{characters}]{{{len(visible(name))}}}")
    if not re.fullmatch(layout, seen(line, isolates)):
        yield "a name disturbs the line"


def assert_in_order(texts, language, isolates=True):
    lines = {line for text in texts for line in text.split("\n") if line}
    right_to_left = LANGUAGES[language].right_to_left
    assert lines
    assert not [
        (line, fault) for line in lines for fault in faults_in(line, right_to_left, isolates)
    ]


@pytest.mark.parametrize("isolates", [True, False], ids=["isolates", "marks alone"])
@pytest.mark.parametrize("names", [NAMES, HOSTILE_NAMES], ids=["scripts", "hostile"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_is_seen_in_order(language, names, isolates):
    texts = [parse_html(screen.text)[0] for _, screen in every_screen(language, names)]
    assert_in_order(texts, language, isolates)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_popup_is_seen_in_order(language):
    words = words_in(language)
    assert_in_order([clean_text(popup(words, text)) for text in every_popup(language)], language)


@pytest.mark.parametrize("base", ["L", "R"])
def test_numbers_on_a_button_keep_their_order_whichever_way_the_app_lays_it_out(base):
    rows = [button for _, screen in every_screen("fa") for row in screen.buttons for button in row]
    labels = {clean_text(button.text) for button in rows}
    sums = [(row, label) for label in labels for row in ROW.findall(visible(label))]
    assert sums
    for row, label in sums:
        assert row in visible(get_display(label, base_dir=base))


def test_a_persian_move_is_seen_with_the_name_on_the_right():
    words = words_in("fa")
    line = words.lines([f"{words.name('Ann')}: {words.row(5278, '−', 4239, '=', 1039)}"])
    assert seen(clean_text(line)) == "۵۲۷۸ − ۴۲۳۹ = ۱۰۳۹ :Ann"


@pytest.mark.parametrize(
    ("line", "right_to_left", "fault"),
    [
        (f"{RLM}وسط: ۴ ۲ ۳ ۹", True, "۴ ۲ ۳ ۹ is turned round"),
        (f"{RLM}بفرستید /play", True, "/play is turned round"),
        ("Ann: پاس", True, "the line runs the wrong way"),
        (f"{RLM}{FSI}Ann{PDI} · {FSI}Bob{PDI}", True, "a name disturbs the line"),
        (f"{LRM}{FSI}سارا{PDI}: 4 2 3 9", False, "a name disturbs the line"),
    ],
)
def test_the_check_sees_a_missing_mark(line, right_to_left, fault):
    assert fault in faults_in(line, right_to_left, isolates=False)
