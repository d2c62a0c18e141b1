"""People leaving their seats and coming back."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor
from tgbot.tables.events import Event, NewHost, StandIn
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import SeatId, UserId
from tgbot.tables.model import AnyTable, Ending, Presence
from tgbot.tables.progress import Decision, awaited, end, people_playing, with_seat


def leave(table: AnyTable, number: SeatId, now: float, forced: bool = False) -> Decision:
    """In a game a computer takes the seat, so the order of turns holds."""
    staying = [
        seat.user
        for other, seat in enumerate(table.seats)
        if other != number and seat.user and seat.presence is not Presence.LEFT
    ]
    new_host: tuple[Event, ...] = ()
    if table.seats[number].hosts and staying:
        table, new_host = hosted_by(table, staying[0])
    if table.state is None:
        table = replace(table, seats=table.seats[:number] + table.seats[number + 1 :], touched=now)
    else:
        left = replace(table.seats[number], presence=Presence.LEFT, hosts=False, taken_away=forced)
        table = with_seat(table, number, left)
    if not staying and not table.fixture:
        return end(table, Ending.DESERTED, now)
    return Decision(table, new_host if table.state is None else (StandIn(number), *new_host))


def hosted_by(table: AnyTable, user: UserId) -> Decision:
    seats = tuple(replace(seat, hosts=seat.user == user) for seat in table.seats)
    return Decision(replace(table, seats=seats), (NewHost(user, table.host),))


def step_away(table: AnyTable, number: SeatId, now: float) -> Decision:
    if table.state is None:
        return leave(table, number, now)
    return Decision(with_seat(table, number, replace(table.seats[number], presence=Presence.AWAY)))


def unseat(table: AnyTable, user: UserId, now: float) -> Decision | Refusal:
    number = table.seat_of(user)
    if number is None:
        return _kept_from_returning(table, user)
    if table.state is None:
        table = replace(table, barred=(*table.barred, user))
    return leave(table, number, now, forced=True)


def _kept_from_returning(table: AnyTable, user: UserId) -> Decision | Refusal:
    """For someone who has left already, but could still take that back."""
    offers = tuple(each for each in table.undoable if (each.user, each.act) != (user, "leave"))
    if offers == table.undoable:
        return Refusal(TableFault.TARGET_NOT_SEATED)
    return Decision(replace(table, undoable=offers, barred=(*table.barred, user)))


def come_back(table: AnyTable, number: SeatId, now: float) -> Decision | Refusal:
    if table.seats[number].playing:
        return Refusal(TableFault.ALREADY_SEATED)
    return Decision(seated_again(table, number, now))


def seated_again(table: AnyTable, number: SeatId, now: float) -> AnyTable:
    if not people_playing(table) or awaited(table) == number:
        table = replace(table, touched=now, called=False, nudged=False)
    return with_seat(table, number, replace(table.seats[number], presence=Presence.PRESENT))


def renamed(table: AnyTable, actor: Actor) -> AnyTable:
    """A seat bears the name under which its owner last acted."""
    number = table.seat_of(actor.user) if actor.name else None
    if number is None or table.seats[number].name == actor.name:
        return table
    return with_seat(table, number, replace(table.seats[number], name=actor.name))


def browse(table: AnyTable, number: SeatId, leaf: int) -> Decision:
    return Decision(with_seat(table, number, replace(table.seats[number], hand_leaf=leaf)))


def unrank(table: AnyTable, user: UserId) -> Decision:
    """Also at a seat that they have left."""
    number = table.seat_held_by(user)
    if number is None or not table.seats[number].ranked:
        return Decision(table)
    # A lesson holds its learner's level and mistakes, and must not come back.
    table = replace(table, undoable=()) if table.solo else table
    return Decision(with_seat(table, number, replace(table.seats[number], ranked=False)))
