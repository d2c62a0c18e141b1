"""The way of a command to a competition, and what falls due in one."""

import asyncio
import logging
from collections.abc import Iterable
from weakref import WeakValueDictionary

from tgbot.games.interface import Refusal
from tgbot.hosting.background import Alarm
from tgbot.hosting.contests import ContestTables
from tgbot.hosting.nights import NightTables
from tgbot.hosting.runner import TableRunner
from tgbot.store.clock import Clock
from tgbot.store.competitions import BrokenCompetition, Held
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.store.tables import Rejected
from tgbot.tables.commands import CLOCK, OPERATOR, Actor, Role
from tgbot.tables.competitions import commands, schedule
from tgbot.tables.competitions.decide import decide
from tgbot.tables.competitions.model import Competition, CompetitionFault
from tgbot.tables.competitions.nights.calendar import following
from tgbot.tables.competitions.nights.model import NightFault
from tgbot.tables.competitions.schedule import Duty
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import ChatId, TableId, UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import HOUR, Timing

log = logging.getLogger(__name__)

_ATTEMPTS = 20


class CompetitionRunner:
    """Its methods raise NewerFormat for a competition that a later release has written."""

    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        timing: Timing,
        deadlines: Alarm,
        deliveries: Alarm,
        calendar: Clock,
    ) -> None:
        """`calendar` tells the true time, from which the store's steady clock may have parted."""
        self.calendar = calendar
        self._nights = NightTables(tables, store.clock)
        self._contests = ContestTables(tables, store.clock)
        self._store = store
        self._timing = timing
        self._deadlines = deadlines
        self._deliveries = deliveries
        # A class that comes at once takes turns, rather than undo each other's attempts.
        self._queues: WeakValueDictionary[TableId, asyncio.Lock] = WeakValueDictionary()

    async def load(self, competition_id: TableId) -> Held | None:
        try:
            return await self._store.competitions.load(competition_id)
        except BrokenCompetition:
            log.exception("A competition cannot be read", extra={"table": competition_id})
            await self._store.competitions.set_aside(competition_id, self._store.clock() + HOUR)
            return None

    async def open_at(self, place: ChatPlace, of_nights: bool = False) -> Held | None:
        held = await self.last_at(place, of_nights)
        return held if held and not held.competition.closing else None

    async def last_at(self, place: ChatPlace, of_nights: bool) -> Held | None:
        last = await self._store.competitions.last_at(place, of_nights)
        held = await self.load(last) if last else None
        return held if held and held.competition.place.chat == place.chat else None

    async def of_person(self, user: UserId, chat: ChatId | None = None) -> list[Competition]:
        theirs = await self._load_all(await self._store.competitions.listed_for(user))
        return [each for each in theirs if chat in (None, each.place.chat)]

    async def in_chat(self, chat: ChatId) -> list[Competition]:
        """One from before format 5 is not listed for its group until it has changed."""
        kept = self._store.competitions
        ids = {*await kept.listed_for(chat), await kept.last_at(ChatPlace(chat))}
        return [each for each in await self._load_all(filter(None, ids)) if each.place.chat == chat]

    async def _load_all(self, ids: Iterable[TableId]) -> list[Competition]:
        return [held.competition for each in ids if (held := await self.load(each))]

    async def open(self, competition: Competition) -> Refusal | None:
        rejected = await self._save(competition, None)
        return rejected and _refusal(rejected, competition)

    def foresee(
        self, competition: Competition, actor: Actor, command: commands.Command
    ) -> Competition | Refusal:
        return decide(competition, actor, command, self._store.clock(), self._skew())

    def _skew(self) -> float:
        return self._store.clock() - self.calendar()

    async def execute(
        self, competition_id: TableId, actor: Actor, command: commands.Command
    ) -> Competition | Refusal:
        """On return the change is stored, with its deadline and its delivery."""
        async with self._queues.setdefault(competition_id, asyncio.Lock()):
            for _ in range(_ATTEMPTS):
                if (held := await self.load(competition_id)) is None:
                    return Refusal(CompetitionFault.OVER)
                after = self.foresee(held.competition, actor, command)
                if isinstance(after, Refusal) or after == held.competition:
                    return after
                rejected = await self._save(after, held)
                if rejected is not Rejected.CONFLICT:
                    return _refusal(rejected, after) if rejected else after
        raise StoreUnavailable(f"{competition_id} changed under {_ATTEMPTS} attempts in a row")

    async def tell_all(
        self, competitions: Iterable[Competition], fact: commands.Fact, actor: Actor = OPERATOR
    ) -> None:
        for each in competitions:
            await self.execute(each.id, actor, fact)

    async def _save(self, after: Competition, base: Held | None) -> Rejected | None:
        now = self._store.clock()
        due = _next_look(after, schedule.plan(after, now, self._skew()).at, now)
        is_news = schedule.is_news(base.competition if base else None, after)
        rejected = await self._store.competitions.commit(after, base, max(due, now), is_news)
        self._deadlines.set(due)
        if is_news:
            self._deliveries.set(now)
        return rejected

    async def table_ended(self, table: AnyTable) -> None:
        kind = self._nights if table.fixture else self._contests
        if table.part_of and (fact := kind.handed_in_by(table)):
            await self.execute(table.part_of, OPERATOR, fact)

    async def person_left(self, chat: ChatId, user: UserId) -> None:
        for each in await self.of_person(user, chat):
            after = await self.execute(each.id, Actor(Role.OUTSIDER, user), commands.Depart())
            if isinstance(after, Refusal) or after.is_night:
                continue
            if user in after.departed and (entrant := after.entrant(user)):
                await self._contests.put_out(entrant)

    async def as_it_stands(self, competition: Competition) -> Competition:
        """With what has been done at the tables that are still in play. Nothing is stored."""
        for fact in await self._tables_of(competition).so_far(competition):
            after = self.foresee(competition, OPERATOR, fact)
            competition = competition if isinstance(after, Refusal) else after
        return competition

    async def do_duty(self, competition_id: TableId) -> None:
        """Each step may be repeated. One that is left undone comes again with the next lease."""
        kept, now = self._store.competitions, self._store.clock()
        if (held := await self.load(competition_id)) is None:
            await kept.set_aside(competition_id, now + HOUR)
            return
        competition = held.competition
        duty, at = schedule.plan(competition, now, self._skew())
        if at > now:
            await kept.postpone(held, _next_look(competition, at, now))
            self._deadlines.set(at)
        elif isinstance(duty, commands.Step):
            await self._take_step(competition, duty)
        elif duty is Duty.LOOK_IN:
            night = competition.night
            is_late = now >= night.time_is_up_at(night.rounds[-1])
            for fact in await self._nights.look_in(competition, is_late):
                await self.execute(competition_id, CLOCK, fact)
        elif duty is Duty.SETTLE:
            await self._settle(competition)
        elif duty is Duty.CLEAR_AWAY:
            if not await kept.clear_away(held):
                await kept.postpone(held, now + self._timing.first_retry)
        else:
            command = commands.End() if duty is Duty.END else commands.Recount()
            await self.execute(competition_id, CLOCK, command)

    async def _take_step(self, competition: Competition, step: commands.Step) -> None:
        taken = await self.execute(
            competition.id, CLOCK, commands.NightStep(step, competition.night)
        )
        if isinstance(taken, Refusal):
            hold_up = commands.NightStep(commands.Step.HOLD_UP, competition.night)
            await self.execute(competition.id, CLOCK, hold_up)

    async def _settle(self, competition: Competition) -> None:
        if settle := await self._tables_of(competition).settle(competition):
            if competition.is_night and competition.closing:
                await self._open_next_week(competition.id)
            await self.execute(competition.id, CLOCK, settle)

    async def _open_next_week(self, last_id: TableId) -> None:
        """The last is read afresh, in case someone has erased their data meanwhile."""
        held, now = await self.load(last_id), self._store.clock()
        if held and (next_week := following(held.competition, now, self.calendar())):
            # If it is refused, it is there already, or someone has just opened another.
            await self.open(next_week)

    def _tables_of(self, competition: Competition) -> ContestTables | NightTables:
        return self._nights if competition.is_night else self._contests


def _next_look(competition: Competition, due: float, now: float) -> float:
    """The two clocks may part further while a night waits for its day."""
    return min(due, now + HOUR) if competition.is_night and not competition.closing else due


def _refusal(rejected: Rejected, competition: Competition) -> Refusal:
    if rejected in (Rejected.BUSY, Rejected.DRAINING):
        return Refusal(TableFault[rejected.name])
    return Refusal(NightFault.IS_OPEN if competition.is_night else CompetitionFault.PLACE_TAKEN)
