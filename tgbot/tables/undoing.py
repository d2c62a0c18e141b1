"""Taking back a typed /leave or /stop. On a phone, each is one tap in a list."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables import lobby, seats
from tgbot.tables.commands import Actor, AskToStop, Leave, Role
from tgbot.tables.events import Revived
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY
from tgbot.tables.model import AnyTable, Seat, Undoable, UndoableAct
from tgbot.tables.progress import Decision

UNDO_SECONDS = 120

_ADMINS = (Role.ADMIN, Role.OPERATOR)


def offered(
    before: AnyTable, after: AnyTable, actor: Actor, command: Leave | AskToStop, now: float
) -> AnyTable:
    user, until = actor.user, now + UNDO_SECONDS
    if isinstance(command, Leave):
        seat = before.seat_of(user) or 0
        offer = Undoable(user, "leave", until, seat=seat, hosted=before.host == user)
    else:
        offer = Undoable(user, "stop", until, by_admin=actor.role in _ADMINS)
    others = (
        each
        for each in after.undoable
        if now < each.until and (each.user, each.act) != (user, offer.act)
    )
    return replace(after, undoable=(*others, offer))


def undoable_until(table: AnyTable) -> float:
    return max((each.until for each in table.undoable), default=0)


def offer_for(table: AnyTable, actor: Actor, act: UndoableAct, now: float) -> Undoable | Refusal:
    standing = [each for each in table.undoable if each.act == act and now < each.until]
    for offer in standing:
        if actor.role in _ADMINS if offer.user == NOBODY else offer.user == actor.user:
            return offer
    return Refusal(TableFault.NOT_YOURS_TO_UNDO if standing else TableFault.TOO_LATE_TO_UNDO)


def undo(table: AnyTable, actor: Actor, act: UndoableAct, now: float) -> Decision | Refusal:
    """A table that has ended keeps only the offer to undo what ended it."""
    offer = offer_for(table, actor, act, now)
    if isinstance(offer, Refusal):
        return offer
    table = replace(table, undoable=tuple(each for each in table.undoable if each != offer))
    decision = Decision(table)
    if table.ending:
        revived = replace(table, ending=None, touched=now, called=False, nudged=False)
        decision = Decision(revived, (Revived(),))
    if act == "stop":
        votes = tuple(vote for vote in table.stop_votes if vote[0] != offer.user)
        return decision.then(Decision(replace(decision.table, stop_votes=votes)))
    seated = _seated_again(decision.table, actor, offer, now)
    if isinstance(seated, Refusal):
        return seated
    decision = decision.then(seated)
    return decision.then(seats.hosted_by(seated.table, offer.user)) if offer.hosted else decision


def _seated_again(table: AnyTable, actor: Actor, offer: Undoable, now: float) -> Decision | Refusal:
    if table.seat_of(actor.user) is not None:
        return Refusal(TableFault.ALREADY_SEATED)
    held = table.seat_held_by(actor.user)
    if held is None:
        return lobby.take_seat(table, Seat(actor.user, actor.name), offer.seat, now)
    return Decision(seats.seated_again(table, held, now))
