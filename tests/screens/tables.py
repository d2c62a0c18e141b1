"""Tables at every stage of play, made with the pure functions of `tgbot.tables`."""

from functools import cache
from random import Random

from tgbot.games import GAMES
from tgbot.games.interface import Level, Refusal
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.words import words_in
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Voice
from tgbot.store.records import Options, Place, Seat, Table
from tgbot.tables import lobby, play
from tgbot.tables.progress import awaited, stamp_of
from tgbot.tables.view import view_of

BOT = "our_bot"
GROUP = Place(-100)
COMPUTER = None
NAMES = ("Ann", "سارا", "Борис", "Bob", "علی رضا", "Zoë", COMPUTER, COMPUTER)
HOSTILE_NAMES = (
    "<b>&amp;</i>",
    "\u202eevil\u2067\u200f",
    "\u3164",
    "W" * 64,
    "42 {name}",
    "李小龙🐉",
    "שלום 7",
    "42 {name}",
)
LONGEST_NAME = 20


def lobby_of(game, names=NAMES, players=None, rules=(), place=GROUP):
    seats = tuple(
        Seat(level=Level.EASY) if name is COMPUTER else Seat(user, tidy_name(name, LONGEST_NAME))
        for user, name in enumerate(names[: players or GAMES[game].players[-1]], 1)
    )
    options = Options(0 if place.private else 60, tuple(rules))
    return Table(
        id="Ab3_-xYz",
        game=game,
        place=place,
        language="en",
        options=options,
        seats=seats,
        title="Club 7",
    )


def begun(table, seed=1):
    return lobby.begin(table, 1, seed, 0)


def moved(table, *moves):
    """After these moves, each by whoever is awaited."""
    for move in moves:
        table = play.move(table, table.seats[awaited(table)].user, stamp_of(table), move, 0)
        assert not isinstance(table, Refusal), table
    return table


def course(table, seed=1):
    """The table after each turn of a whole game."""
    chance = Random(seed)
    table = begun(table, seed)
    yield table
    while not table.ending:
        game, seat = GAMES[table.game], awaited(table)
        if table.seats[seat].user is None:
            table = play.computer_moves(table, chance, 0)
        elif chance.random() < 0.03:
            table = play.time_out(table, 0)
        else:
            table = moved(table, game.choose(game.view(table.state, seat), Level.EASY, chance))
        yield table


@cache
def finished(game, names=NAMES, players=None, seed=1):
    *_, last = course(lobby_of(game, names, players), seed)
    return last


def voice_of(language, in_group=True):
    return Voice(words_in(language), BOT, in_group)


def scene_of(table, language="en"):
    return Scene(view_of(table), voice_of(language, not table.place.private))
