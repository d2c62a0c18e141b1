"""What holds for every screen, in every language."""

import re

import pytest

from tests.screens.gallery import REASONS, every_popup, every_screen
from tests.screens.tables import BOT, HOSTILE_NAMES, NAMES
from tests.screens.test_seen_order import NAME, visible
from tgbot.games import GAMES
from tgbot.games.digits.model import Arrange, BackTo, Confirm, GoOn, TakeBack
from tgbot.games.interface import Refusal
from tgbot.games.society.model import Withdraw
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.playground.telegram.text import MAX_ENTITIES, is_blank, parse_html
from tgbot.reception.intents import (
    AtTable,
    Confirmation,
    CountContest,
    InChat,
    Play,
    Prefer,
    Rematch,
    RematchHere,
    SetLanguage,
    Undo,
    UndoEnd,
    read_button,
)
from tgbot.screens.commands import command_menu
from tgbot.screens.notices import explain
from tgbot.screens.screen import CONFIRM, POPUP_LENGTH, REMATCH, UNDO, plain, popup
from tgbot.tables.play import read_move

each_language = pytest.mark.parametrize("language", LANGUAGES)


def buttons_in(language):
    """Each distinct button with its intent, which is None for a link."""
    screens = every_screen(language)
    buttons = {button for _, screen in screens for row in screen.buttons for button in row}
    return [(button, read_button(button.callback_data or "")) for button in buttons]


def test_the_gallery_has_every_kind_of_announcement_and_button():
    kinds = {kind for kind, _ in every_screen("en")}
    assert kinds >= {"StandIn", "StopAsked", "NewHost", "TakenBack", "BreakOver", "Ended", "solo"}
    offered = {type(intent) for _, intent in buttons_in("en")}
    no_longer_sent = {RematchHere, CountContest}
    assert offered >= {*AtTable.__subclasses__(), *InChat.__subclasses__()} - no_longer_sent


@each_language
@pytest.mark.parametrize("names", [NAMES, HOSTILE_NAMES], ids=["scripts", "hostile"])
def test_telegram_takes_every_screen(language, names):
    for _, screen in every_screen(language, names):
        text, entities = parse_html(screen.text)
        assert not is_blank(text)
        assert len(text) <= 4096
        assert len(entities) < MAX_ENTITIES
        assert not re.search("[{}<>]|None", NAME.sub("", text))
        assert all(1 <= len(row) <= 5 for row in screen.buttons)


@each_language
def test_every_button_can_be_read_back(language):
    for button, intent in buttons_in(language):
        assert button.url or (intent and len(button.callback_data.encode()) <= 64)


@each_language
def test_no_popup_is_cut(language):
    words = words_in(language)
    for text in every_popup(language):
        shown = popup(words, text)
        assert visible(shown) == visible(plain(text))
        assert len(shown.encode("utf-16-le")) // 2 <= POPUP_LENGTH


@pytest.mark.parametrize(
    ("language", "foreign"), [("fa", "[A-Za-z0-9а-я·]"), ("ru", "[A-Za-z۰-۹]")]
)
def test_only_names_and_commands_are_in_another_script(language, foreign):
    # What the owner must type in a terminal is a command too.
    texts = [plain(re.sub("<code>.*?</code>", "", each.text)) for _, each in every_screen(language)]
    texts += map(plain, every_popup(language))
    texts += [each.text for each, does in buttons_in(language) if not isinstance(does, SetLanguage)]
    texts += [text for _, text in command_menu(words_in(language), in_group=True)]
    own = (re.sub(rf"https://t.me/[!-~]+|/[a-z]+|@{BOT}", "", NAME.sub("", text)) for text in texts)
    assert not [text for text in own if re.search(foreign, text)]


@each_language
def test_the_three_signs_stand_on_their_own_buttons_alone(language):
    signs = {
        True: CONFIRM,
        False: UNDO,
        Confirm: CONFIRM,
        Arrange: CONFIRM,
        GoOn: CONFIRM,
        BackTo: UNDO,
        TakeBack: UNDO,
        Prefer: UNDO,
        Withdraw: UNDO,
        Rematch: REMATCH,
        Undo: UNDO,
        UndoEnd: UNDO,
    }
    for button, intent in buttons_in(language):
        meaning = intent
        if isinstance(intent, Play):
            meaning = read_move("digits", intent.move) or read_move("society", intent.move)
        shown = [sign for sign in "✅↩🔁" if sign in button.text]
        kind = meaning.yes if isinstance(meaning, Confirmation) else type(meaning)
        assert shown == list(signs.get(kind, "")[:1]), button


@each_language
def test_every_refusal_has_an_explanation_of_its_own(language):
    assert set(REASONS) == {None, *GAMES}
    explanations = [
        explain(words_in(language), Refusal(reason, (2, 3)), game)
        for game, reasons in REASONS.items()
        for reason in reasons
    ]
    assert all(explanations)
    assert len(set(explanations)) == len(explanations)


@each_language
def test_a_name_never_becomes_markup_a_command_or_a_call(language):
    names = ("<i>Ann</i>", "/stop", "@admin", "t.me/made_up", *NAMES[4:])
    for kind, screen in every_screen(language, names):
        text, entities = parse_html(screen.text)
        assert "@admin" not in text
        assert kind == "help_" or "/stop" not in text
        assert [each["type"] for each in entities].count("url") == text.count("https://t.me/")
        if kind == "lobby" and "Ann" in text:
            assert "<i>Ann</i>" in text
            # A rematch calls those who played, and may hold the last result.
            is_rematch = "🔁" in text
            assert is_rematch or {entity["type"] for entity in entities} <= {"bold", "url"}


@each_language
def test_the_largest_board_has_few_enough_lines_for_a_phone(language):
    for kind, screen in every_screen(language, HOSTILE_NAMES):
        if kind == "board":
            # A row of buttons is as high as two lines.
            folded = re.sub("(?s)<blockquote.*</blockquote>", "\n\n", screen.text)
            assert folded.count("\n") + 1 + 2 * len(screen.buttons) <= 29, screen.text


@each_language
def test_labels_are_short_enough_for_their_share_of_a_row(language):
    letters_in = {1: 32, 2: 16, 3: 10, 4: 6, 5: 4}
    rows = [row for _, screen in every_screen(language) for row in screen.buttons]
    labels = {(visible(each.text).replace("\ufe0f", ""), len(row)) for row in rows for each in row}
    assert not [label for label, sharing in labels if len(label) > letters_in[sharing]]
