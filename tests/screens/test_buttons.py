"""Button data: it fits, it is distrusted, and what older releases wrote is still read."""

from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import replace

from tests.screens.tables import begun, finished, lobby_of, scene_of
from tgbot.games import GAMES
from tgbot.games.society.model import HAND_SIZE, MONEY_DECK, Bid, Pay
from tgbot.reception.intents import Intent, Play, Rematch, read_button
from tgbot.screens.announcements import announcement
from tgbot.tables.events import Ended
from tgbot.tables.model import Options, Stamp
from tgbot.tables.play import read_move

# Buttons stay in chats for ever: add lines to this file, and never change one.
RELEASED = [
    line.split("\t")
    for line in (Path(__file__).parent / "released_buttons.tsv").read_text().splitlines()
]


def meaning(game, data):
    intent = read_button(data)
    return replace(intent, move=read_move(game, intent.move)) if game else intent


@pytest.mark.parametrize(("game", "data", "meant"), RELEASED, ids=[row[1] for row in RELEASED])
def test_a_released_button_keeps_its_meaning(game, data, meant):
    # A later release may add fields at the end.
    assert repr(meaning(game, data)).startswith(meant.removesuffix(")"))


def test_every_intent_and_move_is_among_the_released_buttons():
    intents = [meaning(game, data) for game, data, _ in RELEASED]
    assert {*map(type, intents)} == set(get_args(Intent))
    moves = {type(intent.move) for intent in intents if isinstance(intent, Play)}
    assert moves == {move for game in GAMES.values() for move in game.move_types}


def test_the_longest_payment_fits():
    richest = tuple(sorted(MONEY_DECK * 2, reverse=True)[:HAND_SIZE])
    scene = scene_of(begun(lobby_of("society")))
    scene.stamp = Stamp(16, 16 * (sum(richest) + 8))
    # A payment of the whole hand leaves no choice, so it is never on a button.
    data = scene.move_button("", Pay(richest[:-1])).callback_data
    assert len(data.encode()) <= 64
    assert meaning("society", data).move == Pay(richest[:-1])


@pytest.mark.parametrize("game", GAMES)
def test_the_largest_rematch_fits(game):
    table = finished(game, tuple("ABCDEFGH"))
    table = replace(table, options=Options(604799.987654, GAMES[game].house_rules))
    [[button, _]] = announcement(scene_of(table), Ended()).buttons
    assert len(button.callback_data.encode()) <= 64
    assert read_button(button.callback_data) == Rematch(table.id, game)


@pytest.mark.parametrize(
    "data",
    [
        "",
        "hello",
        '"?"',
        '"j"',
        '"j","short"',
        '"j","a:b:c:*d"',
        '"j","Ab3_-xYz\\n"',
        '"j",12345678',
        '"j","Ab3_-xYz"],["j"',
        '"c","Ab3_-xYz","godlike"',
        '"m","Ab3_-xYz",-1,0,["x"]',
        '"m","Ab3_-xYz",1,1e99,["x"]',
        '"T",-5',
        '"T",1e999',
        '"T",NaN',
        '"v","admin"',
        '"R","short_game",1',
        "[" * 64,
        '"o","\ud800"',
    ],
    ids=ascii,
)
def test_forged_data_is_refused(data):
    assert read_button(data) is None


@pytest.mark.parametrize(
    "move",
    [None, 5, "b", [], ["b"], ["b", "5"], ["b", 2.5], ["b", True], ["p", 8], ["n", 5278], {}],
)
def test_a_forged_move_is_refused(move):
    assert read_move("society", ["b", 5]) == Bid(5)
    assert read_move("society", move) is None
