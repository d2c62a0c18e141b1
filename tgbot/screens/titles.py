"""The names of games, tables, levels and table options, as several screens show them."""

from functools import cache
from typing import assert_never

from tgbot.games import game_named
from tgbot.games.interface import Level
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.reading import fold
from tgbot.i18n.words import Words, later, words_in
from tgbot.screens.games import SCREENS, screens_for
from tgbot.screens.games.practice import lesson_name
from tgbot.screens.screen import Voice, bold, duration
from tgbot.screens.signs import NIGHT
from tgbot.tables.homes import ByLink, Guided, InGroup, Inline, Lesson, SideTable, Solo, lesson_of
from tgbot.tables.model import Fixture
from tgbot.tables.view import TableView

_TITLE_ON_A_BUTTON = 22
LEVELS = {Level.EASY: later("Easy"), Level.MEDIUM: later("Medium"), Level.HARD: later("Hard")}


def game_name(words: Words, game: str) -> str:
    name = words.say(screens_for(game).TITLE)
    # A name made of numbers would be turned round in a right-to-left line.
    return name if any(map(str.isalpha, name)) else words.row(name)


@cache
def game_title(words: Words, game: str) -> str:
    return f"{screens_for(game).SIGN} {game_name(words, game)}"


def table_name(voice: Voice, table: TableView) -> str:
    """One person may be at several tables of one game. A group's place has only one."""
    words, title = voice.words, game_title(voice.words, table.game)
    if voice.in_group:
        return title
    where = _whereabouts(words, table, table.title)
    return table_label(words, table) if lesson_of(table.home) else words.divided(title, where)


def fixture_name(words: Words, fixture: Fixture) -> str:
    if fixture.is_final:
        return f"{NIGHT} " + words.say("The final")
    # Translators: a round of a game night, in which each table plays a whole game.
    text = words.say("Round {round}, table {number}", round=fixture.round, number=fixture.number)
    return f"{NIGHT} {text}"


def table_label(words: Words, table: TableView) -> str:
    """Short enough for a button."""
    if table.fixture:
        return fixture_name(words, table.fixture)
    where = _whereabouts(words, table, tidy_name(table.title, _TITLE_ON_A_BUTTON))
    return f"{screens_for(table.game).SIGN} {where}"


def _whereabouts(words: Words, table: TableView, group_title: str) -> str:
    match home := table.home:
        case InGroup() | SideTable():
            # Translators: these say which of a person's tables is meant, after the game's name.
            return words.name(group_title) if group_title else words.say("in a group")
        case Inline():
            return words.say("in another chat")
        case ByLink():
            return words.say("by link")
        case Solo():
            return words.say("against computers")
        case Lesson():
            return lesson_name(words, home.plan)
        case Guided():
            return words.say("a guided game")
    assert_never(home)


def game_heading(words: Words, game: str) -> str:
    return words.divided(bold(game_title(words, game)), player_range(words, game))


def player_range(words: Words, game: str) -> str:
    players = game_named(game).players
    return words.count(
        "{least} to {n} player", "{least} to {n} players", players[-1], least=players[0]
    )


def turn_time(words: Words, seconds: float) -> str:
    return duration(words, seconds) if seconds else words.say("no clock")


def house_rule(words: Words, game: str, rule: str) -> str:
    name, effect = screens_for(game).HOUSE_RULES[rule]
    return f"<b>{words.say(name)}</b>: {words.say(effect)}"


def find_game(text: str) -> str | None:
    """The one game that the text names, by its command or by part of its title."""
    wanted = _letters(text)
    named = [
        game
        for game, screens in SCREENS.items()
        for names in [{game, *(_letters(words_in(code).say(screens.TITLE)) for code in LANGUAGES)}]
        if wanted in names or (len(wanted) >= 4 and any(wanted in name for name in names))
    ]
    return named[0] if len(named) == 1 else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
