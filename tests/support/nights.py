"""A night played by its pure rules alone, with results that the caller makes up."""

from tgbot.games.interface import Refusal
from tgbot.tables.commands import CLOCK, Actor, Role
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions.decide import decide
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.model import HeatResult, Night
from tgbot.tables.competitions.nights.rules import usual_options
from tgbot.tables.places import ChatPlace

ORGANISER = Actor(Role.MEMBER, 9001, "Olga")
# A Friday, 08:00 in universal time.
OPENED = 1_800_000_000


def member(user, name=""):
    return Actor(Role.MEMBER, user, name or f"Person {user}")


def after(night, actor, command, now=OPENED):
    changed = decide(night, actor, command, now)
    assert not isinstance(changed, Refusal), changed
    return changed


def night_of(size, game="society", seed=1, names=(), language="en", **terms):
    """Its entrants are the users 1 to `size`."""
    night = Competition(
        id="Ab3_-xYz",
        code="0" * 16,
        programme=Night(game=game, options=usual_options(game, 60), time_zone="UTC", **terms),
        seed=seed,
        opener=ORGANISER.user,
        opener_name=ORGANISER.name,
        place=ChatPlace(-1),
        language=language,
        opened=OPENED,
    )
    for user in range(1, size + 1):
        night = after(night, member(user, names and names[user % len(names)]), c.SignUp())
    return night


def settled(night):
    settle = c.Settle(night.times_ended, bool(night.closing), round=len(night.night.rounds))
    return after(night, CLOCK, settle)


def next_round(night):
    return settled(after(night, CLOCK, c.NightStep(c.Step.NEXT_ROUND, night.night)))


def placed(*places, absent=()):
    return HeatResult(places, tuple(at for at, e in enumerate(places) if e == min(places)), absent)


def by_number(heat):
    """The lower the user's id, the better they do."""
    return placed(*(sorted(heat.players).index(user) + 1 for user in heat.players))


def round_played(night, result_at=by_number):
    results = {heat.table: result_at(heat) for heat in night.night.playing.heats}
    return settled(after(night, CLOCK, c.HeatsEnded(results)))


def played_out(night, result_at=by_number):
    while not night.closing:
        night = round_played(night, result_at) if night.night.playing else next_round(night)
    return night
