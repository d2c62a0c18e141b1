"""The bot's commands: a few in Telegram's menu, and all under /help. Each game declares its own."""

from tgbot.games import LESSON
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import Menu, Notify, Show
from tgbot.screens import owner
from tgbot.screens.games import SCREENS, extras_of, screens_for
from tgbot.screens.menus import COMMANDS, language_buttons, learn_button, play_button
from tgbot.screens.records import record_button
from tgbot.screens.screen import Button, Screen, Voice, folded, in_rows
from tgbot.screens.titles import game_name

_GROUP_COMMANDS = frozenset(("join", "night", "notify", "top"))
_PRIVATE_COMMANDS = frozenset(("invite", "practice", "daily", "review", "history"))
_IN_A_GROUPS_MENU = frozenset(("play", "learn", "board", "stop", "rules", "lang", "top", "help"))
_IN_A_PRIVATE_MENU = frozenset(
    ("play", "learn", "invite", "practice", "board", "lang", "me", "privacy", "help")
)
_A_MOVE = later("Make a move")


def move_commands(game: str) -> dict[str, str]:
    return {screens_for(game).COMMAND: _A_MOVE, **extras_of(game).commands}


def games_with_command(name: str) -> frozenset[str]:
    return frozenset(game for game in (*SCREENS, LESSON.name) if name in move_commands(game))


def _all_commands(words: Words, in_group: bool) -> dict[str, str]:
    """The games follow /play, and their moves /begin."""
    following = {
        "play": {game: _opening(words, game) for game in SCREENS},
        "begin": {
            name: words.say(text) for game in SCREENS for name, text in move_commands(game).items()
        },
    }
    found: dict[str, str] = {}
    for name, description in COMMANDS.items():
        if name not in (_PRIVATE_COMMANDS if in_group else _GROUP_COMMANDS):
            found |= {name: words.say(description), **following.get(name, {})}
    return found


def command_menu(words: Words, in_group: bool, for_owner: bool = False) -> list[tuple[str, str]]:
    listed = {*SCREENS, *(_IN_A_GROUPS_MENU if in_group else _IN_A_PRIVATE_MENU)}
    listed.update(*(move_commands(game) for game in SCREENS if extras_of(game).commands_in_menu))
    menu = [each for each in _all_commands(words, in_group).items() if each[0] in listed]
    return menu + [(owner.COMMAND, words.say(owner.PURPOSE))] * for_owner


def help_(voice: Voice) -> Screen:
    words = voice.words

    def opening(sign: str, label: str, menu: Menu) -> Button:
        return voice.button(f"{sign} {label}", Show(menu))

    buttons = [
        play_button(voice, "primary"),
        learn_button(voice),
        opening("📖", words.say("Rules"), "rules"),
        opening("⚙️", words.say("Settings"), "settings"),
        opening("🏅", words.say("Standings"), "top") if voice.in_group else record_button(voice),
        opening("🔒", words.say("Privacy"), "privacy"),
    ]
    if voice.in_group:
        # Translators: asks to be told when the next game opens.
        notify = voice.button("🔔 " + words.say("Call me"), Notify())
        last = [opening("🌐", words.say("Language"), "languages"), notify]
    else:
        last = language_buttons(voice)
    commands = _all_commands(words, voice.in_group)
    return voice.screen(
        [
            "❓ " + words.say("The buttons are enough to play. These commands do the same:"),
            folded(f"{voice.command(name)} — {text}" for name, text in commands.items()),
        ],
        [*in_rows(buttons, 2), last],
    )


def _opening(words: Words, game: str) -> str:
    if described := extras_of(game).menu:
        return words.say(described)
    return words.say("Play {game}", game=game_name(words, game))
