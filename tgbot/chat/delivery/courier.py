"""Runs deliveries under their leases, each as a task of its own, so no chat waits for another."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from tgbot.chat.background import Pump
from tgbot.chat.delivery.board import deliver_board
from tgbot.chat.delivery.hand import deliver_hand
from tgbot.chat.delivery.mail import deliver_mail
from tgbot.chat.host import Host
from tgbot.store.connection import StoreUnavailable
from tgbot.store.formats import DamagedTable
from tgbot.store.jobs import Claimed, Errand, Kind, Progress
from tgbot.store.records import AnyTable, Shown
from tgbot.store.tables import Committed

_REPORT_ATTEMPTS = 300
_REPORT_PAUSE = 0.1


class Courier:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.pump = Pump(self._claim, self._run, host.now)

    def take_on(self, table: AnyTable, committed: Committed) -> None:
        """Start the deliveries that a commit has claimed, without reading the table again."""
        for errand in committed.errands:
            in_hand = (table, committed.board) if errand.job.kind is Kind.BOARD else None
            self.pump.tasks.start(self._run(errand, in_hand))

    async def _claim(self, most: int) -> Claimed[Errand]:
        return await self._host.store.jobs.claim_deliveries(most, self._host.timing.lease)

    async def _run(self, errand: Errand, in_hand: tuple[AnyTable, Shown] | None = None) -> None:
        # The errand is claimed again when its lease runs out.
        with suppress(StoreUnavailable):
            progress = await self._step(errand, in_hand)
            while await self._report(errand, progress):
                progress = await self._step(errand._replace(abandoned=False), None)
            if progress.next_at is not None:
                self.pump.wake_at(progress.next_at)

    async def _step(self, errand: Errand, in_hand: tuple[AnyTable, Shown] | None) -> Progress:
        host, job = self._host, errand.job
        if job.kind is Kind.MAIL:
            return await deliver_mail(host, job.chat)
        try:
            if in_hand:
                return await deliver_board(host, *in_hand)
            loaded = await host.store.tables.load(job.table_id, job.chat)
            if loaded is None:
                return Progress()
            if errand.abandoned:
                # Its last edit may have landed without being recorded.
                loaded.board = replace(loaded.board, digest=0)
                loaded.hand = replace(loaded.hand, digest=0)
            if job.kind is Kind.BOARD:
                return await deliver_board(host, loaded.table, loaded.board)
            return await deliver_hand(host, loaded, job.chat)
        except DamagedTable as damage:
            await host.close_damaged(damage)
            return Progress()

    async def _report(self, errand: Errand, progress: Progress) -> bool:
        """Outwaits a short outage, since a write that goes unrecorded is made again."""
        for _ in range(_REPORT_ATTEMPTS):
            with suppress(StoreUnavailable):
                return await self._host.store.jobs.report(errand, progress, self._host.timing.lease)
            # That try may have run, and used up the flag which says that more is owed.
            progress = Progress(progress.shown, self._host.now())
            await asyncio.sleep(_REPORT_PAUSE)
        return False
