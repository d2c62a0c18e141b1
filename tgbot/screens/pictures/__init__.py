"""The picture that comes with a result."""

import subprocess
import sys
from pathlib import Path

from tgbot.screens.games import SCREENS
from tgbot.screens.pictures.results import draw
from tgbot.screens.scene import Scene

_HERE = Path(__file__).parent
_LONGEST_DRAWING = 30


def result_picture(scene: Scene) -> str:
    """The SVG of a finished game. Pure and quick."""
    table, game = scene.table, SCREENS[scene.table.game]
    assert table.result is not None
    chart = game.chart(scene.words, table.play)
    return draw(scene, scene.words.say(game.TITLE), chart, table.result)


def render_png(svg: str) -> bytes:
    """Blocks, so call it in a thread.

    resvg holds the GIL while it draws, which would stall every table. So a child process draws.
    """
    return subprocess.check_output(
        [sys.executable, "-P", _HERE / "rasterise.py", _HERE / "fonts"],
        input=svg.encode(),
        timeout=_LONGEST_DRAWING,
    )
