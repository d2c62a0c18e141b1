"""What a table's clock does next, and when."""

from enum import Enum, auto
from typing import NamedTuple

from tgbot.games import GAMES
from tgbot.store.records import AnyTable, Shown
from tgbot.tables.progress import awaits_person, paused, stamp_of, turn_seconds, unannounced
from tgbot.tables.timing import Timing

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


def plan(table: AnyTable, board: Shown, timing: Timing, now: float, resumed: float = 0) -> Plan:
    """`resumed` is when the last outage ended. While a delivery is awaited, the plan is to look
    again no later than anything could fall due, so delivery never has to wake the clock.
    """
    if table.ending:
        return Plan(now, Duty.CLEAR_AWAY)
    expiry = Plan(expires_at(table, timing, resumed), Duty.EXPIRE)
    if table.state is None or paused(table) or expiry.at <= now:
        return expiry
    if awaits_person(table):
        duty = _for_person(table, board, timing, now, resumed)
    else:
        duty = _for_computer(table, board, timing, now)
    return duty if duty and duty.at < expiry.at else expiry


def expires_at(table: AnyTable, timing: Timing, resumed: float = 0) -> float:
    if table.state is None:
        idle = max(timing.idle_lobby, table.options.turn_seconds)
    elif table.ending or paused(table):
        idle = max(timing.paused_table, 2 * table.options.turn_seconds)
    else:
        idle = timing.idle_game
    return max(table.touched + idle, resumed + min(idle, timing.stale_message))


def next_look(table: AnyTable, now: float) -> float:
    """When to see whether a delivery has been made: the longer it has taken, the more rarely."""
    return now + min(max(_SOONEST_LOOK, (now - table.touched) / 5), _LATEST_LOOK)


def _for_computer(table: AnyTable, board: Shown, timing: Timing, now: float) -> Plan:
    at = table.touched + timing.computer_pause
    if unannounced(table, board) or board.stamp.page != stamp_of(table).page:
        return Plan(max(at, next_look(table, now)), Duty.LOOK_AGAIN)
    return Plan(at, Duty.COMPUTER_MOVE)


def _for_person(
    table: AnyTable, board: Shown, timing: Timing, now: float, resumed: float
) -> Plan | None:
    allowed = turn_seconds(table)
    # A short step, such as paying, is over before a nudge would help.
    nudges = not table.place.private and GAMES[table.game].turn_length(table.state) >= 1
    nudge_after = allowed / 2 or timing.nudge_without_clock
    nudge_owed = nudges and table.nudged_at_move != table.moves
    if not allowed and not nudge_owed:
        return None
    if board.stamp != stamp_of(table) or board.chat != table.place.chat:
        return Plan(now + nudge_after, Duty.LOOK_AGAIN)
    began = max(board.at, table.touched, resumed)
    if nudge_owed:
        return Plan(began + nudge_after, Duty.NUDGE)
    if unannounced(table, board):
        return Plan(max(began + allowed, now + allowed / 4), Duty.LOOK_AGAIN)
    return Plan(max(began + allowed, board.nudged + allowed / 4), Duty.TIME_OUT)
