"""What a table's clock plans, for each way in which the table and its venues can stand."""

import pytest
from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.tables.events import News
from tgbot.tables.homes import InGroup, Solo
from tgbot.tables.model import Ending, Options, Presence, Seat, Stamp, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.record import TableRecord
from tgbot.tables.schedule import Duty, plan
from tgbot.tables.timing import DAY, Timing
from tgbot.tables.venues import GroupBoard, HandMessage, Shown

# Lifting a board has tests of its own.
TIMING = Timing(computer_pause=2, lifting_ends=0)
TOUCHED, NOW = 1000, 1010
PEOPLE = (Seat(1), Seat(2), Seat(3))
STATE = GAMES["society"].start(3, 0, seed=1)
TURN, EARLIER = Stamp(1, 0), Stamp(0, 0)


def venue(stamp=TURN, at=1005, viewer=0, nudged=0, **traits):
    chat = viewer or -1
    shown = Shown(chat, stamp=stamp, at=at, nudged=nudged)
    if viewer:
        traits = {"follows": True} | traits
        return HandMessage(place=ChatPlace(chat), viewer=viewer, shown=shown, **traits)
    return GroupBoard(place=ChatPlace(chat), shown=shown, **traits)


def planned(*venues, resumed=0, turn=60, **changes):
    table = Table(
        id="",
        game="society",
        home=InGroup(ChatPlace(-1)),
        options=Options(turn),
        seats=PEOPLE,
        touched=TOUCHED,
    )
    table = replace(table, **{"state": STATE} | changes)
    return plan(TableRecord(table, venues or (venue(),), News()), TIMING, NOW, resumed)


def test_a_turn_is_timed_from_when_it_was_shown():
    assert planned() == (1035, Duty.NUDGE)
    assert planned(nudged=True) == (1065, Duty.TIME_OUT)


def test_a_turn_that_was_not_shown_has_not_begun():
    assert planned(venue(EARLIER)) == (NOW + 30, Duty.LOOK_AGAIN)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (venue(at=1002, viewer=1), (1032, Duty.NUDGE)),
        (venue(at=1002, viewer=2), (NOW + 30, Duty.LOOK_AGAIN)),
        (venue(at=1002, viewer=1, follows=False), (NOW + 30, Duty.LOOK_AGAIN)),
    ],
    ids=["the mover's", "another's", "only a hand"],
)
def test_any_venue_of_the_mover_starts_the_clock(other, expected):
    assert planned(venue(EARLIER), other) == expected


def test_the_first_venue_to_show_the_turn_counts():
    assert planned(venue(at=1008), venue(at=1002, viewer=1)) == (1032, Duty.NUDGE)


def test_an_outage_or_a_pause_gives_a_fresh_turn():
    assert planned(nudged=True, resumed=1009) == (1069, Duty.TIME_OUT)
    assert planned(venue(since=1008), nudged=True) == (1068, Duty.TIME_OUT)


def test_a_late_reminder_leaves_time_to_act_on_it():
    assert planned(venue(reposts=1, call=1), nudged=True).duty is Duty.LOOK_AGAIN
    assert planned(venue(nudged=1060), nudged=True).at >= 1075


def test_with_no_clock_there_is_one_call_and_then_only_expiry():
    assert planned(turn=0) == (TOUCHED, Duty.SUMMON)
    assert planned(turn=0, called=True) == (TOUCHED + 7 * DAY, Duty.EXPIRE)
    assert planned(turn=0, home=Solo(ChatPlace(1))).duty is Duty.EXPIRE


def test_on_a_slow_clock_whoever_has_just_moved_is_called_only_once_they_have_looked_away():
    assert planned(venue(), venue(viewer=1, active=990), turn=3600) == (1060, Duty.SUMMON)
    assert planned(venue(), venue(viewer=1, active=500), turn=3600) == (1060, Duty.SUMMON)
    assert planned(venue(), venue(viewer=1, active=300), turn=3600) == (TOUCHED, Duty.SUMMON)
    assert planned(turn=3600, called=True) == (1005 + 1800, Duty.NUDGE)


def test_computers_pause_and_wait_for_no_board():
    seats = (Seat(), *PEOPLE[1:])
    assert planned(seats=seats) == (1002, Duty.COMPUTER_MOVE)
    assert planned(venue(EARLIER), seats=seats) == (1002, Duty.COMPUTER_MOVE)


def test_a_paused_table_only_expires():
    away = tuple(replace(seat, presence=Presence.AWAY) for seat in PEOPLE)
    assert planned(seats=away) == (TOUCHED + DAY, Duty.EXPIRE)
    assert planned(venue(shut=True, since=1007)) == (1007 + DAY, Duty.EXPIRE)
    assert planned(venue(), venue(viewer=2, shut=True)).duty is Duty.NUDGE


def test_a_lobby_waits_a_quarter_of_an_hour_or_one_turn():
    assert planned(state=None) == (TOUCHED + 900, Duty.EXPIRE)
    assert planned(state=None, turn=3600) == (TOUCHED + 3600, Duty.EXPIRE)


def test_an_ended_table_is_cleared_away():
    assert planned(ending=Ending.STOPPED) == (NOW, Duty.CLEAR_AWAY)
