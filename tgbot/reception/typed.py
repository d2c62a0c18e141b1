"""When a typed move counts: as pressed on the board or hand that was last delivered."""

import asyncio
import time
from typing import NamedTuple

from tgbot.reception.limits import Limits
from tgbot.reception.visits import Visit, Visits
from tgbot.store.clock import Clock
from tgbot.tables.ids import NOBODY
from tgbot.tables.model import Stamp
from tgbot.tables.progress import awaited, stamp_of
from tgbot.tables.venues import Shown

_RECORDING_PAUSES = (0.01, 0.03, 0.1, 0.2)
_SECONDS_TO_READ = 2
_LONG_AGO = Stamp(-1, 0)


class TypedAt(NamedTuple):
    # By Telegram's clock.
    date: int
    # When it reached the bot, by `time.monotonic`.
    arrived: float


class TypedMoves:
    def __init__(self, visits: Visits, limits: Limits, clock: Clock) -> None:
        self._visits = visits
        self._limits = limits
        self._clock = clock

    async def once_recorded(self, visit: Visit) -> Visit:
        """A quick player can answer a board before its delivery is recorded. Wait that out."""
        for pause in _RECORDING_PAUSES:
            table, seat = visit.table, visit.seat
            if seat is None or not visit.loaded.delivering:
                break
            if _last_seen(visit).stamp >= Stamp(stamp_of(table).page, table.seats[seat].last_move):
                break
            await asyncio.sleep(pause)
            again = await self._visits.to(visit.caller, table.id)
            visit = again if isinstance(again, Visit) else visit
        return visit

    def moment_of(self, visit: Visit, sent: TypedAt, is_pass: bool) -> Stamp:
        seen = _last_seen(visit)
        if self._is_too_early(visit, sent, seen, is_pass):
            return _LONG_AGO
        return max(seen.stamp, self._own_move_known(visit, seen))

    def _own_move_known(self, visit: Visit, seen: Shown) -> Stamp:
        """On a full token the edit after their move waits, but they have had the pop-up."""
        own, seat = visit.record.venue_of(visit.caller.user), visit.seat
        is_put_off = own and own.follows and self._clock() - own.active > _SECONDS_TO_READ
        if seat is None or not is_put_off or seen.stamp.page != stamp_of(visit.table).page:
            return _LONG_AGO
        return Stamp(seen.stamp.page, visit.table.seats[seat].last_move)

    def _is_too_early(self, visit: Visit, sent: TypedAt, seen: Shown, is_pass: bool) -> bool:
        """Whether it was typed before this page could be seen, and so was meant for the last."""
        # As when a move is sent twice, and the first ends the page: the second is not for the next.
        arrived = self._clock() - (time.monotonic() - sent.arrived)
        if arrived < seen.page_at or sent.date < seen.first_date:
            return True
        if sent.date > seen.first_date or seen.stamp.page <= 1 or visit.table.solo:
            return False
        # Telegram dates both to the second, and no person reads and types within one. Scripts do,
        # so with the rates lifted only a pass out of turn is refused.
        is_early_pass = is_pass and awaited(visit.table) != visit.seat
        return is_early_pass or self._limits.serves_people(visit.caller.place)


def _last_seen(visit: Visit) -> Shown:
    """Someone who types in private may be looking at the group's board as well."""
    viewers = (NOBODY, visit.caller.user) if visit.caller.in_private else (NOBODY,)
    shown = (each.shown for each in visit.record.messages if each.viewer in viewers)
    return max(shown, key=lambda each: (each.stamp, -each.page_at))
