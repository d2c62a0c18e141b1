"""A caller at a table. Every command of a person goes through `Visits.execute`."""

from dataclasses import dataclass
from typing import NamedTuple

from tgbot.games.interface import Refusal
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.runner import Executed, TableRunner
from tgbot.reception import access
from tgbot.reception.access import Belonging, Wish
from tgbot.reception.callers import Caller, Sender
from tgbot.reception.gate import Gate, TooFast
from tgbot.reception.language import Speaker
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Denial, Granted, Outcome, Refused, refuse
from tgbot.reception.telegram import Groups
from tgbot.store.store import Store
from tgbot.store.tables import Loaded
from tgbot.tables.commands import Actor, Command, Look
from tgbot.tables.competitions.commands import FromPeople
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import group_of, is_side_table, whereabouts
from tgbot.tables.ids import ChatId, SeatId, TableId
from tgbot.tables.model import AnyTable
from tgbot.tables.places import ChatPlace
from tgbot.tables.rearranging import Attend, Reopen, Repost, VenueChange
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import BOARD


@dataclass(slots=True)
class Visit:
    """A table as it was read for one caller."""

    caller: Caller
    loaded: Loaded
    # Of what they alone see of it.
    language: str
    # They have just been found to belong to its home, at the table that it follows.
    is_let_in: bool = False

    @property
    def record(self) -> TableRecord:
        return self.loaded.record

    @property
    def table(self) -> AnyTable:
        return self.loaded.table

    @property
    def seat(self) -> SeatId | None:
        return self.table.seat_of(self.caller.user)

    @property
    def place_written(self) -> ChatPlace:
        """Whose allowance a change to the table spends."""
        board = self.record.board
        return board.place if board else self.caller.place

    @property
    def attending(self) -> Attend:
        return Attend(self.caller.user, there=self.caller.in_private)


class Seated(NamedTuple):
    visits: list[Visit]
    # They have a seat at a table that is set aside, too.
    some_aside: bool


class Admission(NamedTuple):
    actor: Actor
    # They may be an admin, but Telegram would not say.
    is_doubtful: bool


class Visits:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        gate: Gate,
        groups: Groups,
        default_language: str,
    ) -> None:
        self._store = store
        self._tables = tables
        self._gate = gate
        self._groups = groups
        self._default_language = default_language

    def of(self, caller: Caller, loaded: Loaded) -> Visit:
        speaker = Speaker(loaded.own_language, caller.app_language)
        language = speaker.language_at(loaded.record, caller.user, self._default_language)
        return Visit(caller, loaded, language)

    async def to(self, caller: Caller, table_id: TableId) -> Visit | Refused:
        move = self._gate.double_taps.move_of(caller)
        loaded = move.take_table(table_id) if move else None
        loaded = loaded or await self._tables.load_for(table_id, caller.user, caller.action)
        return self.of(caller, loaded) if loaded else refuse(TableFault.GONE)

    async def here(self, caller: Caller) -> Visit | None:
        """To the table in the caller's own place."""
        loaded = await self._tables.load_at(caller.place, caller.user)
        return self.of(caller, loaded) if loaded else None

    async def in_the_way(self, caller: Caller) -> Visit | None:
        """The same. One that is set aside is not in the way of another."""
        try:
            return await self.here(caller)
        except TableSetAside:
            return None

    async def limit_bystander(self, caller: Caller, subject: str) -> None:
        """Raises TooFast. Old buttons stay in a group, and anyone can keep pressing one."""
        if caller.place.private or self._gate.limits.may_ask_again(
            caller.place, caller.user, subject
        ):
            return
        here = await self.in_the_way(caller)
        if here is None or here.seat is None:
            raise TooFast

    async def seated(self, caller: Caller, besides: TableId | None = None) -> Seated:
        every_id = await self._store.tables.of_person(caller.user)
        table_ids = [each for each in every_id if each != besides]
        found = await self._tables.load_all(table_ids, caller.user)
        return Seated([self.of(caller, each) for each in found], len(found) < len(table_ids))

    async def in_chat(self, caller: Caller, chat: ChatId) -> list[Visit]:
        found = await self._tables.load_all(await self._store.tables.in_chat(chat), caller.user)
        return [self.of(caller, each) for each in found]

    async def beside(self, caller: Caller, place: ChatPlace) -> list[Visit]:
        """The side tables of a group or topic that have not ended."""
        return [
            visit
            for visit in (() if place.private else await self.in_chat(caller, place.chat))
            if is_side_table(visit.table.home) and not visit.table.ending
            if whereabouts(visit.table.home).topic == place.topic
        ]

    async def admit(
        self, caller: Caller, table: AnyTable, wish: Wish, is_let_in: bool = False
    ) -> Admission | Refusal:
        """`access` decides. This only asks Telegram what that needs to know."""
        stands = access.belonging(table, caller, wish, self._store.controls.blocked)
        if is_let_in and stands in (Belonging.OUTSIDE, Belonging.UNSURE):
            stands = Belonging.INSIDE
        is_doubtful = False
        if group := group_of(table.home):
            as_admin = access.matters_to_be_admin(table, wish)
            stands, is_doubtful = await self._look_up(caller, group.place, stands, as_admin)
        actor = access.admit(table, caller, wish, stands)
        return actor if isinstance(actor, Refusal) else Admission(actor, is_doubtful)

    async def admit_to(
        self, caller: Caller, competition: Competition, wish: FromPeople, has_link: bool
    ) -> Admission | Refusal:
        """The same for a competition."""
        stands = access.belonging_to(competition, caller, has_link, self._store.controls.blocked)
        is_doubtful = False
        if not competition.place.private:
            as_admin = access.matters_to_be_admin_of(competition, caller, wish)
            stands, is_doubtful = await self._look_up(caller, competition.place, stands, as_admin)
        actor = access.actor_for(caller, stands)
        return actor if isinstance(actor, Refusal) else Admission(actor, is_doubtful)

    async def _look_up(
        self, caller: Caller, group: ChatPlace, stands: Belonging, as_admin: bool
    ) -> tuple[Belonging, bool]:
        """How they stand by Telegram's word, and whether it would not say if they are an admin."""
        if stands is Belonging.UNSURE:
            self._may_look_up(caller, group)
            is_member = await self._groups.is_member(group.chat, caller.user)
            stands = {True: Belonging.INSIDE, False: Belonging.OUTSIDE, None: stands}[is_member]
        if stands is not Belonging.INSIDE or not as_admin:
            return stands, False
        is_admin = await self.is_admin(caller, group)
        return Belonging.ADMIN if is_admin else stands, is_admin is None

    async def is_admin(self, caller: Caller, place: ChatPlace) -> bool | None:
        """Everyone is the admin of their own private chat. None if Telegram will not say."""
        if place.private or caller.sender is not Sender.PERSON:
            return caller.sender is not Sender.CHANNEL
        self._may_look_up(caller, place)
        return await self._groups.is_admin(place.chat, caller.user)

    async def unless_admin(self, caller: Caller, place: ChatPlace) -> Refused | None:
        is_admin = await self.is_admin(caller, place)
        if is_admin:
            return None
        return refuse(Denial.ADMINS_UNKNOWN if is_admin is None else TableFault.ADMINS_ONLY)

    def _may_look_up(self, caller: Caller, place: ChatPlace) -> None:
        if not self._gate.limits.may_look_up(place, caller.user):
            raise TooFast

    async def execute(self, visit: Visit, command: Command, *changes: VenueChange) -> Outcome:
        caller, table_id = visit.caller, visit.table.id
        admitted = await self.admit(caller, visit.table, command, visit.is_let_in)
        if isinstance(admitted, Refusal):
            await self._gate.forbid(caller.action)
            return Refused(admitted, None, visit.language)
        move = self._gate.double_taps.move_of(caller)
        outcome = await self._tables.execute(
            table_id,
            admitted.actor,
            command,
            *changes,
            action=caller.action,
            loaded=visit.loaded,
            tap=move.tap if move else None,
        )
        if move and outcome.events:
            move.is_stored = True
        board = outcome.record.venue(BOARD) if outcome.record else None
        if board and board.shut and board.place.chat == caller.place.chat:
            # Someone can act here, so perhaps the bot can too.
            await self._tables.rearrange([table_id], Reopen(board.place.chat))
        return _answer(visit, command, outcome, admitted)

    async def foresee(self, visit: Visit, command: Command) -> Outcome:
        """What a command would lead to. Nothing is stored."""
        admitted = await self.admit(visit.caller, visit.table, command)
        if isinstance(admitted, Refusal):
            return Refused(admitted, None, visit.language)
        outcome = await self._tables.foresee(visit.loaded, admitted.actor, command)
        return _answer(visit, command, outcome, admitted)

    async def show(self, visit: Visit) -> Outcome:
        """Bring the table up where the caller is. A page shows it by itself."""
        caller, changes = visit.caller, list[VenueChange]()
        if caller.in_private:
            changes = [Repost(caller.place.chat, topic=caller.place.topic), visit.attending]
        elif not caller.place.private:
            changes = [Repost(whereabouts(visit.table.home).chat)]
        if changes:
            self._gate.charge(caller, MESSAGE)
        return await self.execute(visit, Look(), *changes)

    async def rearrange(self, visit: Visit, *changes: VenueChange) -> TableRecord | None:
        return next(iter(await self._tables.rearrange([visit.table.id], *changes)), None)


def _answer(visit: Visit, command: Command, outcome: Executed, admitted: Admission) -> Outcome:
    if refusal := outcome.refusal:
        if refusal.reason is TableFault.ADMINS_ONLY and admitted.is_doubtful:
            refusal = Refusal(Denial.ADMINS_UNKNOWN)
        return Refused(refusal, outcome.record, visit.language, command)
    assert outcome.record is not None
    return Granted(outcome.record, visit.language, command, outcome.events, outcome.repeated)
