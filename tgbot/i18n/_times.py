"""Reading a day and a time as people type them: `thu 8pm`, `чт 20.00`, `پنجشنبه ۸ شب`.

Each part is taken out of the text as it is recognised, and nothing may be left over. Where there
are several readings, all are given, so that the writer can be asked.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple, TypeVar

import jdatetime
from babel.dates import get_month_names

from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.loose_reading import _number_words, _spellings
from tgbot.i18n.reading import fold
from tgbot.i18n.words import later

# Translators: exactly these seven, in this order, with other spellings and cases after a slash.
_WEEKDAYS = later(
    "monday/mon, tuesday/tue/tues, wednesday/wed, thursday/thu/thur/thurs, friday/fri, "
    "saturday/sat, sunday/sun"
)
# Translators: the same, as in "on Mondays".
_EACH_WEEKDAY = later("mondays, tuesdays, wednesdays, thursdays, fridays, saturdays, sundays")
# Translators: these three, in this order. The same goes for the lists below.
_NEAR_DAYS = later("today/this, tomorrow/tmrw, day after tomorrow")
_PARTS_OF_THE_DAY = later("am/a.m/morning, pm/p.m/afternoon/evening, night, noon/midday, midnight")
_UNITS = later("minute/minutes/min/mins/m, hour/hours/hr/hrs/h")
_FRACTIONS = later("half past/half/thirty, quarter past/fifteen, quarter to")
_TONIGHT = later("tonight, tomorrow night")
# Translators: 12:30 to 11:30, where the language has a name of its own for each.
_HALF_HOURS = later(
    "half twelve, half one, half two, half three, half four, half five, half six, half seven, "
    "half eight, half nine, half ten, half eleven"
)
# Translators: each of these is one list of spellings, with slashes between.
_EVERY = later("every/each/weekly/every week")
_NEXT = later("next")
_FROM_NOW = later("in/after/from now")
_FILLERS = later("at/on/the/of/and/o'clock/oclock/time/please/an/a/st/nd/rd/th/in/now")
_MORNING, _AFTERNOON, _NIGHT, _NOON, _MIDNIGHT = range(5)
_MINUTES = (30, 15, -15)
_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)
_LIKELY_AHEAD = timedelta(days=45)

Meaning = TypeVar("Meaning")


class When(NamedTuple):
    """Several `moments` are several readings. With none, only a `day` may have been named."""

    moments: tuple[datetime, ...] = ()
    day: date | None = None
    weekly: bool = False
    # As "in ten minutes", which holds in any time zone.
    is_relative: bool = False


class _Text:
    def __init__(self, text: str) -> None:
        self.rest = re.sub("[,،?؟]", " ", fold(text)).replace("٫", ".").replace("’", "'")

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.search(pattern, self.rest)
        if found:
            self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}"
        return found

    def take_word(self, meanings: Mapping[str, Meaning]) -> Meaning | None:
        found = self.take(_any_of(meanings))
        return meanings[_joined(found[0])] if found else None

    def has(self, message: str) -> bool:
        return self.take_word(_listed(message)) is not None


def _joined(phrase: str) -> str:
    return re.sub("[ -]", "", phrase)


def _any_of(phrases: Iterable[str]) -> str:
    """Whole words, the longest first. Persian is typed with a space inside a word, or none."""
    spelt = (
        r"(?<![\d:.])" * each[0].isdigit() + "[ -]?".join(map(re.escape, each))
        for each in sorted(phrases, key=len, reverse=True)
    )
    return rf"(?<![^\W\d])(?:{'|'.join(spelt)})(?![^\W\d])"


def _listed(message: str) -> dict[str, int]:
    return {_joined(each): place for each, place in _spellings(message, tuple(LANGUAGES)).items()}


@cache
def _months(languages: tuple[str, ...]) -> dict[str, tuple[bool, int]]:
    """Whether it is of the solar calendar, and its number."""
    names = {
        _joined(fold(name)): (False, number)
        for code in languages
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, code).items()
    }
    return names | {fold(e): (True, at) for at, e in enumerate(jdatetime.date.j_months_fa, 1)}


def read_when(typed: str, now: datetime) -> When | None:
    """`now` is as the writer's clocks show it. None if the text cannot be read."""
    text = _Text(typed)
    # In Persian, "the night of Friday" is the evening before it.
    is_eve = bool(re.search(f"^[^0-9]*شب {_any_of(_listed(_WEEKDAYS))}", text.rest))
    that_night = text.take_word(_listed(_TONIGHT))
    if (half_past := text.take_word(_listed(_HALF_HOURS))) is not None:
        text.rest += f" {half_past or 12}:30"
    each_weekday, near = text.take_word(_listed(_EACH_WEEKDAY)), text.take_word(_listed(_NEAR_DAYS))
    weekday = text.take_word(_listed(_WEEKDAYS)) if each_weekday is None else each_weekday
    fraction, part = text.take_word(_listed(_FRACTIONS)), _part_of_the_day(text)
    weekly, is_next = text.has(_EVERY) or each_weekday is not None, text.has(_NEXT)
    if that_night is not None:
        near, part = that_night, _NIGHT
    numbers = _number_words(tuple(LANGUAGES))
    text.rest = re.sub(r"\w+", lambda word: str(numbers.get(word[0], word[0])), text.rest)
    if (weekday, near, part) == (None, None, None) and (delay := _delay(text, fraction)):
        return When((now + delay,), None, weekly, True) if _is_spent(text) else None
    if part is not None and len(re.findall(r"[\d/]+", text.rest)) == 1:
        # Persian writes half past eight as 8/30.
        text.rest = text.rest.replace("/", ":")
    dates = _dates(text, now.date())
    times = _times(text, part, fraction)
    if dates is None or times is None or not _is_spent(text) or (is_next and weekday is None):
        return None
    if near is not None and not (near == 0 and weekday is not None):
        dates.append(now.date() + near * _DAY)

    def days_for(at: timedelta) -> list[date]:
        def coming(first: date, step: timedelta) -> date:
            return first if datetime.combine(first, time()) + at > now else first + step

        if weekday is None:
            return dates or [coming(now.date(), _DAY)]
        day = coming(now.date() + (weekday - now.weekday()) % 7 * _DAY, _WEEK)
        if dates:
            return [each for each in dates if each.weekday() == weekday] or [*dates, day]
        return [day, *[day - _DAY] * is_eve, *[day + _WEEK] * is_next]

    if not times:
        is_named = dates or weekday is not None
        return When((), days_for(_DAY)[0] if is_named else None, weekly)
    readings = sorted({datetime.combine(day, time()) + at for at in times for day in days_for(at)})
    if not dates and weekday is None:
        # With no day named, each hour means the next time that the clock shows it.
        readings = sorted({each - _DAY * (each - _DAY > now) for each in readings})
    return When(tuple([each for each in readings if each > now] or readings[-1:]), None, weekly)


def _part_of_the_day(text: _Text) -> int | None:
    """As in "the evening of Thursday, at 8 pm", it may be named twice."""
    first, second = (text.take_word(_listed(_PARTS_OF_THE_DAY)) for _ in range(2))
    return first if second is None else second


def _is_spent(text: _Text) -> bool:
    while text.has(_FILLERS):
        pass
    return not text.rest.strip(" .-:")


def _delay(text: _Text, fraction: int | None) -> timedelta | None:
    if not re.search(_any_of(_listed(_FROM_NOW)), text.rest):
        return None
    units, seconds = _listed(_UNITS), 0.0
    while found := text.take(rf"(?<!\d)(\d{{1,4}})? *({_any_of(units)})"):
        count = int(found[1] or fraction is None)
        seconds += count * (60, 3600)[units[_joined(found[2])]]
    if fraction is not None:
        seconds += 60 * abs(_MINUTES[fraction])
    return timedelta(seconds=seconds) if seconds and text.has(_FROM_NOW) else None


def _dates(text: _Text, today: date) -> list[date] | None:
    """None if it names a date that does not exist."""
    months = _months(tuple(LANGUAGES))
    month = f"(?P<month>{_any_of(months)})"
    if found := text.take(r"\b(\d{4})[-./](\d\d?)[-./](\d\d?)\b"):
        year, *rest = map(int, found.groups())
        return list(_valid(year < 1700, [year], *rest)) or None
    if found := text.take(r"\b(\d\d?)[-./](\d\d?)[-./](\d{4})\b"):
        day, number, year = map(int, found.groups())
        return list(_valid(year < 1700, [year], number, day)) or None
    if found := text.take(
        rf"(?<![\d:.])(?P<day>\d\d?)(?:st|nd|rd|th)? ?(?:of )?{month}"
    ) or text.take(rf"{month}\.? (?P<day>\d\d?)(?![\d:])"):
        return _coming(today, [(*months[_joined(found["month"])], int(found["day"]))])
    pair = re.search(r"(?<![\d:])(\d\d?)([./])(\d\d?)(?![\d:])", text.rest)
    if pair is None:
        return []
    one, other = int(pair[1]), int(pair[3])
    has_time_too = len(re.findall(r"[\d.:/-]+", text.rest)) > 1
    # "20.05" is a time, and "05.01" a date.
    if pair[2] == "." and not has_time_too and one <= 24 and (other % 5 == 0 or other > 12):
        return []
    text.take(re.escape(pair[0]))
    others = [(False, one, other), (True, one, other)] if pair[2] == "/" else []
    return _coming(today, [(False, other, one), *others])


def _coming(today: date, readings: list[tuple[bool, int, int]]) -> list[date] | None:
    """Each reading has a calendar, a month and a day. Those that are soon are the likely ones."""
    found = set[date]()
    for is_solar, month, day in readings:
        year = jdatetime.date.fromgregorian(date=today).year if is_solar else today.year
        ahead = [each for each in _valid(is_solar, [year, year + 1], month, day) if each >= today]
        found.update(ahead[:1])
    in_order = sorted(found)
    return [each for each in in_order if each < today + _LIKELY_AHEAD] or in_order[:1] or None


def _valid(is_solar: bool, years: list[int], month: int, day: int) -> Iterator[date]:
    for year in years:
        with suppress(ValueError, OverflowError):
            found = (
                jdatetime.date(year, month, day).togregorian()
                if is_solar
                else date(year, month, day)
            )
            if found.year < date.max.year:
                yield found


def _times(text: _Text, part: int | None, fraction: int | None) -> list[timedelta] | None:
    """From the start of the day that is named. None if there is no such time."""
    if part is not None and not re.search(r"\d", text.rest) and text.take(r"\bчас\b"):
        # In Russian, one o'clock is "the hour".
        text.rest += " 1"
    found = text.take(r"(?<!\d)(\d\d?)(?:(?:[:.h-]| +(?:و +)?)?([0-5]\d))?(?!\d)")
    if found is None:
        on_the_hour = {_NOON: [timedelta(hours=12)], _MIDNIGHT: [_DAY]}
        return on_the_hour.get(part or 0, []) if fraction is None else None
    hour, minute = int(found[1]), int(found[2] or (0 if fraction is None else _MINUTES[fraction]))
    while text.has(_UNITS):
        pass
    is_of_24 = hour > 12 or found[1].startswith("0")
    if hour > 24 or (hour > 12 and part == _MORNING):
        return None
    if hour == 0 or (hour == 12 and part in (_MORNING, _NIGHT, _MIDNIGHT)):
        hours = [0, 24] if hour == 0 or part == _MORNING else [24]
    elif part is None:
        hours = [hour] if is_of_24 or hour == 12 else [hour, hour + 12]
    elif part in (_NIGHT, _MIDNIGHT) and hour < 5:
        # The small hours, before that day or after it.
        hours = [hour, hour + 24]
    else:
        is_early = part == _MORNING or hour >= 12 or (part == _NOON and hour > 9)
        hours = [hour if is_early else hour + 12]
    return [timedelta(hours=each, minutes=minute) for each in hours]
