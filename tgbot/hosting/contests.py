"""Where a contest meets its tables. Each step may be repeated."""

import logging
from contextlib import suppress

from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.runner import TableRunner
from tgbot.store.clock import Clock
from tgbot.tables.commands import OPERATOR, AskToStop, CutShort, Undo
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import Answers, Competition, Entrant
from tgbot.tables.lessons import lesson_at, with_last_answer
from tgbot.tables.log import LogDoesNotReplay
from tgbot.tables.model import AnyTable
from tgbot.tables.timing import HOUR

log = logging.getLogger(__name__)


class ContestTables:
    def __init__(self, tables: TableRunner, clock: Clock) -> None:
        self._tables = tables
        self._clock = clock

    @staticmethod
    def handed_in_by(table: AnyTable) -> commands.Fact:
        return commands.TableEnded(table.id, _answers_at(table))

    async def so_far(self, contest: Competition) -> list[commands.Fact]:
        playing = [each.table for each in contest.entrants if not contest.has_finished(each)]
        return [self.handed_in_by(each.table) for each in await self._tables.load_all(playing)]

    async def put_out(self, entrant: Entrant) -> None:
        # The second is for a table that they have just stopped, and could bring back.
        for stop in (AskToStop(), CutShort()):
            await self._tables.execute_all([entrant.table], OPERATOR, stop)

    async def settle(self, contest: Competition) -> commands.Settle | None:
        """Stop its tables, or bring them back. None while one that is set aside is awaited."""
        closing, answers, waits = contest.closing, {}, False
        if closing:
            stop = CutShort(undoable=self._clock() < closing.undo_until)
            for entrant in contest.entrants:
                try:
                    answers[entrant.table] = await self._stop(entrant, stop)
                except TableSetAside as aside:
                    waits |= self._is_worth_waiting(aside, entrant)
        else:
            tables = [each.table for each in contest.entrants if each.user not in contest.departed]
            await self._tables.execute_all(tables, OPERATOR, Undo("stop"))
        return None if waits else commands.Settle(contest.times_ended, bool(closing), answers)

    def _is_worth_waiting(self, aside: TableSetAside, entrant: Entrant) -> bool:
        if self._clock() - aside.since < HOUR:
            return True
        log.warning("A contest's report lacks a pupil's marks", extra={"table": entrant.table})
        return False

    async def _stop(self, entrant: Entrant, stop: CutShort) -> Answers:
        table = (await self._tables.execute(entrant.table, OPERATOR, stop)).table
        answers = _answers_at(table) if table else entrant.answers
        if len(answers.sheet) == len(answers.marks) and (table or answers.marks):
            return answers
        # An earlier release kept no sums, and may not have handed over the marks. The log has both.
        with suppress(LogDoesNotReplay):
            replayed = await self._tables.ended(entrant.table)
            if replayed and len(lesson_at(replayed).marks) >= len(answers.marks):
                return _answers_at(replayed)
        return answers


def _answers_at(table: AnyTable) -> Answers:
    lesson = with_last_answer(lesson_at(table))
    is_whole = len(lesson.sheet) == len(lesson.marks)
    return Answers(lesson.marks, lesson.sheet if is_whole else ())
