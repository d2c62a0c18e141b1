"""Doing what has fallen due at a table, or in a competition."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from math import inf
from random import Random
from typing import NamedTuple

from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.background import Alarm, Pump
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.learning import note_progress
from tgbot.hosting.runner import TableRunner
from tgbot.store.formats import BrokenTable, NewerFormat, breaks_only
from tgbot.store.jobs import Claimed, DueCompetition, DueTable
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.store.tables import Loaded
from tgbot.tables import computers, ratings, schedule
from tgbot.tables.commands import (
    CLOCK,
    COMPUTER,
    Command,
    ComputerMoves,
    Expire,
    Recount,
    Remind,
    Summon,
    TimeOut,
)
from tgbot.tables.homes import group_of, is_guided
from tgbot.tables.ids import NOWHERE
from tgbot.tables.model import Ending
from tgbot.tables.rearranging import ClosePage, Lift, Ring
from tgbot.tables.schedule import Duty
from tgbot.tables.timing import HOUR, Timing
from tgbot.tables.undoing import undoable_until

log = logging.getLogger(__name__)

_COMMANDS: dict[Duty, Command] = {
    Duty.SUMMON: Summon(),
    Duty.NUDGE: Remind(),
    Duty.TIME_OUT: TimeOut(),
    Duty.RECOUNT: Recount(),
    Duty.EXPIRE: Expire(),
}


class Intake(NamedTuple):
    """Whether what players send is reaching the bot."""

    is_running: Callable[[], bool]
    # Whether all that was sent before a moment has been dealt with. It may have to find out.
    has_caught_up: Callable[[float], Awaitable[bool]]


class Deadlines:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        competitions: CompetitionRunner,
        alarm: Alarm,
        timing: Timing,
        chance: Random,
        intake: Intake,
    ) -> None:
        self._store = store
        self._tables = tables
        self._competitions = competitions
        self._timing = timing
        self._chance = chance
        self._intake = intake
        self.pump = Pump(self._claim, self._attend, alarm)

    async def _claim(self, most: int) -> Claimed[DueTable | DueCompetition]:
        """While no updates are taken, all clocks stand still, and it counts as an outage."""
        if not self._intake.is_running():
            return Claimed([], inf)
        timing = self._timing
        return await self._store.jobs.claim_due(most, timing.deadline_lease, timing.outage)

    async def _attend(self, due: DueTable | DueCompetition) -> None:
        if isinstance(due, DueTable):
            await self._attend_table(due)
            return
        with suppress(StoreUnavailable, NewerFormat):
            await self._competitions.do_duty(due.id)

    async def _attend_table(self, due: DueTable) -> None:
        # In either case the table is claimed again when its lease runs out.
        with suppress(StoreUnavailable, TableSetAside):
            loaded = await self._tables.load(due.table_id)
            if loaded is None:
                await self._store.tables.remove(due.table_id)
                return
            try:
                next_at = await self._do_duty(loaded, due.resumed)
            except BrokenTable as trouble:
                raise await self._tables.quarantine.set_aside(trouble) from None
            if next_at is not None:
                await self._store.jobs.postpone(due.table_id, loaded.revision, next_at)
                self.pump.alarm.set(next_at)

    async def _do_duty(self, loaded: Loaded, resumed: float) -> float | None:
        """Returns when to look again, unless a commit has settled that.

        Nothing is tried twice: a player may have moved at the last moment, and that commit has
        set the next deadline.
        """
        now = self._store.clock()
        with breaks_only(loaded.table.id):
            plan = schedule.plan(loaded.record, self._timing, now, resumed)
        if plan.duty is Duty.CLEAR_AWAY:
            return await self._clear_away(loaded, resumed)
        if plan.duty is Duty.LOOK_AGAIN or plan.at > now:
            return plan.at
        if plan.duty is Duty.COMPUTER_MOVE:
            # A busy worker may think for seconds, and would then be too late every time.
            loaded.commit_by = inf
            outcome = await self._tables.attempt(loaded, COMPUTER, await self._think(loaded))
        elif plan.duty is Duty.LIFT:
            outcome = await self._tables.attempt(loaded, CLOCK, None, [Lift()])
        elif plan.duty is Duty.DROP_PAGES:
            lapsed = [ClosePage(page.viewer) for page in loaded.record.pages if page.until <= now]
            outcome = await self._tables.attempt(loaded, CLOCK, None, lapsed)
        elif plan.duty is Duty.SUMMON or await self._intake.has_caught_up(plan.at):
            rings = plan.duty in (Duty.SUMMON, Duty.NUDGE)
            venue = schedule.where_to_call(loaded.record, self._timing) if rings else None
            calls = [Ring(venue.key)] if venue else []
            outcome = await self._tables.attempt(loaded, CLOCK, _COMMANDS[plan.duty], calls)
        else:
            return self._store.clock() + self._timing.first_retry
        return None if outcome else now

    async def _think(self, loaded: Loaded) -> ComputerMoves:
        moves = []
        with breaks_only(loaded.table.id):
            for move in computers.moves_of(loaded.table, self._chance):
                moves.append(move)
                # Other tables go on between one move and the next.
                await asyncio.sleep(0)
        return ComputerMoves(tuple(moves))

    async def _clear_away(self, loaded: Loaded, resumed: float) -> float | None:
        """Count the result, then delete the table once its last message is delivered."""
        record, table, now = loaded.record, loaded.table, self._store.clock()
        try:
            if not loaded.counted and not await self._count(loaded):
                return now
        except NewerFormat as error:
            log.warning("A result waits to be counted: %s", error, extra={"table": table.id})
            return now + min(max(self._timing.lease, now - table.touched), HOUR)
        if now < (until := undoable_until(table)):
            return until
        expires = schedule.expires_at(record, self._timing, resumed)
        is_result = table.ending is Ending.FINISHED
        if now >= expires:
            if is_result and any(map(record.unannounced, record.messages)):
                log.warning("A result could not be announced in time", extra={"table": table.id})
        elif record.silenced and is_result:
            # The result is still announced if the bot gets its voice back in time.
            return expires
        if await self._store.tables.clear_away(loaded, unless_owed=now < expires):
            return None
        return schedule.next_look(table, now)

    async def _count(self, loaded: Loaded) -> bool:
        """False if the table has changed since it was read."""
        table, group = loaded.table, group_of(loaded.table.home)
        if is_guided(table.home):
            return True
        await self._competitions.table_ended(table)
        if not await note_progress(self._store, loaded, self._timing):
            return False
        if table.ending is not Ending.FINISHED:
            return True
        # A table that belongs to no group counts for each player alone.
        chat = group.place.chat if group else NOWHERE
        update = partial(ratings.after_game, table)
        return await self._store.standings.count(table, chat, loaded.revision, update)
