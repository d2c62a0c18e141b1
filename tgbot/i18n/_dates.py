"""Dates as each language writes them. Persian has its own calendar."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import jdatetime
from babel.dates import format_date

from tgbot.i18n.words import Words


def date_at(moment: float, time_zone: str) -> date:
    return datetime.fromtimestamp(moment, ZoneInfo(time_zone)).date()


def written(words: Words, day: date) -> str:
    if words.language.code != "fa":
        return format_date(day, "long", locale=words.language.code)
    solar = jdatetime.date.fromgregorian(date=day, locale=jdatetime.FA_LOCALE)
    return f"{words.number(solar.day)} {solar.strftime('%B')} {words.number(solar.year)}"
