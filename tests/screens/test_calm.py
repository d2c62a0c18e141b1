"""How much a screen may hold, in every language."""

import pytest

from tests.screens.gallery import every_screen
from tests.screens.tables import HOSTILE_NAMES, NAMES, course, lobby_of, moved, scene_of
from tests.screens.test_boards import auction
from tests.screens.test_seen_order import visible
from tgbot.games import GAMES
from tgbot.games.digits.model import KeyLeft
from tgbot.games.society.model import Bid, Limit
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.reception.intents import Begin, Play, read_button
from tgbot.screens import table as screens
from tgbot.screens.commands import command_menu, move_commands
from tgbot.screens.menus import COMMANDS
from tgbot.screens.screen import plain
from tgbot.screens.titles import game_title
from tgbot.tables.play import read_move

each_language = pytest.mark.parametrize("language", LANGUAGES)
IN_PLAY = ("board", "solo", "hand", "by link", "inline", "guided", "lesson")
# Rows and buttons.
MOST = dict.fromkeys(IN_PLAY, (4, 13)) | {"lobby": (4, 8), "greeting": (4, 9), "help_": (4, 9)}


def intents_on(screen):
    return [read_button(button.callback_data or "") for row in screen.buttons for button in row]


def moves_on(screen, game):
    return [read_move(game, each.move) for each in intents_on(screen) if isinstance(each, Play)]


@each_language
@pytest.mark.parametrize("names", [NAMES, HOSTILE_NAMES], ids=["scripts", "hostile"])
def test_no_screen_has_more_buttons_than_its_kind_may(language, names):
    seen = set()
    for name, screen in every_screen(language, names):
        kind, intents = name.rstrip(" 0123456789"), intents_on(screen)
        if any(isinstance(move, KeyLeft) for move in moves_on(screen, "digits")):
            continue
        assert kind in MOST or kind == "options" or not {Play, Begin} & set(map(type, intents))
        if kind in MOST:
            rows, buttons = MOST[kind]
            assert len(screen.buttons) <= rows, screen
            assert len(intents) <= buttons, screen
            seen.add(kind)
    assert seen == set(MOST)


@each_language
def test_the_menus_are_short_and_help_has_the_rest(language):
    words = words_in(language)
    assert len(command_menu(words, in_group=True)) <= 10
    assert len(command_menu(words, in_group=False, for_owner=True)) <= 12
    helps = " ".join(screen.text for kind, screen in every_screen(language) if kind == "help_")
    for name in (*COMMANDS, *GAMES, *(each for game in GAMES for each in move_commands(game))):
        assert f"/{name}" in helps


@each_language
def test_a_tables_message_says_which_game_it_is(language):
    titles = [visible(game_title(words_in(language), game)) for game in GAMES]
    for kind, screen in every_screen(language):
        if kind.startswith(("board", "solo", "hand", "by link", "inline", "lobby", "guided")):
            assert any(title in visible(plain(screen.text)) for title in titles), screen


@pytest.mark.parametrize("seed", range(5))
def test_no_limit_at_or_below_the_high_bid_is_offered(seed):
    prices = set()
    for table in course(lobby_of("society"), seed):
        scene = scene_of(table)
        for move in moves_on(screens.board(scene), "society"):
            if isinstance(move, Limit):
                assert move.amount > scene.table.play.price
                prices.add(scene.table.play.price)
    assert max(prices) > 10


@pytest.mark.parametrize(
    ("seats", "rules", "advised"), [(4, (), 0), (5, (), 1), (7, ("equal_hands",), 0)]
)
def test_equal_hands_are_recommended_from_five_seats_and_named_when_on(seats, rules, advised):
    text = plain(screens.board(scene_of(lobby_of("society", NAMES, seats, rules))).text)
    assert text.count("Recommended, under ⚙️ — Equal hands") == advised
    assert ("📜 Equal hands" in text) == bool(rules)


@pytest.mark.parametrize(
    ("price", "limits"),
    [
        (0, [8, 16, 24]),
        (7, [8, 16, 24]),
        (10, [13, 16, 24]),
        (18, [24, 32, 40]),
        (24, [28, 32, 40]),
    ],
)
def test_a_limit_that_still_stands_keeps_its_place(price, limits):
    table = auction(*[(15, 15, 10)] * 3)
    board = screens.board(scene_of(moved(table, Bid(price)) if price else table))
    assert [each.amount for each in moves_on(board, "society") if isinstance(each, Limit)] == limits
