"""What a button at a table asks for, as a command."""

import secrets
from collections.abc import Callable
from typing import assert_never

from tgbot.games.interface import Refusal
from tgbot.reception import intents
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller, FromGroup, FromInline, FromPage
from tgbot.reception.gate import Gate
from tgbot.reception.limits import EDIT
from tgbot.reception.outcomes import Denial, Granted, Outcome, Refused, refuse
from tgbot.reception.seating import Seating
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.tables import commands, play
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import ByLink, Guided, InGroup, Inline, Lesson, SideTable, Solo
from tgbot.tables.ids import NOBODY, SeatId
from tgbot.tables.model import AnyTable, Seat, Stamp
from tgbot.tables.places import ChatPlace
from tgbot.tables.preferences import TURN_CHOICES
from tgbot.tables.progress import stamp_of
from tgbot.tables.rearranging import Attend, CatchUp, Note, Repost, ShowOptions, VenueChange
from tgbot.tables.venues import InlineMessage


def new_invitation() -> str:
    return secrets.token_urlsafe(12)


def marked_seat(table: AnyTable, mark: int) -> Seat:
    """An empty seat if nobody has this mark."""
    marked = (
        seat for seat in table.seats if seat.user and intents.mark_of(table.id, seat.user) == mark
    )
    return next(marked, Seat())


class Playing:
    def __init__(
        self,
        store: Store,
        gate: Gate,
        visits: Visits,
        seating: Seating,
        new_seed: Callable[[], int],
    ) -> None:
        self._store = store
        self._gate = gate
        self._visits = visits
        self._seating = seating
        self._new_seed = new_seed

    async def ask(self, caller: Caller, intent: intents.AtTable) -> Outcome:
        if isinstance(intent, intents.Accept):
            return await self._seating.follow_link(caller, intent.table, intent.code)
        if isinstance(intent, intents.Undo) and intent.user not in (NOBODY, caller.user):
            return refuse(TableFault.NOT_YOURS_TO_UNDO)
        visit = await self._visits.to(caller, intent.table)
        if isinstance(visit, Refused):
            return (
                refuse(TableFault.TOO_LATE_TO_UNDO) if isinstance(intent, intents.Undo) else visit
            )
        return await self.ask_at(visit, intent)

    async def ask_at(self, visit: Visit, intent: intents.AtTable) -> Outcome:
        execute, seating = self._visits.execute, self._seating
        match intent:
            case intents.Play(page=page, moves=moves, move=move, seat=seat):
                whose = None if seat == intents.ANY_SEAT else SeatId(seat)
                return await self._move(visit, commands.Move(move, Stamp(page, moves), whose))
            case intents.Prefer(move=move):
                return await self._move(visit, commands.Move(move))
            case intents.Pause(on=on):
                self._gate.charge(visit.caller, EDIT, visit.place_written)
                return await execute(visit, commands.Pause(on))
            case intents.Glance():
                return await execute(visit, commands.Look(at_hand=True))
            case intents.ShowActions():
                return await execute(visit, commands.Look())
            case intents.PostBoard():
                return await self._visits.show(visit)
            case intents.SendHand():
                return await self.send_hand(visit)
            case intents.Browse(leaf=leaf):
                return await execute(visit, commands.Browse(leaf))
            case intents.Join():
                return await seating.sit_down(visit, commands.Join())
            case intents.ComeBack():
                return await execute(visit, commands.ComeBack())
            case intents.Leave():
                return await seating.part(visit, commands.Leave())
            case intents.Stop():
                return await seating.part(visit, commands.AskToStop())
            case intents.Undo(act=act):
                return await seating.undo(visit, act)
            case intents.Unseat(mark=mark):
                return await seating.unseat(visit, marked_seat(visit.table, mark).user or NOBODY)
            case intents.Begin():
                await self.note_alias(visit.caller)
                return await execute(visit, commands.Begin(self._new_seed()), visit.attending)
        return await self._in_the_lobby(visit, intent)

    async def _in_the_lobby(self, visit: Visit, intent: intents.AtTable) -> Outcome:
        """Each of these costs an edit, and can be pressed without end."""
        execute = self._visits.execute
        self._gate.charge(visit.caller, EDIT, visit.place_written)
        match intent:
            case intents.AddComputer(level=level):
                return await execute(visit, commands.AddComputer(level))
            case intents.RemoveComputer():
                return await execute(visit, commands.RemoveComputer())
            case intents.ShowOptions(shown=shown):
                return await self._show_options(visit, shown)
            case intents.SetLink(on=on):
                invite = commands.Invite(new_invitation() if on else "")
                return await execute(visit, invite, Repost(visit.caller.place.chat))
            case intents.TableClock(seconds=seconds) if seconds in TURN_CHOICES:
                return await self._choose(visit, commands.SetClock(seconds))
            case intents.TableRule(rule=rule, on=on):
                return await self._choose(visit, commands.SetRule(rule, on))
        return refuse(Denial.UNKNOWN_BUTTON)

    async def _show_options(self, visit: Visit, shown: bool) -> Outcome:
        caller, record = visit.caller, visit.record
        venue = record.venue_of(caller.user) if caller.in_private else record.board
        if visit.table.state is not None and not isinstance(venue, InlineMessage):
            return Refused(Refusal(TableFault.ALREADY_BEGUN), record, visit.language)
        if visit.seat is None or venue is None:
            return Refused(Refusal(TableFault.NOT_SEATED), record, visit.language)
        return await self._visits.execute(visit, commands.Look(), ShowOptions(venue.key, shown))

    async def foresee(
        self, caller: Caller, intent: intents.Stop | intents.Leave | intents.Unseat
    ) -> Visit | Refused:
        """The table as it stands, or the refusal that is to be expected."""
        visit = await self._visits.to(caller, intent.table)
        if isinstance(visit, Refused):
            return visit
        command: commands.Command = commands.Leave()
        if isinstance(intent, intents.Stop):
            command = commands.AskToStop()
        elif isinstance(intent, intents.Unseat):
            command = commands.Unseat(marked_seat(visit.table, intent.mark).user or NOBODY)
        foreseen = await self._visits.foresee(visit, command)
        return foreseen if isinstance(foreseen, Refused) else visit

    async def _move(self, visit: Visit, command: commands.Move) -> Outcome:
        """Even a refused press in the hand shows that its owner wants to play there."""
        caller, table = visit.caller, visit.table
        refusal = play.unfair(table.game, table.seats, table.options, command.move)
        if refusal and visit.seat is not None:
            return Refused(refusal, visit.record, visit.language, command)
        own = visit.record.venue_of(caller.user) if caller.in_private else None
        lags = own is not None and own.follows and own.shown.stamp != stamp_of(table)
        changes: list[VenueChange] = [visit.attending, *[CatchUp(caller.user)] * lags]
        outcome = await self._visits.execute(visit, command, Note(caller.user), *changes)
        if isinstance(outcome, Refused) and own and (lags or not own.follows):
            await self._visits.rearrange(visit, *changes)
        has_no_newer = isinstance(caller.origin, FromPage) or (
            own and lags and command.seen == own.shown.stamp
        )
        if isinstance(outcome, Refused) and outcome.reason is TableFault.OLD_PAGE and has_no_newer:
            outcome.refusal = Refusal(Denial.CATCHING_UP)
        return outcome

    async def send_hand(self, visit: Visit) -> Outcome:
        caller, look = visit.caller, commands.Look(at_hand=True)
        self._gate.charge(caller, EDIT)
        # From an inline message, this is the way to carry on in private.
        carry_on = [Attend(caller.user, there=True)] * isinstance(caller.origin, FromInline)
        return await self._visits.execute(visit, look, Repost(caller.private_place.chat), *carry_on)

    async def play_here(self, visit: Visit) -> Outcome:
        """The hand that was pressed follows the game from now on."""
        self._gate.charge(visit.caller, EDIT)
        return await self._visits.execute(visit, commands.Look(at_hand=True), visit.attending)

    async def _choose(self, visit: Visit, choice: commands.SetClock | commands.SetRule) -> Outcome:
        """It becomes a chat's setting too, and so is for admins alone where settings are."""
        chats, place = self._store.chats, _keeper_of_settings(visit)
        is_guarded = place and (await chats.read(place.chat)).preferences.admins_only
        if (
            place
            and is_guarded
            and (refused := await self._visits.unless_admin(visit.caller, place))
        ):
            return refused
        outcome = await self._visits.execute(visit, choice)
        if place and isinstance(outcome, Granted):
            with if_possible():
                if isinstance(choice, commands.SetRule):
                    await chats.set_rule(place.chat, choice.rule, choice.on)
                else:
                    await chats.set_turn_seconds(place.chat, choice.turn_seconds)
        return outcome

    async def note_alias(self, caller: Caller) -> None:
        """Inline messages in this group must not spend its allowance a second time."""
        if isinstance(caller.origin, FromGroup) and caller.origin.alias:
            await self._store.budgets.share(caller.origin.alias, caller.place.chat)


def _keeper_of_settings(visit: Visit) -> ChatPlace | None:
    match home := visit.table.home:
        case InGroup():
            return home.place
        case Solo() | ByLink():
            return visit.caller.private_place
        case SideTable() | Inline() | Lesson() | Guided():
            return None
    assert_never(home)
