"""What next falls due in a competition, and when its message has something new to say."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.tables.competitions.model import KEPT_SECONDS, OPEN_SECONDS, Competition


class Duty(Enum):
    SETTLE = auto()
    RECOUNT = auto()
    END = auto()
    CLEAR_AWAY = auto()


class Plan(NamedTuple):
    duty: Duty
    at: float


def plan(competition: Competition) -> Plan:
    if not competition.settled:
        return Plan(Duty.SETTLE, 0)
    if closing := competition.closing:
        # It is kept for its opener alone.
        return Plan(Duty.CLEAR_AWAY, closing.at + (KEPT_SECONDS if competition.opener else 0))
    closes, poster = competition.opened + OPEN_SECONDS, competition.poster
    if competition.tally != poster.tally and poster.quiet_until < closes:
        return Plan(Duty.RECOUNT, poster.quiet_until)
    return Plan(Duty.END, closes)


def is_news(before: Competition | None, after: Competition) -> bool:
    """Who comes, goes or finishes shows only at the next recount."""
    return before is None or after != replace(
        before, entrants=after.entrants, departed=after.departed
    )
