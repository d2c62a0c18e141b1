"""Time zones, by the names of their cities."""

import re
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global

from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.reading import fold, means
from tgbot.i18n.words import Words, later

UTC = "UTC"
_NICKNAMES = {
    # Translators: what people type for Moscow time, besides the city's name.
    "Europe/Moscow": later("msk"),
    # Translators: the same for Tehran time.
    "Asia/Tehran": later("iran"),
    # Translators: the same for universal time.
    UTC: later("utc, gmt"),
}
_OFFSET = re.compile(r"(\w+) ?([+-]) ?(\d\d?)(?::?([03]0))?")
_HOURS_AHEAD = {UTC: 0, "Europe/Moscow": 3}
# The database has fixed zones for whole hours only.
_HALF_HOURS = {3.5: "Asia/Tehran", 4.5: "Asia/Kabul", 5.5: "Asia/Kolkata"}


def likeliest_zone(language: str) -> str:
    return {"fa": "Asia/Tehran", "ru": "Europe/Moscow"}.get(language, UTC)


@cache
def known_zones() -> frozenset[str]:
    return frozenset(available_timezones())


def city_of(words: Words, zone: str) -> str:
    if fixed := re.fullmatch(r"Etc/GMT([+-]\d+)", zone):
        return words.row(f"{UTC}{-int(fixed[1]):+}")
    if "/" not in zone or zone.startswith("Etc/"):
        return words.say("universal time") if zone.endswith(UTC) else words.row(zone)
    return _city(words.language.code, zone)


def _city(code: str, zone: str) -> str:
    # Babel knows some zones by an older name.
    cities = Locale(code).time_zones
    entry = cities.get(zone) or cities.get(get_global("zone_aliases").get(zone), {})
    return str(entry.get("city") or zone.rpartition("/")[2].replace("_", " "))


def find_zone(text: str) -> str | None:
    """By its id, by its city in any language, or as in UTC+3 or мск+2."""
    if offset := _OFFSET.fullmatch(fold(text)):
        return _zone_at(*offset.groups())
    by_nickname = (zone for zone, names in _NICKNAMES.items() if means(text, names))
    return next(by_nickname, None) or _zones_by_name(tuple(LANGUAGES)).get(fold(text))


def _zone_at(base: str, sign: str, hours: str, minutes: str | None) -> str | None:
    if (ahead := _HOURS_AHEAD.get(find_zone(base) or "")) is None:
        return None
    total = ahead + float(f"{sign}{int(hours) + int(minutes or 0) / 60}")
    # The database's names have the opposite sign.
    zone = _HALF_HOURS.get(total, f"Etc/GMT{-total:+g}") if total else UTC
    return zone if zone in known_zones() else None


@cache
def _zones_by_name(languages: tuple[str, ...]) -> dict[str, str]:
    regions = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Pacific/")
    cities = {
        fold(name): zone
        for zone in sorted(known_zones())
        if zone.startswith(regions)
        for name in (zone, *(_city(code, zone) for code in languages))
    }
    return {_dative(name): zone for name, zone in cities.items()} | cities


def _dative(name: str) -> str:
    """As Russian has a city after "по": Киеву, Самаре, Астрахани. Other names stay as they are."""
    for ending, dative in (("(?<=[бвгдзклмнпрстфхцчшщ])$", "у"), ("а$", "е"), ("ь$", "и")):
        if re.search(ending, name):
            return re.sub(ending, dative, name)
    return name
