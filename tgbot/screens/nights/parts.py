"""What several of a night's screens say."""

from collections.abc import Iterable
from datetime import date, datetime

from tgbot.i18n import _dates
from tgbot.i18n._zones import city_of
from tgbot.i18n.words import Words
from tgbot.reception.intents import NightProgress
from tgbot.screens.games import extras_of
from tgbot.screens.names import Named, labels
from tgbot.screens.screen import Button, Voice, bold
from tgbot.screens.signs import NIGHT
from tgbot.screens.titles import game_name
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.model import Night
from tgbot.tables.competitions.nights.scoring import podium
from tgbot.tables.ids import TableId, UserId

PAYLOAD_SIGN = "n"


class Names:
    """Everyone at a night, each unlike the others."""

    def __init__(self, words: Words, competition: Competition) -> None:
        self._words = words
        people = [Named(each.user, each.name) for each in competition.entrants]
        marked = map(words.name, labels(words, people))
        self._marked = dict(zip((each.id for each in people), marked, strict=True))

    def of(self, user: UserId) -> str:
        return self._marked[user]

    def listing(self, users: Iterable[UserId]) -> str:
        return self._words.listing([self._marked[user] for user in users if user in self._marked])


def on_the_podium(names: Names, competition: Competition) -> list[str]:
    return [names.of(each.user) for each in podium(competition)]


def link_to(voice: Voice, competition: Competition) -> str:
    return voice.start_link(f"{PAYLOAD_SIGN}{competition.id}{competition.code}")


def join_link(voice: Voice, competition: Competition) -> Button:
    return voice.link("🙋 " + voice.words.say("Sign up"), link_to(voice, competition))


def progress_button(voice: Voice, night: TableId) -> Button:
    # Translators: shows how far the tables have got at this moment.
    return voice.button("👀 " + voice.words.say("Right now"), NightProgress(night))


def heading(words: Words, night: Night) -> str:
    return f"{NIGHT} " + words.divided(bold(words.say("Game night")), game_name(words, night.game))


def day_in_words(words: Words, day: date) -> str:
    return f"{_dates.weekday(words, day)} {_dates.written(words, day, with_year=False)}"


def moment_in_words(words: Words, moment: datetime) -> str:
    day = day_in_words(words, moment.date())
    return words.series([day, words.row(_dates.time_of_day(words, moment.hour, moment.minute))])


def when(words: Words, night: Night) -> str:
    if night.starts is None:
        return "🕗 " + words.say("It begins when its organiser or an admin says so.")
    begins = f"{bold(moment_in_words(words, night.starts))} ({city_of(words, night.time_zone)})"
    return "🕗 " + (
        words.say("{time}, and then every week", time=begins) if night.weekly else begins
    )


def round_name(words: Words, night: Night) -> str:
    """Of the latest one."""
    if night.final:
        return words.say("The final")
    return words.say("Round {part} of {whole}", part=len(night.rounds), whole=night.round_count)


def how_far(words: Words, night: Night, page: int) -> str:
    own_way = extras_of(night.game).how_far
    return (
        own_way(words, page, night.options.rules)
        if own_way
        else words.say("round {number} of its game", number=page)
    )


def points(words: Words, number: int) -> str:
    return words.count("{n} point", "{n} points", number)
