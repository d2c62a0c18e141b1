"""The panels by which a night's organiser sets it up. One message turns from one to the next."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from tgbot.i18n import _dates
from tgbot.i18n._zones import UTC, city_of
from tgbot.i18n.direction import LRM
from tgbot.reception.intents import (
    BeginNight,
    NightPanel,
    NightSetting,
    SetNight,
    ShowNight,
    TimeNight,
)
from tgbot.screens.games import SCREENS, screens_for
from tgbot.screens.nights import parts
from tgbot.screens.nights.poster import end_button, terms
from tgbot.screens.screen import Button, Rows, Screen, Voice, bold, duration, folded, in_rows, plain
from tgbot.screens.settings import switch
from tgbot.screens.titles import game_title
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.model import ROUND_COUNTS, ROUND_MINUTES
from tgbot.tables.timing import MINUTE

_HOURS = range(9, 24)
# Where most speakers of the bot's languages live. Any other is typed.
_ZONES = (
    *("Asia/Tehran", "Europe/Moscow", "Asia/Kabul", "Asia/Yekaterinburg", "Asia/Dubai"),
    *("Asia/Almaty", "Europe/Istanbul", "Europe/Berlin", "America/Toronto", UTC),
)


def panel(voice: Voice, competition: Competition, wanted: ShowNight, now: datetime) -> Screen:
    match wanted.panel:
        case "rules":
            return _rules(voice, competition)
        case "zones":
            return zones(voice, competition, now)
        case "hours" if wanted.day:
            return _hours(voice, competition, date.fromordinal(wanted.day), wanted.weekly, now)
        case "days" | "hours":
            return _days(voice, competition, wanted.weekly, now)
    return options(voice, competition)


def options(voice: Voice, competition: Competition) -> Screen:
    words, night = voice.words, competition.night
    games = [
        [voice.button(game_title(words, game), SetNight(competition.id, "game", game))]
        for game in SCREENS
        if game != night.game
    ]
    return voice.screen(
        ["⚙️ " + parts.heading(words, night), parts.when(words, night)],
        [
            [_to(voice, competition, "🕗 " + words.say("Day and time"), "days")],
            [_to(voice, competition, "🌍 " + words.say("Time zone"), "zones")],
            [_to(voice, competition, "📜 " + words.say("Rounds and rules"), "rules")],
            *games,
            [end_button(voice, competition)],
        ],
    )


def _to(voice: Voice, competition: Competition, label: str, wanted: NightPanel) -> Button:
    return voice.button(label, ShowNight(competition.id, wanted))


def _asking(voice: Voice, competition: Competition, lines: list[str], rows: Rows) -> Screen:
    back = _to(voice, competition, "⬅️ " + voice.words.say("Back"), "options")
    return voice.screen([parts.heading(voice.words, competition.night), *lines], [*rows, [back]])


def _rules(voice: Voice, competition: Competition) -> Screen:
    words, night = voice.words, competition.night

    def choice(label: str, setting: NightSetting, value: int, chosen: int) -> Button:
        intent = SetNight(competition.id, setting, "", value)
        return voice.button(label, intent, "primary" if value == chosen else None)

    counts = [choice(words.number(n), "rounds", n, night.round_count) for n in ROUND_COUNTS]
    lengths = [
        choice(duration(words, each * MINUTE), "minutes", each, night.round_minutes)
        for each in ROUND_MINUTES
    ]
    rules = [
        voice.button(
            f"{switch(rule in night.options.rules)} {words.say(name)}",
            SetNight(competition.id, "rule", rule, int(rule not in night.options.rules)),
        )
        for rule, (name, _) in screens_for(night.game).HOUSE_RULES.items()
    ]
    lines = [folded(terms(words, night)), bold(words.say("How many rounds, and how long is each?"))]
    return _asking(voice, competition, lines, [counts, lengths, *in_rows(rules, 1)])


def _days(voice: Voice, competition: Competition, weekly: bool, now: datetime) -> Screen:
    words, today = voice.words, now.date()
    days = [today + timedelta(days=ahead) for ahead in range(7)]
    names = [
        words.say("Today"),
        words.say("Tomorrow"),
        *(_dates.weekday(words, e) for e in days[2:]),
    ]
    buttons = [
        voice.button(
            name.capitalize(), ShowNight(competition.id, "hours", True, day.toordinal(), weekly)
        )
        for name, day in zip(names, days, strict=True)
        if day > today or now.hour < _HOURS[-1]
    ]
    lines = [bold(words.say("On which day?")), how_to_type(voice)]
    return _asking(voice, competition, lines, in_rows(buttons, 2))


def _hours(
    voice: Voice, competition: Competition, day: date, weekly: bool, now: datetime
) -> Screen:
    words = voice.words
    moments = (datetime.combine(day, time(hour)) for hour in _HOURS)
    buttons = [
        voice.button(_dates.time_of_day(words, each.hour, 0), _at(competition, each, weekly))
        for each in moments
        if each > now
    ]
    named = parts.day_in_words(words, day)
    lines = [bold(words.say("At what time on {day}?", day=named)), how_to_type(voice)]
    return _asking(voice, competition, lines, in_rows(buttons, 4))


def which_time(
    voice: Voice, competition: Competition, readings: Sequence[datetime], weekly: bool
) -> Screen:
    words = voice.words
    rows = [
        [voice.button(plain(parts.moment_in_words(words, each)), _at(competition, each, weekly))]
        for each in readings
    ]
    return _asking(voice, competition, [bold(words.say("Which of these do you mean?"))], rows)


def _at(competition: Competition, moment: datetime, weekly: bool) -> TimeNight:
    return TimeNight(competition.id, moment.toordinal(), moment.hour * 60 + moment.minute, weekly)


def begin_early(voice: Voice, competition: Competition) -> Screen:
    words = voice.words
    begin = voice.button("▶️ " + words.say("Begin now"), BeginNight(competition.id, is_sure=True))
    question = "❓ " + words.say("It is set for later. Do you want to begin it now?")
    return _asking(voice, competition, [parts.when(words, competition.night), question], [[begin]])


def zones(voice: Voice, competition: Competition, now: datetime) -> Screen:
    words, zone = voice.words, competition.night.time_zone
    buttons = [
        voice.button(
            city_of(words, each),
            SetNight(competition.id, "zone", each),
            "primary" if each == zone else None,
        )
        for each in _ZONES
    ]
    clock = words.row(_dates.time_of_day(words, now.hour, now.minute))
    lines = [
        bold(words.say("Which time zone does this group go by?")),
        words.say("By my clock it is now {time} ({zone}).", time=clock, zone=city_of(words, zone)),
        words.say(
            "For another city, type: {command}",
            command=_typed(voice, city_of(words, "Europe/London")),
        ),
    ]
    return _asking(voice, competition, lines, in_rows(buttons, 2))


def how_to_type(voice: Voice) -> str:
    return voice.words.say("You can type it too: {command}", command=_example(voice))


def unreadable(voice: Voice) -> str:
    return voice.words.say(
        "I cannot read that. It may name a game, a day, a time, and a large city for the time "
        "zone, like this: {command}",
        command=_example(voice, city_of(voice.words, "Europe/London")),
    )


def _example(voice: Voice, city: str = "") -> str:
    # Translators: as someone would type it after /night.
    moment = voice.words.say("Thursday 20:00")
    return _typed(voice, f"{moment} {city}".strip())


def _typed(voice: Voice, argument: str) -> str:
    """As code, since a tap on a command would send it without its argument."""
    return f"\n{LRM}<code>/night@{voice.bot} {argument}</code>"
