"""Tables at every stage of play, made with the pure functions of `tgbot.tables`."""

from functools import cache
from random import Random

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Level, Refusal
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.words import words_in
from tgbot.reception.callers import LONGEST_NAME
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Voice
from tgbot.tables import commands, computers
from tgbot.tables.commands import Actor, Begin, Move, Role, TimeOut
from tgbot.tables.decide import decide
from tgbot.tables.events import Moved, News, PageClosed
from tgbot.tables.homes import InGroup, Solo, is_for_one
from tgbot.tables.model import Options, Seat, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import awaited
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import own_message, shared_messages
from tgbot.tables.view import view_of

BOT = "our_bot"
GROUP = InGroup(ChatPlace(-100), "en", "Club 7")
SOLO = Solo(ChatPlace(1))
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


class Played(Table, frozen=True, kw_only=True):
    """A table with all that it has announced, and the people whom the bot cannot reach."""

    outbox: tuple = ()
    unreachable: tuple = ()


def lobby_of(game, names=NAMES, players=None, rules=(), home=GROUP):
    seats = tuple(
        Seat(level=Level.EASY) if name is COMPUTER else Seat(user, tidy_name(name, LONGEST_NAME))
        for user, name in enumerate(names[: players or GAMES[game].players[-1]], 1)
    )
    options = Options(0 if is_for_one(home) else 60, tuple(rules))
    return Played(id="Ab3_-xYz", game=game, options=options, seats=seats, home=home)


def after(table, actor, command):
    """`actor` may be a user's id."""
    decision = decide(table, actor if isinstance(actor, Actor) else person(actor), command, 0)
    assert not isinstance(decision, Refusal), decision
    news = (event for event in decision.events if not isinstance(event, Moved))
    return replace(decision.table, outbox=(*table.outbox, *news))


def person(user, role=Role.MEMBER):
    return Actor(role, user)


def begun(table, seed=1):
    return after(table, 1, Begin(seed))


def moved(table, *moves):
    """After these moves, each by whoever is awaited."""
    for move in moves:
        table = after(table, table.seats[awaited(table)].user, Move(move))
    return table


def course(table, seed=1):
    """The table after each turn of a whole game."""
    chance = Random(seed)
    table = begun(table, seed)
    yield table
    while not table.ending:
        game, seat = GAMES[table.game], awaited(table)
        if not table.seats[seat].playing:
            table = after(table, commands.COMPUTER, computers.think(table, chance))
        elif chance.random() < 0.03:
            table = after(table, commands.CLOCK, TimeOut())
        else:
            table = moved(table, game.choose(game.view(table.state, seat), Level.EASY, chance))
        yield table


@cache
def finished(game, names=NAMES, players=None, seed=1):
    *_, last = course(lobby_of(game, names, players), seed)
    return last


def voice_of(language, in_group=True):
    return Voice(words_in(language), BOT, in_group)


def record_of(table, first_table=False):
    closed = [event.event for event in table.outbox if isinstance(event, PageClosed)]
    news = News(latest=closed[-1] if closed else None)
    own = [
        replace(
            own_message(table.home, user, ChatPlace(user)),
            shut=user in table.unreachable,
            is_first_table=first_table,
        )
        for user in filter(None, (seat.user for seat in table.seats))
    ]
    return TableRecord(table, (*shared_messages(table.home), *own), news)


def scene_of(table, language="en"):
    scene = Scene(view_of(record_of(table)), voice_of(language, not table.solo))
    scene.reader = 0 if table.solo else None
    return scene
