"""The pictures that come with results."""

import re
import struct
from functools import cache
from xml.etree import ElementTree

import pytest

from tests.screens.tables import HOSTILE_NAMES, NAMES, finished, scene_of
from tests.screens.test_seen_order import visible
from tgbot.games import GAMES
from tgbot.games.society.views import poorest
from tgbot.i18n.language import LANGUAGES
from tgbot.screens.pictures import result_picture
from tgbot.screens.pictures.canvas import Canvas
from tgbot.screens.pictures.lettering import drawable
from tgbot.screens.pictures.rasterise import render_png

SVG = "{http://www.w3.org/2000/svg}"


def texts_in(scene):
    root = ElementTree.fromstring(result_picture(scene))
    return {visible(text.text): text.attrib for text in root.iter(f"{SVG}text")}


@cache
def drawn(text):
    canvas = Canvas(120, 40, mirrored=False)
    canvas.text(10, 20, text, 24, "black")
    return render_png(canvas.svg())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAMES)
def test_a_picture_is_a_small_png_at_every_size_of_table(game, language):
    heights = []
    for players in (GAMES[game].players[0], GAMES[game].players[-1]):
        scene = scene_of(finished(game, HOSTILE_NAMES, players), language)
        png = render_png(result_picture(scene))
        assert png.startswith(b"\x89PNG")
        assert 5_000 < len(png) < 60_000
        heights.append(struct.unpack(">II", png[16:24])[1])
        assert all(drawable(text) == text for text in texts_in(scene))
    assert heights[0] < heights[1]


def test_each_players_points_and_money_stand_beside_their_name_and_the_poorest_is_last():
    scene = scene_of(finished("society"))
    svg, players = result_picture(scene), scene.table.play.players
    rows = {}
    for y, text in re.findall(r'<text x="\d+" y="(\d+)" font-size="24".*?>(.*?)</text>', svg):
        rows.setdefault(int(y), []).append(visible(text))
    expected = [
        [name, str(player.points), str(player.money)]
        for name, player in zip(scene.names, players, strict=True)
    ]
    assert sorted(rows.values()) == sorted(expected)
    assert rows[min(rows)][0] == scene.names[scene.table.result.winners[0]]
    assert rows[max(rows)][0] == scene.names[poorest(players)[-1]]


def test_the_race_shows_the_limit_and_every_score():
    scene = scene_of(finished("digits"))
    assert {"6000", *(str(tally.score) for tally in scene.table.play.tallies)} <= {*texts_in(scene)}


def test_a_persian_picture_is_mirrored():
    persian, russian = (
        texts_in(scene_of(finished("digits"), each))[NAMES[0]] for each in ("fa", "ru")
    )
    assert (persian["text-anchor"], russian["text-anchor"]) == ("end", "start")
    assert int(persian["x"]) > int(russian["x"])


def test_odd_names_stay_legible_and_distinct():
    names = ("𝓢𝓪𝓻𝓪 🌸", "李小龙", "🐉", "<b>&", "W" * 30, "W" * 29 + "x")
    shown = texts_in(scene_of(finished("digits", names)))
    assert {"Sara", "<b>&"} <= set(shown)
    assert {"Player", "cherry", "watermelon", "peach", "pear"} <= set(shown)


@pytest.mark.parametrize("letter", "aÿžЯёґәשپیۀڵ۴…")
def test_the_bundled_fonts_have_the_letters_that_are_kept(letter):
    assert drawable(letter) == letter
    assert drawn(letter) not in (drawn("李"), drawn(" "))


def test_persian_letters_are_joined():
    assert drawn("سلام") != drawn("\u200c".join("سلام"))
