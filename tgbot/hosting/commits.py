"""Storing a table's next record, with its deadline and the deliveries that it calls for."""

import asyncio
import logging
from contextlib import suppress

from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.games.lessons import Progress
from tgbot.hosting.background import Alarm
from tgbot.store.formats import NewerFormat, breaks_only
from tgbot.store.logs import LINES_TO_PACK
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.store.tables import COMMIT_WINDOW, Commit, Handover, Loaded, Rejected, Succession
from tgbot.store.taps import Tap
from tgbot.tables import schedule
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.log import Entry, Opening
from tgbot.tables.model import AnyTable
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing
from tgbot.tables.venues import PrivateMessage, TableMessage

_log = logging.getLogger(__name__)

_LOOK_UP_SECONDS = 2 * COMMIT_WINDOW
_LOOK_UP_PAUSE = 0.1


class Commits:
    def __init__(self, store: Store, timing: Timing, delivers: bool = True) -> None:
        """Only a process that `delivers` is handed the deliveries that its commits claim."""
        self._delivers = delivers
        self._store = store
        self._timing = timing
        self.claimed: asyncio.Queue[Handover] = asyncio.Queue()
        self._logs_to_pack: asyncio.Queue[TableId] = asyncio.Queue()
        # Rings when a deadline that was set here falls due.
        self.deadline = Alarm(store.clock)

    async def save(
        self,
        record: TableRecord,
        base: Loaded | None,
        mark: int,
        log: Opening | Entry | None = None,
        resumes: bool = False,
        succession: Succession | None = None,
        noted: dict[UserId, Progress] | None = None,
        tap: tuple[UserId, Tap] | None = None,
    ) -> TableRecord | Rejected:
        """`mark` is the action's fingerprint.

        StoreUnavailable means that the record is not stored, or that Redis went away in the act
        and has not come back to say.
        """
        record = record.with_applied(mark)
        with breaks_only(record.table.id):
            due = schedule.plan(record, self._timing, self._store.clock()).at
            owed = deliveries_owed(None if resumes or not base else base.record, record)
        commit = Commit(record, due, owed, log, resumes, succession, noted, tap)
        try:
            committed = await self._store.tables.commit(commit, base, self._timing.lease)
        except StoreUnavailable:
            if not await self._was_stored(record.table.id, mark):
                raise
            return record
        if isinstance(committed, Rejected):
            return committed
        for handover in committed.handovers if self._delivers else ():
            self.claimed.put_nowait(handover)
        if committed.log_lines and (record.table.ending or not committed.log_lines % LINES_TO_PACK):
            self._logs_to_pack.put_nowait(record.table.id)
        self.deadline.set(due)
        return record

    async def pack_logs(self) -> None:
        """Apart from the commits, so that no answer waits for it."""
        while True:
            table_id = await self._logs_to_pack.get()
            try:
                with suppress(StoreUnavailable, NewerFormat):
                    await self._store.logs.pack(table_id)
            except Exception:
                _log.exception("Could not pack a log", extra={"table": table_id})

    async def _was_stored(self, table_id: TableId, mark: int) -> bool:
        """Look up an uncertain commit, until it is found or can no longer land."""
        clock = asyncio.get_running_loop().time
        began = clock()
        while (waited := clock() - began) < _LOOK_UP_SECONDS:
            with suppress(StoreUnavailable):
                if await self._store.tables.has_applied(table_id, mark):
                    return True
                if waited > COMMIT_WINDOW:
                    break
            await asyncio.sleep(_LOOK_UP_PAUSE)
        return False


def deliveries_owed(before: TableRecord | None, after: TableRecord) -> list[TableMessage]:
    """A message that follows the table is always looked at; a hand only if it may have changed."""
    old, new, messages = before.table if before else None, after.table, after.messages
    if new.state is None:
        return [each for each in messages if each.follows or each.announces or each.shown.message]
    if before is None or old is None or old.state is None or old.ending != new.ending:
        return list(messages)
    if (old.home, old.on_break, before.silenced) != (new.home, new.on_break, after.silenced):
        return list(messages)
    changed = _changed_hands(old, new)
    changed |= {page.viewer for page in before.pages} ^ {page.viewer for page in after.pages}
    return [
        each
        for each in messages
        if each.follows or each.viewer in changed or _differs(before.venue_of(each.viewer), each)
    ]


def _differs(before: PrivateMessage | None, after: TableMessage) -> bool:
    if before is after:
        return False
    return before is None or replace(after, active=before.active) != before


def _changed_hands(before: AnyTable, after: AnyTable) -> set[UserId | None]:
    """A game's method `_keeps_hands` can vouch for them all, so that none is built."""
    game = game_named(after.game)
    keeps_hands = getattr(game, "_keeps_hands", None)
    are_kept = keeps_hands and keeps_hands(before.state, after.state)
    return {
        new.user
        for number, (old, new) in enumerate(zip(before.seats, after.seats, strict=True))
        if (old is not new and replace(old, last_move=new.last_move) != new)
        or not (are_kept or game.hand(before.state, number) == game.hand(after.state, number))
    }
