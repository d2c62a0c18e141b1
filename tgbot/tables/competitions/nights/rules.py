"""What each role may ask of a night, and how it follows what has happened."""

from typing import assert_never

from msgspec.structs import replace

from tgbot.games import GAMES, game_named
from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor, Role
from tgbot.tables.competitions import closing
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions.model import Closing, Competition, Entrant, Pauses
from tgbot.tables.competitions.nights import calendar, rounds
from tgbot.tables.competitions.nights.model import (
    ENTRANTS,
    ROUND_COUNTS,
    ROUND_MINUTES,
    Fate,
    Night,
    NightFault,
    Word,
)
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, UserId
from tgbot.tables.lobby import with_rule
from tgbot.tables.model import Options
from tgbot.tables.timing import MINUTE

_PAUSES = Pauses(first=3, growth=1.6, longest=2 * MINUTE)
# Time to put a mistyped hour right, before anyone is reminded of it.
_SECOND_THOUGHTS = 2 * MINUTE
_WHILE_BUSY = 30


def usual_options(game: str, turn_seconds: float) -> Options:
    """A game may name the house rules that suit a night, as `_night_rules`."""
    return Options(turn_seconds, getattr(game_named(game), "_night_rules", ()))


def ask(
    competition: Competition, actor: Actor, command: c.FromPeople, now: float, today: float
) -> Competition | Refusal:
    if actor.role is Role.OUTSIDER:
        return Refusal(NightFault.OF_A_GROUP)
    if isinstance(command, c.UndoEnd):
        undone = closing.undo(competition, actor, now, Refusal(TableFault.OVERTAKEN))
        if isinstance(undone, Refusal):
            return undone
        night = undone.night if undone.night.rounds else undone.night.with_word(Word.REVIVED)
        return rounds.finish_round(replace(undone, programme=replace(night, fate=None)), now)
    if competition.closing:
        return Refusal(NightFault.IS_OVER)
    match command:
        case c.Look():
            return competition
        case c.Repost():
            return closing.posted_anew(competition)
        case c.SignUp() if actor.user in competition.night.struck_off:
            return Refusal(NightFault.STRUCK_OFF)
        case c.SignUp(app_language, is_seated):
            asked_in = 0 if is_seated else len(competition.night.rounds)
            entrant = Entrant(actor.user, actor.name, asked_in=asked_in, app_language=app_language)
            return _sign_up(competition, entrant)
        case c.Withdraw() if not competition.entrant(actor.user):
            return Refusal(NightFault.NOT_ENTERED)
        case c.Withdraw(has_left_table):
            return _withdrawn(competition, actor.user, has_left_table)
        case c.StrikeOff(user):
            is_admin = actor.role is Role.ADMIN
            return _struck_off(competition, user) if is_admin else Refusal(TableFault.ADMINS_ONLY)
    if actor.role is not Role.ADMIN and not actor.user == competition.opener != NOBODY:
        return Refusal(NightFault.ORGANISER_ONLY)
    return _organise(competition, actor, command, now, today)


def _organise(
    competition: Competition, actor: Actor, command: c.FromPeople, now: float, today: float
) -> Competition | Refusal:
    match command:
        case c.End() if not competition.settled:
            return Refusal(TableFault.OVERTAKEN)
        case c.End():
            return rounds.ended(competition, Fate.STOPPED, closing.asked_for(command, actor, now))
        case _ if competition.night.rounds:
            return Refusal(NightFault.HAS_BEGUN)
        case c.Begin() if missing := missing_entrants(competition):
            return Refusal(NightFault.TOO_FEW_JOINED, (missing,))
        case c.Begin():
            return rounds.next_round(competition, now)
        case c.Arrange():
            night = arranged(competition.night, command, now, today)
            return night if isinstance(night, Refusal) else replace(competition, programme=night)
    return Refusal(TableFault.NOT_ALLOWED)


def missing_entrants(competition: Competition) -> int:
    return max(0, ENTRANTS[0] - len(competition.entrants))


def arranged(night: Night, wish: c.Arrange, now: float, today: float) -> Night | Refusal:
    if wish.game in GAMES and wish.game != night.game:
        options = usual_options(wish.game, night.options.turn_seconds)
        night = replace(night, game=wish.game, options=options)
    if wish.rule:
        night = replace(night, options=with_rule(night.options, night.game, *wish.rule))
    if wish.rounds in ROUND_COUNTS:
        night = replace(night, round_count=wish.rounds)
    if wish.minutes in ROUND_MINUTES:
        night = replace(night, round_minutes=wish.minutes)
    if wish.weekly is not None:
        night = replace(night, weekly=wish.weekly)
    after = replace(
        night, starts=wish.starts or night.starts, time_zone=wish.time_zone or night.time_zone
    )
    if after.starts_at is None or after.starts_at == night.starts_at:
        return Refusal(NightFault.HAS_NO_TIME) if after.weekly and not after.starts else after
    refusal = calendar.why_not_then(after.starts_at, today)
    after = replace(after.with_word(Word.MOVED), reminded=False, is_held_up=False)
    if refusal and not wish.starts:
        # That hour is over in the new zone, so another must be chosen.
        return replace(after, starts=None, weekly=False)
    return refusal or replace(after, next_at=now + _SECOND_THOUGHTS)


def _sign_up(competition: Competition, entrant: Entrant) -> Competition | Refusal:
    night, entrants = competition.night, competition.entrants
    if known := competition.entrant(entrant.user):
        is_too_late = night.final and not night.heat_of(known.user)
        entrants = tuple(entrant if each is known else each for each in entrants)
    elif len(entrants) < ENTRANTS[-1]:
        is_too_late, entrants = not night.has_rounds_left, (*entrants, entrant)
    else:
        return Refusal(NightFault.IS_FULL)
    if is_too_late:
        return Refusal(NightFault.NO_ROUND_LEFT)
    return _with_entrants(competition, entrants)


def _withdrawn(competition: Competition, user: UserId, has_left_table: bool = False) -> Competition:
    """Once it has begun, they keep their points. Whoever has left their table may yet take that
    back, so they rest only if its result finds them absent."""
    entrants = tuple(
        replace(each, resting=each.resting or not has_left_table, asked_in=0)
        if each.user == user
        else each
        for each in competition.entrants
        if each.user != user or competition.night.rounds
    )
    return _with_entrants(competition, entrants)


def _struck_off(competition: Competition, user: UserId) -> Competition | Refusal:
    night = competition.night
    if user in night.struck_off:
        return competition
    if not competition.entrant(user):
        return Refusal(NightFault.TARGET_NOT_ENTERED)
    others = tuple(each for each in competition.entrants if each.user != user)
    return _with_entrants(competition, others).with_night(
        struck_off=(*night.struck_off, user), regulars=_but(night.regulars, user)
    )


def _with_entrants(competition: Competition, entrants: tuple[Entrant, ...]) -> Competition:
    """In play, the next look at the tables shows the change."""
    is_stale = entrants != competition.entrants and not competition.night.rounds
    poster = replace(competition.poster, is_stale=competition.poster.is_stale or is_stale)
    return replace(competition, entrants=entrants, poster=poster)


def follow(competition: Competition, user: UserId, fact: c.OwnFact, now: float) -> Competition:
    night = competition.night
    match fact:
        case c.Depart():
            return _departed(competition, user)
        case c.Return():
            return replace(competition, departed=_but(competition.departed, user))
        case c.Erase():
            return _erased(competition, user)
        case c.Recount() if competition.poster.is_stale:
            return replace(competition, poster=competition.poster.renewed(now, _PAUSES))
        case c.Settle():
            return _settled(competition, fact)
        case c.HeatsEnded(results):
            return rounds.with_results(competition, results, now)
        case c.LookedIn(pages) if not competition.closing:
            looked_in = rounds.looked_in(competition, pages, now)
            return replace(looked_in, poster=competition.poster.renewed(now, _PAUSES))
        case c.NightStep(step, seen) if seen == night and not competition.closing:
            return _step(competition, step, now)
        case c.Abandon(at_once):
            return _abandoned(competition, at_once, now)
        case c.Recount() | c.LookedIn() | c.NightStep() | c.TableEnded():
            return competition
    assert_never(fact)


def _step(competition: Competition, step: c.Step, now: float) -> Competition:
    is_short = not competition.night.rounds and missing_entrants(competition)
    match step:
        case c.Step.REMIND:
            return _with_word(competition.with_night(reminded=True), Word.REMINDER)
        case c.Step.ASK_FOR_MORE:
            return _with_word(competition, Word.SHORT) if is_short else competition
        case c.Step.NEXT_ROUND:
            return competition if is_short else rounds.next_round(competition, now)
        case c.Step.HOLD_UP:
            return competition.with_night(is_held_up=True, next_at=now + _WHILE_BUSY)
        case c.Step.CALL_OFF:
            return rounds.ended(
                competition, Fate.TOO_FEW if is_short else Fate.MISSED, Closing(now)
            )
    assert_never(step)


def _with_word(competition: Competition, word: Word) -> Competition:
    return closing.posted_anew(replace(competition, programme=competition.night.with_word(word)))


def _abandoned(competition: Competition, at_once: bool, now: float) -> Competition:
    if competition.closing:
        return competition
    if competition.night.rounds and not at_once:
        return competition.with_night(weekly=False)
    return rounds.ended(competition, Fate.STOPPED, Closing(now))


def _settled(competition: Competition, settle: c.Settle) -> Competition:
    rounds_now = len(competition.night.rounds)
    if not closing.is_awaited(competition, settle) or settle.round != rounds_now:
        return competition
    competition = replace(competition, settled=True)
    return rounds.with_round(competition, on_board=False) if settle.in_private else competition


def _departed(competition: Competition, user: UserId) -> Competition:
    after = _withdrawn(competition, user).with_night(
        regulars=_but(competition.night.regulars, user)
    )
    if user not in after.people:
        return after
    return replace(after, departed=tuple(sorted({*after.departed, user})))


def _erased(competition: Competition, user: UserId) -> Competition:
    """It goes on without its organiser too, since the group's admins can run it."""
    night = competition.night
    after = _with_entrants(competition, tuple(e for e in competition.entrants if e.user != user))
    after = after.with_night(
        regulars=_but(night.regulars, user),
        struck_off=_but(night.struck_off, user),
        rounds=rounds.without(night, user),
    )
    after = replace(after, departed=_but(after.departed, user))
    if after.closing and after.closing.undo_by == user:
        after = replace(after, closing=Closing(after.closing.at))
    return replace(after, opener=NOBODY, opener_name="") if user == after.opener else after


def _but(users: tuple[UserId, ...], user: UserId) -> tuple[UserId, ...]:
    return tuple(each for each in users if each != user)
