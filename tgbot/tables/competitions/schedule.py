"""What next falls due in a competition, and when its message has something new to say."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.tables.competitions.commands import Step
from tgbot.tables.competitions.model import KEPT_SECONDS, OPEN_SECONDS, Competition
from tgbot.tables.competitions.nights.model import GRACE, OPEN_WITHOUT_TIME, REMINDER_AHEAD, Word
from tgbot.tables.competitions.nights.rules import missing_entrants


class Duty(Enum):
    SETTLE = auto()
    RECOUNT = auto()
    END = auto()
    CLEAR_AWAY = auto()
    LOOK_IN = auto()


class Plan(NamedTuple):
    duty: Duty | Step
    at: float


def plan(competition: Competition, now: float = 0, skew: float = 0) -> Plan:
    """`skew` is how far the clock of tables is ahead of the calendar's."""
    if not competition.settled:
        return Plan(Duty.SETTLE, 0)
    if closing := competition.closing:
        # A contest is kept for its opener alone, and a night for the next one's reminders.
        is_kept = competition.opener or competition.is_night
        return Plan(Duty.CLEAR_AWAY, closing.at + (KEPT_SECONDS if is_kept else 0))
    if competition.is_night:
        return min(_for_a_night(competition, now, skew), key=lambda each: each.at)
    closes, poster = competition.opened + OPEN_SECONDS, competition.poster
    if competition.tally != poster.tally and poster.quiet_until < closes:
        return Plan(Duty.RECOUNT, poster.quiet_until)
    return Plan(Duty.END, closes)


def _for_a_night(competition: Competition, now: float, skew: float) -> Iterator[Plan]:
    night, poster = competition.night, competition.poster
    if night.rounds:
        yield Plan(Duty.LOOK_IN if night.playing else Step.NEXT_ROUND, night.next_at)
        return
    if poster.is_stale:
        yield Plan(Duty.RECOUNT, poster.quiet_until)
    if night.starts_at is None:
        yield Plan(Step.CALL_OFF, max(competition.opened, night.next_at) + OPEN_WITHOUT_TIME)
        return
    starts = night.starts_at + skew
    yield Plan(Step.CALL_OFF, starts + GRACE)
    # After an outage, what was due in it may have lost its sense.
    if not missing_entrants(competition) and now < starts + GRACE:
        yield Plan(Step.NEXT_ROUND, night.next_at if night.is_held_up else starts)
    if missing_entrants(competition) and night.word is not Word.SHORT and now < starts + GRACE:
        yield Plan(Step.ASK_FOR_MORE, starts)
    if not night.reminded and max(now, night.next_at) < starts:
        yield Plan(Step.REMIND, max(starts - REMINDER_AHEAD, night.next_at))


def news_count(competition: Competition) -> int:
    """It rises with each thing that is to be announced, and never falls."""
    is_ending = competition.closing is not None and not competition.settled
    ends = competition.times_ended - is_ending
    if not competition.is_night:
        return ends
    night = competition.night
    rounds_ended = sum(each.ended is not None for each in night.rounds)
    final_is_on = night.final is not None and (competition.settled or competition.times_ended > 0)
    return ends + night.words_sent + rounds_ended + final_is_on


def is_news(before: Competition | None, after: Competition) -> bool:
    """Who comes, goes or finishes shows only at the next recount."""
    if before is None:
        return not after.poster.is_stale
    return _in_outline(before) != _in_outline(after)


def _in_outline(competition: Competition) -> Competition:
    if competition.is_night:
        rounds = tuple(replace(each, heats=()) for each in competition.night.rounds)
        competition = competition.with_night(rounds=rounds, regulars=(), struck_off=())
    poster = replace(competition.poster, is_stale=False)
    return replace(competition, entrants=(), departed=(), poster=poster)
