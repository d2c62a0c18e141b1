"""How a game came out."""

from tgbot.games.interface import Result
from tgbot.screens.games import screens_for
from tgbot.screens.games.practice import lesson_name
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Lines, bold
from tgbot.screens.titles import game_title
from tgbot.tables.homes import lesson_of


def outcome(scene: Scene, result: Result) -> Lines:
    """The winner comes first, since that is all that a notification shows. Then comes why."""
    words, table = scene.words, scene.table
    lesson = lesson_of(table.home)
    played = lesson_name(words, lesson.plan) if lesson else game_title(words, table.game)
    title = words.say("{game}: the result", game=played)
    head = [bold(title)] if lesson else [bold(winners(scene, result)), title]
    return [*head, "", *screens_for(table.game).result(scene, table.play, result)]


def winners(scene: Scene, result: Result) -> str:
    words, names = scene.words, scene.listing(result.winners)
    if len(result.winners) > 1:
        return "🏆 " + words.say("{names} share the win!", names=names)
    return "🏆 " + words.say("{name} wins!", name=names) if names else words.say("Nobody wins.")
