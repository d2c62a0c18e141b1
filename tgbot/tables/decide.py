"""The one way in which a table changes, and what each role may ask of it."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables import breaks, lessons, lobby, play, seats, stopping, undoing
from tgbot.tables import commands as c
from tgbot.tables.commands import Actor, Command, Role
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import has_host
from tgbot.tables.ids import SeatId
from tgbot.tables.model import AnyTable, Ending
from tgbot.tables.progress import Decision, awaited, awaits_person, end, hurried

_IN_THE_LOBBY = (c.AddComputer, c.RemoveComputer, c.Begin, c.Invite, c.SetClock, c.SetRule)
_UNDOABLE = (c.Leave, c.AskToStop, c.CutShort)


def decide(table: AnyTable, actor: Actor, command: Command, now: float) -> Decision | Refusal:
    if isinstance(command, c.Unrank):
        return seats.unrank(table, actor.user)
    if isinstance(command, c.Undo):
        decision = undoing.undo(table, actor, command.act, now)
    elif isinstance(command, c.Resume):
        decision = lessons.resume(table, actor.user, now)
    elif isinstance(command, c.CutShort) and actor.role is Role.OPERATOR:
        decision = lessons.cut_short(table, now)
        # Only an end that it has brought about itself can be undone.
        if (
            table.ending
            or isinstance(decision, Refusal)
            or decision.table.ending is Ending.FINISHED
        ):
            return decision
    elif table.ending:
        seat = table.seat_of(actor.user)
        if table.undoable and command == c.Leave(forced=True) and seat is not None:
            return undoing.leave_while_stopped(table, seat, now)
        return Refusal(TableFault.GONE)
    elif actor.role in (Role.CLOCK, Role.COMPUTER, Role.OPERATOR):
        decision = _for_the_house(table, actor.role, command, now)
    else:
        decision = _for_a_person(table, actor, command, now)
    if isinstance(decision, Refusal) or decision.table is table:
        return decision
    decision = Decision(seats.renamed(decision.table, actor), decision.events)
    if decision.table.stop_votes:
        decision = decision.then(stopping.recount(decision.table, now))
    if decision.table.break_votes:
        decision = decision._replace(table=breaks.recount(decision.table, now))
    if isinstance(command, _UNDOABLE) and command.undoable:
        return decision._replace(table=undoing.offered(table, decision.table, actor, command, now))
    return decision


def _for_the_house(table: AnyTable, role: Role, command: Command, now: float) -> Decision | Refusal:
    match role, command:
        case Role.CLOCK, c.Expire():
            return end(table, Ending.EXPIRED, now)
        case Role.OPERATOR, c.AskToStop():
            return end(table, Ending.STOPPED, now)
        case Role.CLOCK, c.Hurry(seconds):
            return Decision(hurried(table, seconds, now))
        case Role.CLOCK, c.Recount():
            return stopping.recount(breaks.recount(table, now), now)
        case Role.CLOCK, c.Remind() if awaits_person(table):
            return Decision(replace(table, nudged=True))
        case Role.CLOCK, c.Summon() if awaits_person(table):
            return Decision(replace(table, called=True))
        case Role.CLOCK, c.TimeOut() if awaits_person(table):
            return play.time_out(table, now)
        case Role.COMPUTER, c.ComputerMoves(moves) if awaited(table) is not None:
            return play.computer_moves(table, moves, now)
    return Refusal(TableFault.NOT_ALLOWED)


def _for_a_person(
    table: AnyTable, actor: Actor, command: Command, now: float
) -> Decision | Refusal:
    seat = table.seat_of(actor.user)
    if isinstance(command, c.Accept):
        if seat is None:
            return lobby.accept(table, actor, command.code, now)
        command = c.Join()
    unseated = Refusal(
        TableFault.BARRED if table.has_removed(actor.user) else TableFault.NOT_SEATED
    )
    if seat is None and actor.role is Role.OUTSIDER:
        return unseated
    if isinstance(command, c.Move):
        return unseated if seat is None else _move(table, seat, command, now)
    is_guest = has_host(table.home) and table.host != actor.user
    match command:
        case c.Look(at_hand=False):
            return Decision(table)
        case c.Join() if seat is None:
            return lobby.join(table, actor, now)
        case c.AskToStop() | c.Pause() if table.fixture:
            return Refusal(TableFault.PART_OF_A_NIGHT)
        case c.AskToStop() if is_guest and table.state is None:
            return Refusal(TableFault.HOST_ONLY)
        case c.AskToStop():
            return stopping.ask(table, actor, now)
        case c.Unseat() | c.Invite() | c.SetClock() | c.SetRule() if is_guest:
            return Refusal(TableFault.HOST_ONLY)
        case c.Unseat(user):
            if actor.role is not Role.ADMIN and not has_host(table.home):
                return Refusal(TableFault.ADMINS_ONLY)
            return seats.unseat(table, user, now)
        case _ if isinstance(command, _IN_THE_LOBBY) and table.state is not None:
            return Refusal(TableFault.ALREADY_BEGUN)
    if seat is None:
        return unseated
    match command:
        case c.Leave(forced=forced):
            return seats.leave(table, seat, now, forced)
        case c.Join() | c.ComeBack():
            return seats.come_back(table, seat, now)
        case c.AddComputer(level):
            return lobby.add_computer(table, level, now)
        case c.RemoveComputer():
            return lobby.remove_computer(table, now)
        case c.Begin(seed):
            return lobby.begin(table, seed, now)
        case c.Invite(code) if has_host(table.home):
            return Decision(replace(table, invitation=code, touched=now))
        case c.SetClock() | c.SetRule():
            return lobby.choose(table, command, now)
        case c.StepAway():
            return seats.step_away(table, seat, now)
        case c.Browse() | c.Look() | c.Pause() if table.state is None:
            return Refusal(TableFault.NOT_BEGUN)
        case c.Pause(on) if not table.solo:
            return (breaks.ask if on else breaks.finish)(table, seat, now)
        case c.Browse(leaf):
            return seats.browse(table, seat, leaf)
        case c.Look():
            return Decision(table)
    return Refusal(TableFault.NOT_ALLOWED)


def _move(table: AnyTable, seat: SeatId, command: c.Move, now: float) -> Decision | Refusal:
    if table.state is None:
        return Refusal(TableFault.NOT_BEGUN)
    return Refusal(TableFault.ON_BREAK) if table.on_break else play.move(table, seat, command, now)
