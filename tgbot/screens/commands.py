"""The bot's commands, and Telegram's menu of them. Each game declares its own."""

from tgbot.games import LESSON
from tgbot.i18n.words import Words, later
from tgbot.screens import owner
from tgbot.screens.games import SCREENS, extras_of, screens_for
from tgbot.screens.menus import COMMANDS
from tgbot.screens.titles import game_name

_GROUP_COMMANDS = frozenset(("join", "notify", "top"))
_PRIVATE_COMMANDS = frozenset(("invite", "practice", "daily", "review", "history"))
_A_MOVE = later("Make a move")


def move_commands(game: str) -> dict[str, str]:
    return {screens_for(game).COMMAND: _A_MOVE, **extras_of(game).commands}


def games_with_command(name: str) -> frozenset[str]:
    return frozenset(game for game in (*SCREENS, LESSON.name) if name in move_commands(game))


def command_menu(words: Words, in_group: bool, for_owner: bool = False) -> list[tuple[str, str]]:
    """The games follow /play, and their moves /begin."""
    following = {
        "play": {game: _opening(words, game) for game in SCREENS},
        "begin": {
            name: words.say(text) for game in SCREENS for name, text in move_commands(game).items()
        },
    }
    menu: dict[str, str] = {}
    for name, description in COMMANDS.items():
        if name not in (_PRIVATE_COMMANDS if in_group else _GROUP_COMMANDS):
            menu |= {name: words.say(description), **following.get(name, {})}
    if for_owner:
        menu[owner.COMMAND] = words.say(owner.PURPOSE)
    return list(menu.items())


def _opening(words: Words, game: str) -> str:
    if described := extras_of(game).menu:
        return words.say(described)
    return words.say("Play {game}", game=game_name(words, game))
