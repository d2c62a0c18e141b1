"""A guided game, practice, the daily puzzle and a pupil's part in a contest. None ends another."""

import hmac
from collections.abc import Callable

from tgbot.games import GAMES, LESSON
from tgbot.games.lessons import Plan, Progress
from tgbot.reception.callers import Caller
from tgbot.reception.opening import NewTables, Wanted
from tgbot.reception.outcomes import Denial, Outcome, Refused, refuse
from tgbot.reception.table_ids import TableIds
from tgbot.reception.visits import Visit, Visits
from tgbot.store.learners import WEEKS_KEPT
from tgbot.store.store import Store
from tgbot.tables.commands import Resume
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.guides import guide_to
from tgbot.tables.homes import Guided, Lesson, is_guided, lesson_of
from tgbot.tables.ids import TableId
from tgbot.tables.lessons import Learning, is_practice, lesson_at
from tgbot.tables.model import AnyTable, Seat
from tgbot.tables.timing import Timing

DAILY_DEALS = 5


class Lessons:
    def __init__(
        self,
        store: Store,
        visits: Visits,
        new_tables: NewTables,
        timing: Timing,
        new_seed: Callable[[], int],
    ) -> None:
        self._store = store
        self._ids = TableIds(store)
        self._visits = visits
        self._new_tables = new_tables
        self._timing = timing
        self._new_seed = new_seed

    async def practise(self, caller: Caller) -> Outcome | None:
        learner = await self._store.learners.read(caller.user)
        wanted = Wanted(Lesson(Plan(cards=learner.cards, weak=learner.weak)), LESSON.name)
        return await self._one_at_a_time(caller, "practice", wanted, is_practice)

    async def learn(self, caller: Caller, game: str) -> Outcome | None:
        if (guide := guide_to(game) if game in GAMES else None) is None:
            return refuse(Denial.UNKNOWN_BUTTON)
        wanted = Wanted(Guided(), game, computers=[Seat()] * (guide.players - 1))
        return await self._one_at_a_time(
            caller, f"guide {game}", wanted, lambda at: is_guided(at.home) and at.game == game
        )

    async def _one_at_a_time(
        self, caller: Caller, series: str, wanted: Wanted, is_such: Callable[[AnyTable], bool]
    ) -> Outcome | None:
        """None if another delivery of this action, or a second tap, has done it."""
        last = await self._ids.last_of(f"{series} {caller.user}")
        for visit in (await self._visits.seated(caller)).visits:
            if is_such(visit.table):
                return await self._visits.show(visit)
        if (table_id := await self._ids.id_for(caller)) is None:
            return None
        wanted = wanted._replace(id=table_id, succession=last, seed=self._new_seed())
        outcome = await self._new_tables.start(caller, wanted)
        is_late = isinstance(outcome, Refused) and outcome.reason is TableFault.OVERTAKEN
        return None if is_late else outcome

    async def daily(self, caller: Caller) -> Outcome:
        learners, day = self._store.learners, self._timing.day_of(self._store.clock())
        learner = await learners.read(caller.user)
        streak = learner.streak + 1 if learner.day == day - 1 else 1
        plan = Plan(kind="daily", deals=DAILY_DEALS, differences=False, day=day, streak=streak)
        deals = hmac.digest(await learners.secret(), f"deals {day}".encode(), "sha256")
        table_id = await self._ids.own_id(f"{day} {caller.user}")
        wanted = Wanted(Lesson(plan), LESSON.name, id=table_id, seed=int.from_bytes(deals[:7]))
        return await self._once(caller, table_id, wanted, Denial.DAILY_IS_DONE)

    async def take_part(
        self, caller: Caller, contest: Competition, table_id: TableId, note: str
    ) -> Outcome:
        programme = contest.terms
        plan = Plan(kind="contest", deals=programme.deals, differences=programme.differences)
        wanted = Wanted(
            Lesson(plan),
            LESSON.name,
            id=table_id,
            part_of=contest.id,
            seed=contest.seed,
            inviter=contest.language,
            note=note,
        )
        return await self._once(caller, table_id, wanted, Denial.CONTEST_IS_DONE)

    async def _once(
        self, caller: Caller, table_id: TableId, wanted: Wanted, when_done: Denial
    ) -> Outcome:
        visit = await self._visits.to(caller, table_id)
        if isinstance(visit, Visit) and not visit.table.ending:
            return await self._visits.show(visit)
        if isinstance(visit, Visit):
            outcome = await self._visits.execute(visit, Resume(), visit.attending)
        else:
            has_begun = await self._store.logs.opening(table_id) is not None
            outcome = await self._new_tables.start(caller, wanted._replace(reopens=has_begun))
        is_done = isinstance(outcome, Refused) and outcome.reason is TableFault.GONE
        return refuse(when_done) if is_done else outcome

    async def _going_on(self, caller: Caller) -> list[Visit]:
        visits = (await self._visits.seated(caller)).visits
        return [visit for visit in visits if lesson_of(visit.table.home)]

    async def progress(self, caller: Caller) -> Learning:
        now, learner = self._store.clock(), await self._store.learners.read(caller.user)
        weeks, cards = learner.weeks, learner.cards
        for visit in await self._going_on(caller):
            table, noted = visit.table, visit.loaded.noted.get(caller.user, Progress())
            if table.seats[0].ranked:
                week, lesson = self._timing.week_of(table.touched), lesson_at(table)
                weeks[week] = weeks.get(week, Progress()) + LESSON.progress(lesson, 0) - noted
                cards = lesson.plan.cards if is_practice(table) else cards
        this_week = self._timing.week_of(now)
        recent = [(ago, weeks.get(this_week - ago, Progress())) for ago in range(WEEKS_KEPT)]
        streak = learner.streak if learner.day >= self._timing.day_of(now) - 1 else 0
        return Learning([each for each in recent if each[1].deals], cards, streak)
