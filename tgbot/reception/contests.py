"""Opening a contest, enrolling in it, ending it, and taking that back."""

from collections.abc import Callable
from hmac import compare_digest
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.hosting.runner import TableRunner, new_table_id
from tgbot.metrics import Metrics
from tgbot.reception import intents
from tgbot.reception.callers import Caller, Sender
from tgbot.reception.gate import Gate
from tgbot.reception.limits import EDIT, MESSAGE
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.playing import new_invitation
from tgbot.reception.profiles import Profiles
from tgbot.reception.table_ids import TableIds
from tgbot.reception.visits import Visits
from tgbot.store.contests import StoredContest
from tgbot.store.store import Store
from tgbot.tables.commands import OPERATOR, Undo
from tgbot.tables.contests import MOST_DEALS, Contest, Pupil
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, TableId
from tgbot.tables.timing import DAY
from tgbot.tables.undoing import UNDO_SECONDS

_LIFE = 7 * DAY
# No report is ever dropped, so whoever never takes theirs cannot go on opening contests.
_MOST_LETTERS_WAITING = 100


class Enrolment(NamedTuple):
    contest: Contest
    # The pupil's own.
    table: TableId
    language: str


class Contests:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        gate: Gate,
        visits: Visits,
        profiles: Profiles,
        metrics: Metrics,
        new_seed: Callable[[], int],
    ) -> None:
        self._store = store
        self._ids = TableIds(store)
        self._tables = tables
        self._gate = gate
        self._visits = visits
        self._profiles = profiles
        self._metrics = metrics
        self._new_seed = new_seed

    async def open(self, caller: Caller, deals: int) -> Refused | None:
        store, language = self._store, await self._profiles.chat_language(caller)
        if await store.mail.count(caller.private_place.chat) >= _MOST_LETTERS_WAITING:
            return refuse(Denial.REPORTS_WAIT)
        self._gate.charge(caller, MESSAGE)
        if await store.contests.at(caller.place):
            return refuse(Denial.CONTEST_IS_OPEN)
        if fault := await store.controls.admit():
            self._metrics.turned_away(fault)
            return refuse(fault)
        contest = Contest(
            id=new_table_id(),
            code=new_invitation(),
            opener=caller.user,
            opener_name=caller.name,
            place=caller.place,
            language=language,
            seed=self._new_seed(),
            closes=store.clock() + _LIFE,
            deals=deals,
        )
        if await store.contests.open(contest):
            return None
        await store.controls.give_back()
        return refuse(Denial.CONTEST_IS_OPEN)

    async def enrol(self, caller: Caller, contest_id: TableId, code: str) -> Enrolment | Refused:
        contests = self._store.contests
        stored = await contests.read(contest_id)
        if not stored or stored.ended:
            return refuse(Denial.CONTEST_IS_OVER)
        if not compare_digest(code.encode(errors="replace"), stored.contest.code.encode()):
            return refuse(Denial.CONTEST_IS_OVER)
        table_id = await self._ids.own_id(f"{contest_id} {caller.user}")
        if not await contests.join(contest_id, caller.user, Pupil(caller.name, table_id)):
            return refuse(Denial.CONTEST_IS_FULL)
        # Only now can its settings no longer change.
        contest = (await contests.read(contest_id) or stored).contest
        return Enrolment(
            contest, table_id, await self._profiles.own_language(caller, contest.language)
        )

    async def count(self, caller: Caller, contest_id: TableId) -> tuple[int, int] | Refused:
        """How many have joined, and how many finished."""
        stored = await self._open_here(caller, contest_id)
        return stored if isinstance(stored, Refused) else (len(stored.pupils), stored.finished)

    async def change(self, caller: Caller, intent: intents.SetContest) -> Refused | None:
        stored = await self._open_here(caller, intent.contest)
        if isinstance(stored, Refused):
            return stored
        if caller.user != stored.contest.opener:
            return refuse(Denial.OPENER_ONLY)
        self._gate.charge(caller, EDIT)
        changed = replace(stored.contest, deals=min(intent.deals, MOST_DEALS))
        if not intent.deals:
            changed = replace(stored.contest, differences=intent.differences)
        is_changed = await self._store.contests.change(changed)
        return None if is_changed else refuse(Denial.CONTEST_HAS_BEGUN)

    async def _open_here(self, caller: Caller, contest_id: TableId) -> StoredContest | Refused:
        stored = await self._store.contests.read(contest_id)
        if stored and not stored.ended and stored.contest.place.chat == caller.place.chat:
            return stored
        return refuse(Denial.CONTEST_IS_OVER)

    async def refusal_to_end(self, caller: Caller, contest_id: TableId) -> Refused | None:
        stored = await self._open_here(caller, contest_id)
        if isinstance(stored, Refused):
            return stored
        is_opener = caller.user == stored.contest.opener
        may_end = is_opener or await self._visits.is_admin(caller, caller.place)
        return None if may_end else refuse(Denial.OPENER_ONLY)

    async def end(self, caller: Caller, contest_id: TableId, undoable: bool) -> Refused | None:
        if refused := await self.refusal_to_end(caller, contest_id):
            return refused
        by = caller.user if caller.sender is Sender.PERSON else NOBODY
        until = self._store.clock() + UNDO_SECONDS if undoable else 0
        await self._store.contests.end(contest_id, by if undoable else NOBODY, until)
        return None

    async def undo_end(self, caller: Caller, contest_id: TableId) -> Refused | None:
        stored = await self._store.contests.read(contest_id)
        is_here = stored and stored.contest.place.chat == caller.place.chat
        if stored and is_here and not stored.ended:
            return refuse(TableFault.UNDONE_ALREADY)
        if not stored or not is_here or self._store.clock() >= stored.undo_until:
            return refuse(TableFault.TOO_LATE_TO_UNDO)
        by_an_admin = stored.undo_by == NOBODY and await self._visits.is_admin(caller, caller.place)
        if caller.user != stored.undo_by and not by_an_admin:
            return refuse(TableFault.NOT_YOURS_TO_UNDO)
        self._gate.charge(caller, MESSAGE)
        if not stored.reported:
            # Its tables are being stopped at this very moment.
            return refuse(Denial.TOO_FAST)
        if await self._store.contests.at(caller.place):
            return refuse(Denial.CONTEST_IS_OPEN)
        # The contest comes last, so that after a failure the button can be pressed again.
        pupils = [pupil.table for pupil in stored.pupils.values()]
        await self._tables.execute_all(pupils, OPERATOR, Undo("stop"))
        is_open = await self._store.contests.reopen(stored.contest)
        return None if is_open else refuse(Denial.CONTEST_IS_OPEN)
