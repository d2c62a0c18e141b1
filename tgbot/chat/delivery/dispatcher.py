"""Runs deliveries under their leases, each as a task of its own, so no chat waits for another."""

import asyncio
import logging
import time
from contextlib import suppress
from math import inf

from msgspec.structs import replace

from tgbot.chat.delivery.board import deliver_board
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.hand import deliver_hand
from tgbot.chat.delivery.mail import deliver_mail
from tgbot.chat.delivery.poster import deliver_poster
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.background import Alarm, Pump
from tgbot.store.formats import BrokenTable, NewerFormat
from tgbot.store.jobs import Advance, Claimed, Delivery, Job, JobKind
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.table_fields import Address, IndexEntry
from tgbot.store.tables import Handover
from tgbot.tables.ids import ChatId, UserId, is_foreign
from tgbot.tables.places import ChatPlace
from tgbot.tables.venues import BOARD, HandMessage

log = logging.getLogger(__name__)

_REPORT_ATTEMPTS = 300
_REPORT_PAUSE = 0.1
# While moves come so close together, their deliveries are gathered, and share their trips to Redis.
_BUSY_SECONDS = 0.1
_GATHERING_SECONDS = 0.015


class Dispatcher:
    def __init__(self, courier: Courier, claimed: asyncio.Queue[Handover], alarm: Alarm) -> None:
        self._courier = courier
        self._claimed = claimed
        self.pump = Pump(self._claim, self._run, alarm)

    async def take_handovers(self) -> None:
        """Start the deliveries that this worker's commits have claimed."""
        last_began = -inf
        while True:
            first = await self._claimed.get()
            is_busy = time.monotonic() - last_began < _BUSY_SECONDS
            gathering = _GATHERING_SECONDS if is_busy else 0
            # As one of the tasks, so that a worker that is stopping waits for it.
            await self.pump.tasks.start(self._start_batch(first, gathering))
            last_began = time.monotonic()

    async def _start_batch(self, first: Handover, gathering: float) -> None:
        # The answers to their presses leave first.
        await asyncio.sleep(gathering)
        handovers = [first]
        while not self._claimed.empty():
            handovers.append(self._claimed.get_nowait())
        for handover in handovers:
            self.pump.tasks.start(self._run(handover.delivery, handover))

    async def _claim(self, most: int) -> Claimed[Delivery]:
        return await self._courier.store.jobs.claim_deliveries(most, self._courier.timing.lease)

    async def _run(self, delivery: Delivery, handover: Handover | None = None) -> None:
        # It is claimed again when its lease runs out.
        with suppress(StoreUnavailable):
            progress = await self._step(delivery, handover)
            while await self._report(delivery, progress):
                progress = await self._step(delivery._replace(abandoned=False), None)
            if progress.next_at is not None:
                self.pump.alarm.set(progress.next_at)

    async def _step(self, delivery: Delivery, handover: Handover | None) -> Advance:
        courier, job = self._courier, delivery.job
        try:
            if job.kind is JobKind.MAIL:
                return await deliver_mail(courier, job.chat)
            if job.kind is JobKind.POSTER:
                return await deliver_poster(courier, job.table_id, delivery.abandoned)
            try:
                return await self._update_venue(delivery, handover)
            except BrokenTable as trouble:
                raise await courier.tables.quarantine.set_aside(trouble) from None
        except TableSetAside as aside:
            return await self._tell(job, aside)
        except NewerFormat as error:
            log.warning("Leaving a delivery to a later release: %s", error)
            return Advance(next_at=courier.now() + courier.timing.longest_retry)

    async def _update_venue(self, delivery: Delivery, handover: Handover | None) -> Advance:
        courier, job = self._courier, delivery.job
        if handover:
            record, language = handover.record, handover.own_language
        elif loaded := await courier.tables.load(job.table_id, UserId(job.chat)):
            record, language = loaded.record, loaded.own_language
        else:
            return Advance()
        if (venue := record.venue(job.venue)) is None:
            return Advance()
        if handover:
            venue = replace(venue, shown=handover.shown)
        if delivery.abandoned:
            # Its last edit may have landed without being recorded.
            venue = replace(venue, shown=replace(venue.shown, digest=0))
        if isinstance(venue, HandMessage):
            return await deliver_hand(courier, record, venue, language)
        return await deliver_board(courier, record, venue, language)

    async def _tell(self, job: Job, aside: TableSetAside) -> Advance:
        """Nothing else is owed meanwhile: a table that resumes is delivered afresh everywhere."""
        courier, tables = self._courier, self._courier.store.tables
        if aside.since > courier.now():
            return Advance(next_at=aside.since)
        if job.venue != BOARD:
            return Advance()
        entry = await tables.index_entry(job.table_id)
        for place, language in _where_to_tell(await tables.addresses(job.table_id), entry):
            voice = courier.voice(language, place)
            await courier.letters.tell_set_aside(job.table_id, place, voice)
        return Advance()

    async def _report(self, delivery: Delivery, progress: Advance) -> bool:
        """Outwaits a short outage, since a write that goes unrecorded is made again."""
        courier = self._courier
        for _ in range(_REPORT_ATTEMPTS):
            with suppress(StoreUnavailable):
                return await courier.store.jobs.report(delivery, progress, courier.timing.lease)
            # That try may have run, and used up the flag which says that more is owed.
            progress = Advance(progress.shown, courier.now())
            await asyncio.sleep(_REPORT_PAUSE)
        return False


def _where_to_tell(
    addresses: list[Address], entry: IndexEntry | None
) -> list[tuple[ChatPlace, str]]:
    """In its group if it has one, and else in each person's private chat."""
    language = entry.language if entry else ""
    if addresses:
        shared = [each for each in addresses if not each.viewer]
        return [(each.place, each.language or language) for each in shared or addresses]
    if entry is None:
        return []
    if entry.place.chat and not is_foreign(entry.place.chat):
        return [(entry.place, language)]
    return [(ChatPlace(ChatId(int(user))), language) for user in entry.people]
