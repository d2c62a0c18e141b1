"""Runs deliveries under their leases, each as a task of its own, so no chat waits for another."""

import asyncio
import logging
from contextlib import suppress

from msgspec.structs import replace

from tgbot.chat.delivery.board import deliver_board
from tgbot.chat.delivery.hand import deliver_hand
from tgbot.chat.delivery.mail import deliver_mail
from tgbot.chat.front import ChatFront
from tgbot.chat.venues import Kind as VenueKind
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.background import Alarm, Pump
from tgbot.hosting.commits import Handover
from tgbot.store.formats import BrokenTable, NewerFormat
from tgbot.store.jobs import Claimed, Delivery, Job, Kind, Progress
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.ids import ChatId, UserId, is_foreign
from tgbot.tables.venues import BOARD, Place

log = logging.getLogger(__name__)

_REPORT_ATTEMPTS = 300
_REPORT_PAUSE = 0.1


class Dispatcher:
    def __init__(self, front: ChatFront, claimed: asyncio.Queue[Handover], alarm: Alarm) -> None:
        self._front = front
        self._claimed = claimed
        self.pump = Pump(self._claim, self._run, alarm)

    async def take_handovers(self) -> None:
        """Start the deliveries that this worker's commits have claimed."""
        while True:
            handover = await self._claimed.get()
            self.pump.tasks.start(self._run(handover.delivery, handover))

    async def _claim(self, most: int) -> Claimed[Delivery]:
        return await self._front.store.jobs.claim_deliveries(most, self._front.timing.lease)

    async def _run(self, delivery: Delivery, handover: Handover | None = None) -> None:
        # It is claimed again when its lease runs out.
        with suppress(StoreUnavailable):
            progress = await self._step(delivery, handover)
            while await self._report(delivery, progress):
                progress = await self._step(delivery._replace(abandoned=False), None)
            if progress.next_at is not None:
                self.pump.alarm.set(progress.next_at)

    async def _step(self, delivery: Delivery, handover: Handover | None) -> Progress:
        front, job = self._front, delivery.job
        try:
            if job.kind is Kind.MAIL:
                return await deliver_mail(front, job.chat)
            try:
                return await self._update_venue(delivery, handover)
            except BrokenTable as trouble:
                raise await front.tables.quarantine.set_aside(trouble) from None
        except TableSetAside as aside:
            return await self._tell(job, aside)
        except NewerFormat as error:
            log.warning("Leaving a delivery to a later release: %s", error)
            return Progress(next_at=front.now() + front.timing.longest_retry)

    async def _update_venue(self, delivery: Delivery, handover: Handover | None) -> Progress:
        front, job = self._front, delivery.job
        venue = handover.record.venue(job.venue) if handover else None
        if venue and venue.kind == VenueKind.LINK:
            return Progress()
        if handover and venue and not venue.viewer:
            return await deliver_board(front, handover.record, replace(venue, shown=handover.shown))
        loaded = await front.tables.load(job.table_id, UserId(job.chat))
        if loaded is None or (venue := loaded.record.venue(job.venue)) is None:
            return Progress()
        if delivery.abandoned:
            # Its last edit may have landed without being recorded.
            venue = replace(venue, shown=replace(venue.shown, digest=0))
        deliver = deliver_hand if venue.kind == VenueKind.HAND else deliver_board
        return await deliver(front, loaded.record, venue, loaded.own_language)

    async def _tell(self, job: Job, aside: TableSetAside) -> Progress:
        """Nothing else is owed meanwhile: a table that resumes is delivered afresh everywhere."""
        front, tables = self._front, self._front.store.tables
        if aside.since > front.now():
            return Progress(next_at=aside.since)
        if job.venue != BOARD:
            return Progress()
        venues = await tables.venues(job.table_id)
        places = [(venue.place, venue.language) for venue in venues if venue.announces]
        if not venues and (entry := await tables.index_entry(job.table_id)):
            is_ours = entry.place.chat and not is_foreign(entry.place.chat)
            chats = (
                [entry.place] if is_ours else [Place(ChatId(int(each))) for each in entry.people]
            )
            places = [(place, entry.language) for place in chats]
        places = places or [(venue.place, venue.language) for venue in venues if venue.viewer]
        for place, language in places:
            await front.letters.tell_set_aside(job.table_id, place, front.voice(language, place))
        return Progress()

    async def _report(self, delivery: Delivery, progress: Progress) -> bool:
        """Outwaits a short outage, since a write that goes unrecorded is made again."""
        front = self._front
        for _ in range(_REPORT_ATTEMPTS):
            with suppress(StoreUnavailable):
                return await front.store.jobs.report(delivery, progress, front.timing.lease)
            # That try may have run, and used up the flag which says that more is owed.
            progress = Progress(progress.shown, front.now())
            await asyncio.sleep(_REPORT_PAUSE)
        return False
