"""What a table's clock does next, and when."""

from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from tgbot.games import game_named
from tgbot.tables import lifting
from tgbot.tables.homes import has_host
from tgbot.tables.ids import NOBODY, SeatId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import awaited, awaits_person, stamp_of, turn_seconds
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing
from tgbot.tables.venues import TableMessage
from tgbot.tables.votes import next_lapse

_SOONEST_LOOK, _LATEST_LOOK = 0.03, 10
# Added to a turn on the live page, which first plays through the moves that led to it.
PAGE_LEEWAY = 6


class Duty(Enum):
    LOOK_AGAIN = auto()
    COMPUTER_MOVE = auto()
    SUMMON = auto()
    LIFT = auto()
    NUDGE = auto()
    TIME_OUT = auto()
    RECOUNT = auto()
    EXPIRE = auto()
    CLEAR_AWAY = auto()
    DROP_PAGES = auto()


class NextDuty(NamedTuple):
    at: float
    duty: Duty


_WHEN = attrgetter("at")


def plan(record: TableRecord, timing: Timing, now: float, resumed: float = 0) -> NextDuty:
    """`resumed` is when the last outage ended. While a delivery is awaited, the plan is to look
    again no later than anything could fall due, so delivery never has to wake the clock.
    """
    if record.table.ending:
        return NextDuty(now, Duty.CLEAR_AWAY)
    duty = _for_the_game(record, timing, now, resumed)
    if (recount := next_lapse(record.table)) and recount < duty.at:
        duty = NextDuty(recount, Duty.RECOUNT)
    # A page whose worker has died cannot say that it is closed.
    lapse = min([page.until for page in record.pages], default=duty.at)
    return NextDuty(lapse, Duty.DROP_PAGES) if lapse < duty.at else duty


def _for_the_game(record: TableRecord, timing: Timing, now: float, resumed: float) -> NextDuty:
    table = record.table
    expiry = NextDuty(expires_at(record, timing, resumed), Duty.EXPIRE)
    seat = awaited(table)
    if seat is None or paused(record) or expiry.at <= now:
        return expiry
    if not table.seats[seat].playing:
        move = NextDuty(_touched(record) + timing.computer_pause, Duty.COMPUTER_MOVE)
        return min(expiry, move, key=_WHEN)
    for_person = _for_person(record, seat, timing, now, resumed)
    for_board = _for_board(record, seat, timing, now, resumed)
    return min(expiry, for_person or expiry, for_board or expiry, key=_WHEN)


def paused(record: TableRecord) -> bool:
    table = record.table
    if table.on_break or record.silenced:
        return True
    for seat in table.seats:
        if seat.playing:
            return False
    return not table.fixture


def is_about_to_change(record: TableRecord, venue: TableMessage, timing: Timing) -> bool:
    """Computers are about to move, or a call is about to post it anew.

    An edit now would be wasted, and before a call it would vanish under its reader's finger.
    """
    if computers_about_to_move(record, timing):
        return True
    seat = _yet_to_be_called(record, timing)
    if seat is None or _call_put_off_until(record, seat, timing) is not None or paused(record):
        return False
    called = where_to_call(record, timing)
    return called is not None and called.key == venue.key


def computers_about_to_move(record: TableRecord, timing: Timing) -> bool:
    """Nobody has anything to decide until they have, so a write now would be wasted."""
    table = record.table
    is_their_turn = awaited(table) is not None and not awaits_person(table)
    return is_their_turn and timing.computer_pause <= timing.short_pause and not paused(record)


def mover_about_to_move(record: TableRecord, venue: TableMessage) -> bool:
    """By a game's method `_moves_unasked`. A shared board that has the page's buttons already need
    not ask them at once: that write would keep the next one back, and ask what they have answered.
    """
    table = record.table
    is_only_a_prompt = venue.shown.stamp.page == stamp_of(table).page
    if venue.viewer or not is_only_a_prompt or venue.shown.reposts != venue.reposts:
        return False
    moves_unasked = getattr(game_named(table.game), "_moves_unasked", None)
    return bool(moves_unasked and awaits_person(table) and moves_unasked(table.state))


def expires_at(record: TableRecord, timing: Timing, resumed: float = 0) -> float:
    table = record.table
    # Friends who are sent a link open it when they next look at their phones.
    if table.state is None and table.options.turn_seconds and not has_host(table.home):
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
    return max([record.table.touched, *(venue.since for venue in record.messages if venue.vital)])


def _for_person(
    record: TableRecord, seat: SeatId, timing: Timing, now: float, resumed: float
) -> NextDuty | None:
    table = record.table
    allowed = time_allowed(record)
    if _yet_to_be_called(record, timing) is not None:
        return NextDuty(_call_put_off_until(record, seat, timing) or _touched(record), Duty.SUMMON)
    if not allowed:
        return None
    venue = _first_to_show_turn(record, seat)
    if venue is None:
        if _will_show_turn(record, seat):
            return NextDuty(now + allowed / 2, Duty.LOOK_AGAIN)
        # Nothing will ever show them their turn, and the others must not wait for that.
        return NextDuty(max(_touched(record), resumed) + allowed, Duty.TIME_OUT)
    began = max(venue.shown.at, _touched(record), resumed)
    if not table.nudged and _may_call(record, seat):
        return NextDuty(began + allowed / 2, Duty.NUDGE)
    if venue.owes_call:
        return NextDuty(max(began + allowed, now + allowed / 4), Duty.LOOK_AGAIN)
    rang = max(each.shown.nudged for each in record.messages)
    return NextDuty(max(began + allowed, rang + allowed / 4), Duty.TIME_OUT)


def _may_call(record: TableRecord, seat: SeatId) -> bool:
    """For someone on the live page, a call is kept until that is closed."""
    return not record.table.solo and not record.is_on_page(record.table.seats[seat].user)


def _yet_to_be_called(record: TableRecord, timing: Timing) -> SeatId | None:
    """A slow table calls its mover as the turn begins."""
    table = record.table
    seat = awaited(table) if is_slow(table, timing) and not table.called else None
    is_owed = seat is not None and table.seats[seat].playing and _may_call(record, seat)
    return seat if is_owed else None


def _call_put_off_until(record: TableRecord, seat: SeatId, timing: Timing) -> float | None:
    """Someone who has played of late is likely to be there, and first gets time to move."""
    own, began = record.venue_of(record.table.seats[seat].user), _touched(record)
    if own and own.active and began - own.active <= timing.slow_turn:
        return max(own.active, began) + timing.attention
    return None


def _for_board(
    record: TableRecord, seat: SeatId, timing: Timing, now: float, resumed: float
) -> NextDuty | None:
    board = lifting.board_to_lift(record, seat)
    if board is None:
        return None
    if lifting.is_up_to_date(record, board):
        at, duty = lifting.lift_time(record, board, seat, timing, resumed), Duty.LIFT
    else:
        at, duty = now + timing.lift, Duty.LOOK_AGAIN
    ends = max(_touched(record), resumed) + timing.lifting_ends
    return NextDuty(at, duty) if at and max(at, now) < ends else None


def is_slow(table: AnyTable, timing: Timing) -> bool:
    return not 0 < table.options.turn_seconds < timing.slow_turn


def where_to_call(record: TableRecord, timing: Timing) -> TableMessage | None:
    """In private, unless the awaited person cannot be reached there or is busy at the board."""
    seat = awaited(record.table)
    own = None if seat is None else record.venue_of(record.table.seats[seat].user)
    if own and record.is_on_page(own.viewer):
        return None
    board = record.board if record.board and record.board.announces else None
    if own and not own.shut and (own.follows or not board or is_slow(record.table, timing)):
        return own
    return board


def has_seen_turn(record: TableRecord, seat: SeatId) -> bool:
    return _first_to_show_turn(record, seat) is not None


def deadline(record: TableRecord, now: float) -> float:
    """When the awaited person's time runs out, if their turn is shown no later than now."""
    seat = awaited(record.table)
    venue = None if seat is None else _first_to_show_turn(record, seat)
    if venue:
        return max(venue.shown.at, _touched(record)) + time_allowed(record)
    is_on_its_way = seat is None or _will_show_turn(record, seat)
    return (now if is_on_its_way else _touched(record)) + time_allowed(record)


def time_allowed(record: TableRecord) -> float:
    """For the awaited move; 0 with no clock."""
    table, seat = record.table, awaited(record.table)
    seconds = turn_seconds(table)
    is_on_page = seconds and seat is not None and record.is_on_page(table.seats[seat].user)
    return seconds + PAGE_LEEWAY if is_on_page else seconds


def _will_show_turn(record: TableRecord, seat: SeatId) -> bool:
    viewers = (NOBODY, record.table.seats[seat].user)
    for venue in record.messages:
        if venue.follows and venue.viewer in viewers and not venue.shut:
            return True
    return False


def _first_to_show_turn(record: TableRecord, seat: SeatId) -> TableMessage | None:
    stamp, viewers = stamp_of(record.table), (NOBODY, record.table.seats[seat].user)
    first = None
    for venue in record.messages:
        shown = venue.shown
        shows_it = shown.stamp == stamp and shown.chat == venue.place.chat and venue.follows
        if shows_it and venue.viewer in viewers and (first is None or shown.at < first.shown.at):
            first = venue
    return first
