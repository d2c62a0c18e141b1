"""The picture that comes with a result."""

from pathlib import Path

import resvg_py

from tgbot.screens.games import SCREENS
from tgbot.screens.pictures.results import draw
from tgbot.screens.scene import Scene

FONTS = Path(__file__).parent / "fonts"


def result_picture(scene: Scene) -> str:
    """The SVG of a finished game. Pure and quick."""
    table, game = scene.table, SCREENS[scene.table.game]
    assert table.result is not None
    chart = game.chart(scene.words, table.play)
    return draw(scene, scene.words.say(game.TITLE), chart, table.result)


def render_png(svg: str) -> bytes:
    """Slow, and it holds the GIL throughout: only another process spares the event loop."""
    return resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[str(FONTS)])
