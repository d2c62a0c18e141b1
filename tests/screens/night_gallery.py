"""A night's screens at each stage, for the gallery."""

from datetime import datetime
from typing import get_args

from msgspec.structs import replace

from tests.screens.tables import NAMES, finished, lobby_of, scene_of, voice_of
from tests.support.nights import (
    ORGANISER,
    after,
    by_number,
    member,
    next_round,
    night_of,
    placed,
    played_out,
    round_played,
    settled,
)
from tgbot.games import GAMES
from tgbot.reception.intents import NightPanel, ShowNight
from tgbot.screens.nights import news, own, panels
from tgbot.screens.nights.page import what_follows
from tgbot.screens.nights.poster import poster
from tgbot.tables.commands import CLOCK
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions.nights.model import HeatResult, Word
from tgbot.tables.model import Fixture

NOW, LATER = datetime(2027, 1, 15, 8), datetime(2027, 9, 23, 20, 30)


def _mixed(heat):
    """One table cannot be played out, and at another the winner is absent."""
    result = by_number(heat)
    if 2 in heat.players:
        return HeatResult()
    return replace(result, absent=result.winners) if 1 in heat.players else result


def stages(names):
    people = [seat.name for seat in lobby_of("digits", names).seats if seat.user]
    for game, size in zip(GAMES, (64, 5), strict=False):
        few = night_of(0, game, starts=LATER, weekly=True, misses=2)
        night = replace(night_of(size, game, names=people), title=people[-1])
        timed = night.with_night(starts=LATER, weekly=True, is_held_up=True)
        first = next_round(night)
        yield from (few, night, timed, first, after(first, CLOCK, c.LookedIn({}), 2e9))
        yield after(first, member(1), c.Withdraw())
        for sign_up in (few, timed):
            yield settled(after(sign_up, CLOCK, c.NightStep(c.Step.CALL_OFF, sign_up.night)))
        yield settled(after(next_round(timed), ORGANISER, c.End()))
        yield (night := round_played(first, _mixed))
        left = night
        for user in range(2, size + 1):
            left = after(left, member(user), c.Withdraw())
        yield played_out(left)
        night = round_played(next_round(round_played(next_round(night))))
        final = next_round(night)
        elsewhere = replace(final.night.rounds[-1], on_board=False)
        yield from (night, final, final.with_night(rounds=(*night.night.rounds, elsewhere)))
        yield played_out(final)
        for result in (HeatResult(), placed(1, 2, 3, 4, absent=(0,))):
            yield round_played(final, lambda _, result=result: result)


def night_screens(language, names):
    group, private = voice_of(language), voice_of(language, False)
    shown = [own.reminders_set(private, on) for on in (True, False)]
    shown.append(group.screen([panels.unreadable(group)]))
    on_page = scene_of(replace(finished("digits", names, 4), fixture=Fixture(1, 1)), language)
    on_page.reader = 0
    for competition in stages(names):
        night = competition.night
        shown.append(poster(group, competition))
        if competition.closing:
            shown.append(news.night_over(group, competition))
        elif night.rounds and not night.playing:
            shown.append(news.round_over(group, competition, len(night.rounds)))
        shown += [own.standing(private, competition, user) for user in (1, 3, 99)]
        if night.rounds:
            panels_on_page = (what_follows(on_page, competition, user) for user in (1, 2, 5))
            shown += [private.screen(e.lines, e.buttons) for e in panels_on_page if any(e.lines)]
        if night.final:
            shown.append(own.out_of_the_final(private, competition, 5))
        if not night.rounds:
            shown += [own.reminder(private, competition, user) for user in (1, 99)]
            told = (replace(competition, programme=night.with_word(each)) for each in Word)
            shown += [own.change_of_plan(private, each) for each in told]
            shown.append(panels.begin_early(group, competition))
            shown.append(panels.which_time(group, competition, [NOW, LATER], weekly=True))
            for name in get_args(NightPanel):
                wanted = ShowNight(competition.id, name, day=LATER.toordinal())
                shown.append(panels.panel(group, competition, wanted, NOW))
    return [("night", each) for each in shown]


def night_popups(words):
    return [own.progress(words, each, 3) for each in stages(NAMES)]
