"""A table that cannot be read, played or drawn is set aside whole, and resumes when it can."""

import logging
import secrets
from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.hosting.commits import Commits
from tgbot.metrics import Metrics
from tgbot.store.formats import BrokenTable, ForeignTable, breaks_only
from tgbot.store.store import Store
from tgbot.store.tables import Loaded, Rejected
from tgbot.tables import computers, seats
from tgbot.tables.ids import TableId
from tgbot.tables.progress import awaited
from tgbot.tables.rearranging import Restart, rearranged
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)


class TableSetAside(Exception):  # noqa: N818
    """Its players are owed word of it from `since`. `fresh` if this is the first that is known."""

    def __init__(self, table_id: TableId, since: float, fresh: bool) -> None:
        super().__init__(f"table {table_id} is set aside")
        self.table_id = table_id
        self.since = since
        self.fresh = fresh


class Quarantine:
    def __init__(
        self,
        store: Store,
        commits: Commits,
        timing: Timing,
        metrics: Metrics,
        draw_everywhere: Callable[[TableRecord], object],
    ) -> None:
        """`draw_everywhere` raises if some venue of a table cannot be drawn."""
        self._store = store
        self._commits = commits
        self._timing = timing
        self._metrics = metrics
        self._draw_everywhere = draw_everywhere

    async def set_aside(self, trouble: BrokenTable) -> TableSetAside:
        table_id, now, timing = trouble.table_id, self._store.clock(), self._timing
        foreign = isinstance(trouble, ForeignTable)
        start = now + timing.foreign_grace if foreign else now
        fresh, since = await self._store.tables.set_aside(table_id, start)
        if fresh and foreign:
            why = trouble.__cause__
            log.warning("Setting a table aside: %s", why, extra={"table": table_id})
        elif fresh:
            self._metrics.error("table")
            log.error("Setting a table aside", extra={"table": table_id}, exc_info=trouble)
        return TableSetAside(table_id, since, fresh)

    async def resume(self, loaded: Loaded) -> None:
        """Raises BrokenTable while the cause remains, or another table has taken its place."""
        record, now = loaded.record, self._store.clock()
        assert loaded.aside_from is not None
        with breaks_only(record.table.id):
            self._rehearse(record)
        for user in loaded.erased:
            record = replace(record, table=seats.unrank(record.table, user).table)
        if noticed := loaded.aside_from <= now:
            record = rearranged(record, Restart(), now)
        stored = await self._commits.save(record, loaded, secrets.randbits(48), resumes=True)
        if isinstance(stored, Rejected) and stored is not Rejected.CONFLICT:
            raise BrokenTable(record.table.id)
        if noticed and stored is not Rejected.CONFLICT:
            log.info("A table that was set aside resumes", extra={"table": record.table.id})

    def _rehearse(self, record: TableRecord) -> None:
        """Do all that the table may need next, and store none of it."""
        table = record.table
        self._draw_everywhere(record)
        if (seat := awaited(table)) is not None:
            game = game_named(table.game)
            game.time_out(table.state)
            if table.seats[seat].playing:
                game.apply(table.state, seat, game.legal_moves(table.state, seat)[0])
            else:
                computers.think(table, Random())
