"""What a table's clock does next, and when."""

from enum import Enum, auto
from typing import NamedTuple

from tgbot.tables.ids import NOBODY, SeatId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import awaited, people_playing, stamp_of, turn_seconds
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing
from tgbot.tables.venues import Venue, silenced

_SOONEST_LOOK, _LATEST_LOOK = 0.03, 10


class Duty(Enum):
    LOOK_AGAIN = auto()
    COMPUTER_MOVE = auto()
    NUDGE = auto()
    TIME_OUT = auto()
    EXPIRE = auto()
    CLEAR_AWAY = auto()


class Plan(NamedTuple):
    at: float
    duty: Duty


def plan(record: TableRecord, timing: Timing, now: float, resumed: float = 0) -> Plan:
    """`resumed` is when the last outage ended. While a delivery is awaited, the plan is to look
    again no later than anything could fall due, so delivery never has to wake the clock.
    """
    table = record.table
    if table.ending:
        return Plan(now, Duty.CLEAR_AWAY)
    expiry = Plan(expires_at(record, timing, resumed), Duty.EXPIRE)
    seat = awaited(table)
    if seat is None or paused(record) or expiry.at <= now:
        return expiry
    if table.seats[seat].playing:
        duty = _for_person(record, seat, timing, now, resumed)
    else:
        duty = _for_computer(record, timing, now)
    return duty if duty and duty.at < expiry.at else expiry


def paused(record: TableRecord) -> bool:
    return silenced(record.venues) or not people_playing(record.table)


def expires_at(record: TableRecord, timing: Timing, resumed: float = 0) -> float:
    table = record.table
    if table.state is None and table.options.turn_seconds:
        idle = max(timing.idle_lobby, table.options.turn_seconds)
    elif table.ending or (table.state is not None and paused(record)):
        idle = max(timing.paused_table, 2 * table.options.turn_seconds)
    else:
        idle = timing.idle_game
    return max(_touched(record) + idle, resumed + min(idle, timing.stale_message))


def next_look(table: AnyTable, now: float) -> float:
    """When to see whether a delivery has been made: the longer it has taken, the more rarely."""
    return now + min(max(_SOONEST_LOOK, (now - table.touched) / 5), _LATEST_LOOK)


def _touched(record: TableRecord) -> float:
    """A pause, and the play after it, are each timed from their own beginning."""
    return max([record.table.touched, *(venue.since for venue in record.venues if venue.vital)])


def _for_computer(record: TableRecord, timing: Timing, now: float) -> Plan:
    """A computer does not run a page ahead of what anyone has been shown."""
    at, page = _touched(record) + timing.computer_pause, stamp_of(record.table).page
    for venue in record.venues:
        if venue.follows and venue.shown.stamp.page == page and not record.unannounced(venue):
            return Plan(at, Duty.COMPUTER_MOVE)
    return Plan(max(at, next_look(record.table, now)), Duty.LOOK_AGAIN)


def _for_person(
    record: TableRecord, seat: SeatId, timing: Timing, now: float, resumed: float
) -> Plan | None:
    table = record.table
    allowed = turn_seconds(table)
    nudge_after = allowed / 2 or timing.nudge_without_clock
    nudge_owed = not table.solo and not table.nudged
    if not allowed and not nudge_owed:
        return None
    venue = _first_to_show_turn(record, seat)
    if venue is None:
        return Plan(now + nudge_after, Duty.LOOK_AGAIN)
    began = max(venue.shown.at, _touched(record), resumed)
    if nudge_owed:
        return Plan(began + nudge_after, Duty.NUDGE)
    if record.unannounced(venue):
        return Plan(max(began + allowed, now + allowed / 4), Duty.LOOK_AGAIN)
    return Plan(max(began + allowed, venue.shown.nudged + allowed / 4), Duty.TIME_OUT)


def _first_to_show_turn(record: TableRecord, seat: SeatId) -> Venue | None:
    stamp, viewers = stamp_of(record.table), (NOBODY, record.table.seats[seat].user)
    showing = [
        venue
        for venue in record.venues
        if venue.follows
        and venue.viewer in viewers
        and (venue.shown.stamp, venue.shown.chat) == (stamp, venue.place.chat)
    ]
    return min(showing, key=lambda venue: venue.shown.at, default=None)
