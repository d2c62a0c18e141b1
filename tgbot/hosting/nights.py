"""Where a night meets its tables. Each step may be repeated."""

import logging
from contextlib import suppress

from msgspec.structs import replace

from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.runner import Executed, TableRunner
from tgbot.store.clock import Clock
from tgbot.store.tables import Succession
from tgbot.tables.commands import CLOCK, OPERATOR, CutShort, Hurry, Undo
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.model import HURRIED_TURN, Heat, HeatResult
from tgbot.tables.competitions.nights.rounds import drawn, result_of
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import InGroup, beside
from tgbot.tables.ids import TableId, private_chat_of
from tgbot.tables.log import LogDoesNotReplay
from tgbot.tables.model import AnyTable, Fixture, Seat, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import MINUTE
from tgbot.tables.venues import own_message, shared_messages

log = logging.getLogger(__name__)

# For a table that is set aside to be mended, before the night goes on without it.
_PATIENCE = 3 * MINUTE


class NightTables:
    def __init__(self, tables: TableRunner, clock: Clock) -> None:
        self._tables = tables
        self._clock = clock

    async def settle(self, competition: Competition) -> commands.Settle:
        """Stop the round's tables, or see that each is open and in play."""
        night, closing, in_private = competition.night, competition.closing, False
        heats = _in_play(competition)
        if closing:
            stop = CutShort(undoable=self._clock() < closing.undo_until)
            await self._tables.execute_all([each.table for each in heats], OPERATOR, stop)
        for heat in () if closing else heats:
            with suppress(TableSetAside):
                in_private = await self._open_or_revive(competition, heat)
        return commands.Settle(
            competition.times_ended, bool(closing), round=len(night.rounds), in_private=in_private
        )

    async def _open_or_revive(self, competition: Competition, heat: Heat) -> bool:
        """True if it is played in private."""
        if loaded := await self._tables.load(heat.table):
            if loaded.table.ending:
                await self._tables.execute(heat.table, OPERATOR, Undo("stop"))
            return loaded.record.board is None
        if competition.night.rounds[-1].on_board:
            refusal = (await self._open(competition, heat, on_board=True)).refusal
            if refusal is None or refusal.reason is not TableFault.PLACE_TAKEN:
                return False
        await self._open(competition, heat, on_board=False)
        return True

    async def _open(self, competition: Competition, heat: Heat, on_board: bool) -> Executed:
        record = _record_for(competition, heat, on_board, self._clock())
        seed = int.from_bytes(drawn(competition, f"deal {heat.table}")[:7])
        # This outlives the table, so it cannot be opened again once it has been cleared away.
        once = Succession(f"heat-{heat.table}", None)
        return await self._tables.open(record, f"heat:{heat.table}", seed, once)

    async def look_in(
        self, competition: Competition, is_late: bool
    ) -> tuple[commands.HeatsEnded, commands.LookedIn]:
        """A table hands in its own result. This finds those that never will."""
        pages: dict[TableId, int] = {}
        results: dict[TableId, HeatResult] = {}
        for heat in _in_play(competition):
            try:
                table = await self._table(heat.table, is_late)
            except TableSetAside as aside:
                if self._clock() - aside.since < _PATIENCE:
                    continue
                table = None
            if table and not table.ending:
                pages[heat.table] = stamp_of(table).page
            elif result := table and result_of(table):
                results[heat.table] = result
            else:
                log.warning("A night counts a table as a draw", extra={"table": heat.table})
                results[heat.table] = HeatResult()
        return commands.HeatsEnded(results), commands.LookedIn(pages)

    @staticmethod
    def handed_in_by(table: AnyTable) -> commands.Fact | None:
        result = result_of(table)
        return commands.HeatsEnded({table.id: result}) if result else None

    async def so_far(self, competition: Competition) -> list[commands.Fact]:
        found = await self._tables.load_all(each.table for each in _in_play(competition))
        return [commands.LookedIn({each.table.id: stamp_of(each.table).page for each in found})]

    async def _table(self, table_id: TableId, is_late: bool) -> AnyTable | None:
        hurry = Hurry(HURRIED_TURN) if is_late else None
        if table := (await self._tables.execute(table_id, CLOCK, hurry)).table:
            return table
        with suppress(LogDoesNotReplay):
            table = await self._tables.ended(table_id)
        return table if table and table.ending else None


def _in_play(competition: Competition) -> list[Heat]:
    round_ = competition.night.playing
    return [each for each in round_.heats if not each.result] if round_ else []


def _record_for(competition: Competition, heat: Heat, on_board: bool, now: float) -> TableRecord:
    night, language = competition.night, competition.language
    group = InGroup(competition.place, language, competition.title, "", competition.former_chat)
    home, round_ = group if on_board else beside(group), night.rounds[-1]
    people = [competition.entrant(user) for user in heat.players]
    table: AnyTable = Table(
        id=heat.table,
        game=night.game,
        home=home,
        part_of=competition.id,
        fixture=Fixture(len(night.rounds), round_.heats.index(heat) + 1, round_.is_final),
        options=night.options,
        seats=tuple(Seat(each.user, each.name) if each else Seat() for each in people),
        leader=heat.leader,
        touched=now,
    )
    # Each one's first message rings. The night's own message speaks for a side table.
    calls = (
        replace(
            own_message(home, each.user, ChatPlace(private_chat_of(each.user)), language),
            app_language=each.app_language,
            reposts=1,
            call=1,
        )
        for each in filter(None, people)
    )
    return TableRecord(table, (*(shared_messages(home) if on_board else ()), *calls))
