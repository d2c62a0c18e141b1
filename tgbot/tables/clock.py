"""Doing what has fallen due at a table."""

from functools import partial
from random import Random

from tgbot.store.formats import damaging
from tgbot.store.jobs import DueTable, Job, Kind
from tgbot.store.records import AnyTable, Ending
from tgbot.store.store import Store
from tgbot.store.tables import Loaded
from tgbot.tables import play, ratings, schedule
from tgbot.tables.keeper import Keeper, hand_jobs
from tgbot.tables.progress import end
from tgbot.tables.schedule import Duty
from tgbot.tables.timing import Timing


class TableClock:
    def __init__(self, store: Store, keeper: Keeper, timing: Timing, chance: Random) -> None:
        self._store = store
        self._keeper = keeper
        self._timing = timing
        self._chance = chance

    async def attend(self, due: DueTable) -> float | None:
        """Returns when to look again, unless a commit has settled that."""
        loaded = await self._store.tables.load(due.table_id)
        if loaded is None:
            await self._store.tables.remove(due.table_id)
            return None
        now = self._store.clock()
        with damaging(due.table_id):
            plan = schedule.plan(loaded.table, loaded.board, self._timing, now, due.resumed)
        if plan.duty is Duty.CLEAR_AWAY:
            next_at = await self._clear_away(loaded, due.resumed)
        elif plan.duty is Duty.LOOK_AGAIN or plan.at > now:
            next_at = plan.at
        else:
            await self._keeper.change(due.table_id, partial(self._act, due.resumed), loaded=loaded)
            return None
        if next_at is not None:
            await self._store.jobs.postpone(due.table_id, loaded.revision, next_at)
        return next_at

    def _act(self, resumed: float, loaded: Loaded) -> AnyTable:
        """Plans afresh: after a conflict, the player may have moved at the last moment."""
        table, now = loaded.table, self._store.clock()
        plan = schedule.plan(table, loaded.board, self._timing, now, resumed)
        match plan.duty if plan.at <= now else Duty.LOOK_AGAIN:
            case Duty.COMPUTER_MOVE:
                return play.computer_moves(table, self._chance, now)
            case Duty.NUDGE:
                return play.nudge(table)
            case Duty.TIME_OUT:
                return play.time_out(table, now)
            case Duty.EXPIRE:
                return end(table, Ending.EXPIRED, now)
            case _:
                return table

    async def _clear_away(self, loaded: Loaded, resumed: float) -> float | None:
        """Count the result, then delete the table once its last message is delivered."""
        table, now = loaded.table, self._store.clock()
        if table.ending is Ending.FINISHED and not loaded.counted:
            update = partial(ratings.after_game, table)
            if not await self._store.standings.count(table, loaded.revision, update):
                return now
        expires = schedule.expires_at(table, self._timing, resumed)
        if now >= expires:
            await self._store.tables.remove(table.id)
            return None
        if table.silenced and table.ending is Ending.FINISHED:
            # The result is still announced if the bot gets its voice back in time.
            return expires
        if await self._store.tables.remove(
            table.id, [Job(Kind.BOARD, table.id), *hand_jobs(table)]
        ):
            return None
        return schedule.next_look(table, now)
