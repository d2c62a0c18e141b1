"""Opening a contest, and everything that a person can ask of one."""

from collections.abc import Callable
from hmac import compare_digest

from tgbot.games.interface import Refusal
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner, new_table_id
from tgbot.i18n.direction import tidy_name
from tgbot.metrics import Metrics
from tgbot.reception.callers import LONGEST_TITLE, Caller, FromGroup
from tgbot.reception.gate import Gate
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.playing import new_invitation
from tgbot.reception.profiles import Profiles
from tgbot.reception.table_ids import TableIds
from tgbot.reception.visits import Visits
from tgbot.store.store import Store
from tgbot.tables.commands import OPERATOR, CutShort, Role
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.decide import decide
from tgbot.tables.competitions.model import Competition, CompetitionFault, Contest
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId

# No report is ever dropped, so whoever never takes theirs cannot go on opening contests.
_MOST_LETTERS_WAITING = 100


class Contests:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        competitions: CompetitionRunner,
        gate: Gate,
        visits: Visits,
        profiles: Profiles,
        metrics: Metrics,
        new_seed: Callable[[], int],
    ) -> None:
        self._store = store
        self._ids = TableIds(store)
        self._tables = tables
        self._competitions = competitions
        self._gate = gate
        self._visits = visits
        self._profiles = profiles
        self._metrics = metrics
        self._new_seed = new_seed

    async def open(self, caller: Caller, deals: int) -> Refused | None:
        store, origin = self._store, caller.origin
        language = await self._profiles.chat_language(caller)
        if await store.mail.count(caller.private_place.chat) >= _MOST_LETTERS_WAITING:
            return refuse(Denial.REPORTS_WAIT)
        self._gate.charge(caller, MESSAGE)
        if await self._competitions.open_at(caller.place):
            return refuse(CompetitionFault.PLACE_TAKEN)
        if fault := await store.controls.admit():
            self._metrics.turned_away(fault)
            return refuse(fault)
        competition = Competition(
            id=new_table_id(),
            code=new_invitation(),
            programme=Contest(deals),
            seed=self._new_seed(),
            opener=caller.user,
            opener_name=caller.name,
            place=caller.place,
            title=tidy_name(origin.title, LONGEST_TITLE) if isinstance(origin, FromGroup) else "",
            language=language,
            opened=store.clock(),
        )
        if refusal := await self._competitions.open(competition):
            await store.controls.give_back()
            return Refused(refusal)
        return None

    async def foresee(
        self, caller: Caller, contest_id: TableId, command: commands.FromPeople
    ) -> Competition | Refused:
        """What a command would lead to. Nothing is stored."""
        return await self._ask(caller, contest_id, command, stores=False)

    async def execute(
        self, caller: Caller, contest_id: TableId, command: commands.FromPeople, cost: float = 0
    ) -> Competition | Refused:
        """Only what is granted costs anything."""
        return await self._ask(caller, contest_id, command, stores=True, cost=cost)

    async def _ask(
        self,
        caller: Caller,
        contest_id: TableId,
        command: commands.FromPeople,
        stores: bool,
        cost: float = 0,
        has_link: bool = False,
    ) -> Competition | Refused:
        if (held := await self._competitions.load(contest_id)) is None:
            is_undo = isinstance(command, commands.UndoEnd)
            return refuse(TableFault.TOO_LATE_TO_UNDO if is_undo else CompetitionFault.OVER)
        admitted = await self._visits.admit_to(caller, held.competition, command, has_link)
        if isinstance(admitted, Refusal):
            return Refused(admitted)
        if caller.user in held.competition.departed and admitted.actor.role is not Role.OUTSIDER:
            # A large group posts no message when someone joins.
            await self._competitions.execute(contest_id, admitted.actor, commands.Return())
        after = decide(held.competition, admitted.actor, command, self._store.clock())
        if stores and not isinstance(after, Refusal):
            if cost:
                self._gate.charge(caller, cost)
            after = await self._competitions.execute(contest_id, admitted.actor, command)
        if not isinstance(after, Refusal):
            return after
        needs_admin = after.reason in (CompetitionFault.OPENER_ONLY, TableFault.ADMINS_ONLY)
        is_unsure = needs_admin and admitted.is_doubtful
        return refuse(Denial.ADMINS_UNKNOWN) if is_unsure else Refused(after)

    async def enter(
        self, caller: Caller, contest_id: TableId, code: str | None = None
    ) -> Competition | Refused:
        """With no `code`, by a button: in its group, or of someone who has entered before."""
        if (held := await self._competitions.load(contest_id)) is None:
            return refuse(CompetitionFault.OVER)
        competition, typed = held.competition, (code or "").encode(errors="replace")
        if competition.closing or not (
            code is None or compare_digest(typed, competition.code.encode())
        ):
            return refuse(CompetitionFault.OVER)
        table_id = await self._ids.own_id(f"{contest_id} {caller.user}")
        if not competition.entrant(caller.user) and await self._store.logs.opening(table_id):
            # They have erased their data since. They know the deals, so cannot begin again.
            return refuse(Denial.CONTEST_IS_DONE)
        entry = commands.Enter(table_id)
        return await self._ask(caller, contest_id, entry, stores=True, has_link=code is not None)

    async def catch_up(self, contest_id: TableId, table_id: TableId) -> None:
        """For a table that has just been opened, which an end at that very moment has missed."""
        held = await self._competitions.load(contest_id)
        if held is None or held.competition.closing:
            await self._tables.execute_all([table_id], OPERATOR, CutShort())

    async def results(self, caller: Caller, contest_id: TableId) -> Competition | Refused:
        """For its opener, in private: as they stand, or as it ended."""
        found = await self.foresee(caller, contest_id, commands.Look(at_results=True))
        if isinstance(found, Refused) or found.has_result or not caller.in_private:
            return found
        if found.closing:
            return refuse(CompetitionFault.UNSETTLED)
        return await self._competitions.as_it_stands(found)

    async def opened_by(self, caller: Caller) -> list[Competition]:
        """The open ones first, and the newest. A group is shown only its own, that are open."""
        own = [
            each
            for each in await self._competitions.of_person(caller.user)
            if each.opener == caller.user
            if caller.in_private or (each.place.chat == caller.place.chat and not each.closing)
        ]
        return sorted(own, key=lambda each: (each.closing is not None, -each.opened))

    async def here(self, caller: Caller) -> TableId | None:
        held = await self._competitions.open_at(caller.place)
        return held.competition.id if held else None
