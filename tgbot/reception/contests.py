"""Opening a contest, and everything that a person can ask of one."""

from collections.abc import Callable

from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.reception.callers import Caller
from tgbot.reception.desk import Desk, new_competition
from tgbot.reception.gate import Gate
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.table_ids import TableIds
from tgbot.reception.visits import Visits
from tgbot.store.store import Store
from tgbot.tables.commands import OPERATOR, CutShort
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import Competition, CompetitionFault, Contest
from tgbot.tables.ids import TableId

# No report is ever dropped, so whoever never takes theirs cannot go on opening contests.
_MOST_LETTERS_WAITING = 100


class Contests(Desk):
    OF_NIGHTS, OVER = False, CompetitionFault.OVER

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
        super().__init__(competitions, gate, visits)
        self._store = store
        self._ids = TableIds(store)
        self._tables = tables
        self._profiles = profiles
        self._metrics = metrics
        self._new_seed = new_seed

    async def open(self, caller: Caller, deals: int) -> Refused | None:
        store = self._store
        language = await self._profiles.chat_language(caller)
        if await store.mail.count(caller.private_place.chat) >= _MOST_LETTERS_WAITING:
            return refuse(Denial.REPORTS_WAIT)
        self._gate.charge(caller, MESSAGE)
        if await self._competitions.open_at(caller.place):
            return refuse(CompetitionFault.PLACE_TAKEN)
        if fault := await store.controls.admit():
            self._metrics.turned_away(fault)
            return refuse(fault)
        competition = new_competition(
            caller, Contest(deals), language, self._new_seed(), store.clock()
        )
        if refusal := await self._competitions.open(competition):
            await store.controls.give_back()
            return Refused(refusal)
        return None

    async def enter(
        self, caller: Caller, contest_id: TableId, code: str | None = None
    ) -> Competition | Refused:
        """With no `code`, by a button: in its group, or of someone who has entered before."""
        competition = await self._find(contest_id, code)
        if competition is None or competition.closing:
            return refuse(CompetitionFault.OVER)
        table_id = await self._ids.own_id(f"{contest_id} {caller.user}")
        if not competition.entrant(caller.user) and await self._store.logs.opening(table_id):
            # They have erased their data since. They know the deals, so cannot begin again.
            return refuse(Denial.CONTEST_IS_DONE)
        entry = commands.Enter(table_id)
        return await self._ask(caller, competition, entry, has_link=code is not None)

    async def catch_up(self, contest_id: TableId, table_id: TableId) -> None:
        """For a table that has just been opened, which an end at that very moment has missed."""
        held = await self._competitions.load(contest_id)
        if held is None or held.competition.closing:
            await self._tables.execute_all([table_id], OPERATOR, CutShort())

    async def results(self, caller: Caller, contest_id: TableId) -> Competition | Refused:
        """For its opener, in private: as they stand, or as it ended."""
        found = await self.execute(caller, contest_id, commands.Look(at_results=True))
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
            if each.opener == caller.user and not each.is_night
            if caller.in_private or (each.place.chat == caller.place.chat and not each.closing)
        ]
        return sorted(own, key=lambda each: (each.closing is not None, -each.opened))
