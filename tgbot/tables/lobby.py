"""Gathering players, and beginning."""

from hmac import compare_digest
from random import Random

from msgspec.structs import replace

from tgbot.games import LESSON, game_named
from tgbot.games.interface import Level, Refusal
from tgbot.tables import rematch
from tgbot.tables.commands import Actor, SetClock, SetRule
from tgbot.tables.faults import TableFault
from tgbot.tables.guides import guide_at
from tgbot.tables.homes import lesson_of
from tgbot.tables.model import AnyTable, Options, Seat
from tgbot.tables.progress import Decision


def missing_players(table: AnyTable) -> int:
    return max(0, game_named(table.game).players.start - len(table.seats))


def is_full(table: AnyTable) -> bool:
    return len(table.seats) >= game_named(table.game).players[-1]


def has_room(table: AnyTable) -> bool:
    """For one more person."""
    is_open = table.state is None and not table.ending
    return is_open and (not is_full(table) or _without_last_computer(table) is not None)


def join(table: AnyTable, newcomer: Actor, now: float) -> Decision | Refusal:
    if table.solo and table.state is None:
        return Refusal(TableFault.TABLE_FULL)
    return take_seat(table, Seat(newcomer.user, newcomer.name), len(table.seats), now)


def take_seat(table: AnyTable, seat: Seat, number: int, now: float) -> Decision | Refusal:
    """At a full table a person takes the place of a computer."""
    if seat.user and table.has_removed(seat.user):
        return Refusal(TableFault.BARRED)
    if table.state is not None:
        return Refusal(TableFault.ALREADY_BEGUN)
    roomy = _without_last_computer(table) if is_full(table) else table
    if roomy is None:
        return Refusal(TableFault.TABLE_FULL)
    seats = (*roomy.seats[:number], seat, *roomy.seats[number:])
    return Decision(replace(roomy, seats=seats, touched=now))


def accept(table: AnyTable, newcomer: Actor, code: str, now: float) -> Decision | Refusal:
    is_invited = table.invitation and compare_digest(
        code.encode(errors="replace"), table.invitation.encode()
    )
    if table.state is None and not is_invited:
        return Refusal(TableFault.NOT_INVITED)
    return join(table, newcomer, now)


def choose(table: AnyTable, choice: SetClock | SetRule, now: float) -> Decision | Refusal:
    options, known = table.options, game_named(table.game).house_rules
    if isinstance(choice, SetClock) and not table.solo:
        options = replace(options, turn_seconds=choice.turn_seconds)
    elif isinstance(choice, SetRule) and choice.rule in known:
        options = with_rule(options, table.game, choice.rule, choice.on)
    else:
        return Refusal(TableFault.NOT_ALLOWED)
    return Decision(replace(table, options=options, touched=now))


def with_rule(options: Options, game: str, rule: str, on: bool) -> Options:
    """The rules stay in the game's own order, and one that it does not know changes nothing."""
    known = game_named(game).house_rules
    chosen = (each for each in known if (on if each == rule else each in options.rules))
    return replace(options, rules=tuple(chosen))


def add_computer(table: AnyTable, level: Level, now: float) -> Decision | Refusal:
    if is_full(table):
        return Refusal(TableFault.TABLE_FULL)
    return Decision(replace(table, seats=(*table.seats, Seat(level=level)), touched=now))


def remove_computer(table: AnyTable, now: float) -> Decision | Refusal:
    smaller = _without_last_computer(table)
    if smaller is None:
        return Refusal(TableFault.NO_COMPUTER)
    return Decision(replace(smaller, touched=now))


def begin(table: AnyTable, seed: int, now: float) -> Decision | Refusal:
    if missing := missing_players(table):
        return Refusal(TableFault.TOO_FEW, (missing,))
    if table.previous:
        seats, leader = rematch.reseat(table.seats, table.previous)
    else:
        # A generator of its own: the lot is public, and must tell nothing about the shuffle.
        seats, leader = table.seats, Random(f"lot:{seed}").randrange(len(table.seats))
    return deal(replace(table, seats=seats, leader=leader), seed, now)


def deal(table: AnyTable, seed: int, now: float) -> Decision:
    """Start the game with the seats and the leader as they stand."""
    if lesson := lesson_of(table.home):
        state = LESSON.start_lesson(lesson.plan, seed)
    elif guide := guide_at(table):
        state = guide.opening
    else:
        game = game_named(table.game)
        state = game.start(len(table.seats), table.leader, seed, table.options.rules)
    table = replace(
        table, invitation="", follows=None, previous=None, barred=(), stop_votes=(), undoable=()
    )
    return Decision(replace(table, state=state, touched=now))


def _without_last_computer(table: AnyTable) -> AnyTable | None:
    computers = [number for number, seat in enumerate(table.seats) if seat.user is None]
    if not computers:
        return None
    return replace(table, seats=table.seats[: computers[-1]] + table.seats[computers[-1] + 1 :])
