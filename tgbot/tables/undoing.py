"""Taking back a typed /leave or /stop. On a phone, each is one tap in a list."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables import lobby, seats
from tgbot.tables.commands import Actor, AskToStop, CutShort, Leave, Role
from tgbot.tables.events import TakenBack
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import has_host
from tgbot.tables.ids import NOBODY, SeatId
from tgbot.tables.model import AnyTable, Ending, Seat, Undoable, UndoableAct
from tgbot.tables.progress import Decision

UNDO_SECONDS = 120

_ADMINS = (Role.ADMIN, Role.OPERATOR)


def offered(
    before: AnyTable,
    after: AnyTable,
    actor: Actor,
    command: Leave | AskToStop | CutShort,
    now: float,
) -> AnyTable:
    user, until = actor.user, now + UNDO_SECONDS
    if isinstance(command, Leave):
        seat = before.seat_of(user) or 0
        offer = Undoable(user, "leave", until, seat=seat, hosted=before.host == user)
    else:
        offer = Undoable(user, "stop", until, by_admin=actor.role in _ADMINS)
    others = (
        replace(each, ended_table=False)
        for each in before.undoable
        if now < each.until and (each.user, each.act) != (user, offer.act)
    )
    return replace(after, undoable=(*others, replace(offer, ended_table=bool(after.ending))))


def undoable_until(table: AnyTable) -> float:
    return max((each.until for each in table.undoable), default=0)


def offer_for(table: AnyTable, actor: Actor, act: UndoableAct, now: float) -> Undoable | Refusal:
    standing = [each for each in table.undoable if each.act == act and now < each.until]
    for offer in standing:
        if actor.role in _ADMINS if offer.user == NOBODY else offer.user == actor.user:
            return offer if _can_revive(table, offer) else Refusal(TableFault.TOO_LATE_TO_UNDO)
    if any(each.user == NOBODY for each in standing):
        return Refusal(TableFault.ADMINS_ONLY)
    return Refusal(
        TableFault.UNDONE_ALREADY
        if _is_as_before(table, actor, act)
        else TableFault.TOO_LATE_TO_UNDO
    )


def _can_revive(table: AnyTable, offer: Undoable) -> bool:
    """Nobody undoes what another has ended, except by coming back to an empty table."""
    is_a_return = table.ending is Ending.DESERTED and offer.act == "leave"
    return not table.ending or offer.ended_table or is_a_return


def _is_as_before(table: AnyTable, actor: Actor, act: UndoableAct) -> bool:
    if act == "leave":
        return not table.ending and table.seat_of(actor.user) is not None
    return not table.ending and actor.user not in dict(table.stop_votes)


def undo(table: AnyTable, actor: Actor, act: UndoableAct, now: float) -> Decision | Refusal:
    offer = offer_for(table, actor, act, now)
    if isinstance(offer, Refusal):
        return offer
    if act == "stop" and _is_as_before(table, actor, act):
        return Refusal(TableFault.UNDONE_ALREADY)
    # Leaving a lobby is not announced, and so neither is coming back to it.
    was_announced = table.ending or table.state is not None or act == "stop"
    offer, others = _take(table.undoable, offer)
    table = replace(table, undoable=others)
    if table.ending:
        table = replace(table, ending=None, touched=now, called=False, nudged=False)
    decision = Decision(table, (TakenBack(actor.name, act, actor.user),) if was_announced else ())
    if act == "stop":
        votes = tuple(vote for vote in table.stop_votes if vote[0] != offer.user)
        return decision._replace(table=replace(table, stop_votes=votes))
    seated = _seated_again(table, actor, offer, now)
    if isinstance(seated, Refusal):
        return seated
    decision = decision.then(seated)
    is_host = offer.hosted or (has_host(table.home) and table.host is None)
    return decision.then(seats.hosted_by(seated.table, offer.user)) if is_host else decision


def _take(offers: tuple[Undoable, ...], taken: Undoable) -> tuple[Undoable, tuple[Undoable, ...]]:
    """The offer with its seat as counted now, and the others.

    Whoever left later may have moved up a seat, or been host, only because this one had gone.
    """
    at = offers.index(taken)
    others = list(offers[:at])
    for later in offers[at + 1 :]:
        if not later.act == taken.act == "leave":
            others.append(later)
            continue
        sat_before = later.seat < taken.seat
        seat, hosted = later.seat + (not sat_before), later.hosted and not taken.hosted
        others.append(replace(later, seat=seat, hosted=hosted))
        taken = replace(taken, seat=taken.seat - sat_before)
    return taken, tuple(others)


def leave_while_stopped(table: AnyTable, number: SeatId, now: float) -> Decision:
    """Someone who is put out of the group meanwhile must not get their seat back with the table."""
    return Decision(seats.leave(table, number, now).table)


def _seated_again(table: AnyTable, actor: Actor, offer: Undoable, now: float) -> Decision | Refusal:
    if table.seat_of(actor.user) is not None:
        return Refusal(TableFault.ALREADY_SEATED)
    held = table.seat_held_by(actor.user)
    if held is None:
        return lobby.take_seat(table, Seat(actor.user, actor.name), offer.seat, now)
    return Decision(seats.seated_again(table, held, now))
