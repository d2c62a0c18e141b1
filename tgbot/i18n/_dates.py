"""Dates and times as each language writes them. Persian has its own calendar."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import jdatetime
from babel.dates import format_date, get_day_names

from tgbot.i18n.words import Words


def date_at(moment: float, time_zone: str) -> date:
    return datetime.fromtimestamp(moment, ZoneInfo(time_zone)).date()


def written(words: Words, day: date, with_year: bool = True) -> str:
    code = words.language.code
    if code != "fa":
        return format_date(day, "long" if with_year else "d MMMM", locale=code)
    solar = jdatetime.date.fromgregorian(date=day, locale=jdatetime.FA_LOCALE)
    year = f" {words.number(solar.year)}" if with_year else ""
    return f"{words.number(solar.day)} {solar.strftime('%B')}{year}"


def weekday(words: Words, day: date) -> str:
    return str(get_day_names("wide", "stand-alone", words.language.code)[day.weekday()])


def time_of_day(words: Words, hour: int, minute: int) -> str:
    return f"{words.number(hour)}:{words.number(minute // 10)}{words.number(minute % 10)}"
