"""What the live page shows of a person's tables, above all when it is opened with none."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from tgbot.reception import intents
from tgbot.screens.choosing import company, standing
from tgbot.screens.games import SCREENS
from tgbot.screens.menus import language_buttons
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Voice
from tgbot.screens.table import heading
from tgbot.screens.titles import game_heading
from tgbot.tables.homes import is_guided
from tgbot.tables.ids import TableId


class OwnTable(Struct):
    key: str
    # Markup, as is a game's.
    text: str
    awaits_reader: bool


class NewGame(Struct):
    text: str
    buttons: list[Button]


class StartPage(Struct, tag="start"):
    language: str
    tables: list[OwnTable]
    games: list[NewGame]
    note: str
    languages: list[Button]


class TurnElsewhere(Struct, tag="elsewhere"):
    """Another table waits for this person. The chat says so too, but the page covers the chat."""

    # That table's key. Empty if none waits.
    key: str
    # Markup.
    name: str = ""


def start_page(
    voice: Voice, scenes: Sequence[Scene], key_of: Callable[[TableId], str]
) -> StartPage:
    """`scenes` are of all the reader's tables. Those that wait for them come first."""
    words = voice.words
    tables = [
        OwnTable(
            key_of(scene.table.id),
            words.lines([table_in_short(scene), standing(scene)]),
            scene.awaits_reader,
        )
        for scene in sorted(scenes, key=lambda each: not each.awaits_reader)
        if scene.table.game in SCREENS and not (is_guided(scene.table.home) or scene.table.ending)
    ]
    games = [
        NewGame(
            words.lines([game_heading(words, game), words.say(screens.PITCH)]),
            new_game_buttons(voice, game),
        )
        for game, screens in SCREENS.items()
    ]
    note = words.say("Lessons and puzzles are played in the chat.")
    return StartPage(words.language.code, tables, games, note, language_buttons(voice, True))


def table_in_short(scene: Scene) -> str:
    return scene.words.lines([heading(scene), company(scene)])


def new_game_buttons(voice: Voice, game: str) -> list[Button]:
    return [
        voice.button("🤖 " + voice.words.say("Play with computers"), intents.Open(game), "primary"),
        voice.button("🔗 " + voice.words.say("Play with friends"), intents.Invite(game)),
    ]
