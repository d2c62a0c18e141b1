"""Runs the tables' clocks."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from tgbot.chat.background import Pump
from tgbot.chat.host import Host
from tgbot.store.connection import StoreUnavailable
from tgbot.store.formats import DamagedTable
from tgbot.store.jobs import Claimed, DueTable
from tgbot.tables.clock import TableClock


class Timekeeper:
    def __init__(self, host: Host, clock: TableClock, hearing: Callable[[], bool]) -> None:
        self._host = host
        self._clock = clock
        self._hearing = hearing
        self.pump = Pump(self._claim, self._attend, host.now)

    async def _claim(self, most: int) -> Claimed[DueTable]:
        """While players cannot be heard their clocks stand still, and it counts as an outage."""
        if not self._hearing():
            return Claimed([], inf)
        timing = self._host.timing
        return await self._host.store.jobs.claim_tables(most, timing.lease, timing.outage)

    async def _attend(self, due: DueTable) -> None:
        # The table is claimed again when its lease runs out.
        with suppress(StoreUnavailable):
            try:
                if next_at := await self._clock.attend(due):
                    self.pump.wake_at(next_at)
            except DamagedTable as damage:
                await self._host.close_damaged(damage)
