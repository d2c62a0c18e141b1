"""When a night takes place, and the one that follows a weekly night."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.competitions.model import Competition, Poster
from tgbot.tables.competitions.nights.model import (
    FURTHEST_AHEAD,
    MISSES_UNTIL_IT_STOPS,
    Fate,
    Night,
    NightFault,
)
from tgbot.tables.competitions.nights.rounds import drawn, drawn_id
from tgbot.tables.ids import UserId

# The next sign-up lets the podium go first.
_AFTER_THE_PODIUM = 20


def local_time(moment: float, time_zone: str) -> datetime:
    return datetime.fromtimestamp(moment, ZoneInfo(time_zone)).replace(tzinfo=None)


def why_not_then(starts_at: float, today: float) -> Refusal | None:
    """Both are by the calendar's clock."""
    if starts_at <= today:
        return Refusal(NightFault.TIME_HAS_PASSED)
    return Refusal(NightFault.TIME_TOO_FAR) if starts_at > today + FURTHEST_AHEAD else None


def who_came(last: Competition) -> tuple[UserId, ...]:
    """To the last night there that took place."""
    came = (each.user for each in last.entrants) if last.night.rounds else last.night.regulars
    return tuple(user for user in came if user not in last.departed)


def misses_of(night: Night) -> int:
    """Counting this one, which has ended."""
    return 0 if night.rounds else night.misses + (night.fate is Fate.TOO_FEW)


def comes_again(night: Night) -> bool:
    is_wanted = night.weekly and night.fate is not Fate.STOPPED
    return is_wanted and misses_of(night) < MISSES_UNTIL_IT_STOPS


def following(last: Competition, now: float, today: float) -> Competition | None:
    """The next sign-up after a weekly night that has ended."""
    night = last.night
    if night.starts is None or not (last.closing and comes_again(night)):
        return None
    weeks_ago = (local_time(today, night.time_zone) - night.starts) // timedelta(weeks=1)
    fresh = Night(
        game=night.game,
        options=night.options,
        round_count=night.round_count,
        round_minutes=night.round_minutes,
        time_zone=night.time_zone,
        starts=night.starts + timedelta(weeks=max(0, weeks_ago) + 1),
        weekly=True,
        misses=misses_of(night),
        regulars=who_came(last),
    )
    return replace(
        last,
        id=drawn_id(last, "next"),
        code=drawn(last, "code")[:8].hex(),
        seed=int.from_bytes(drawn(last, "seed")[:7]),
        programme=fresh,
        opened=now,
        entrants=(),
        departed=tuple(user for user in last.departed if user == last.opener),
        poster=Poster(quiet_until=now + _AFTER_THE_PODIUM, is_stale=True),
        closing=None,
        times_ended=0,
        settled=True,
    )
