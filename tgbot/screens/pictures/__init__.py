"""The picture that comes with a result."""

from tgbot.screens.games import screens_for
from tgbot.screens.pictures.results import draw
from tgbot.screens.scene import Scene


def result_picture(scene: Scene) -> str:
    """The SVG of a finished game. Pure and quick."""
    table, game = scene.table, screens_for(scene.table.game)
    assert table.result is not None
    chart = game.chart(scene.words, table.play)
    return draw(scene, scene.words.say(game.TITLE), chart, table.result)
