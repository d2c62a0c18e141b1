"""What each role may ask of a contest, and how it follows what has happened."""

from collections.abc import Mapping
from typing import assert_never

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor, Role
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions.closing import asked_for, closed, is_awaited, posted_anew, undo
from tgbot.tables.competitions.model import (
    MOST_DEALS,
    MOST_ENTRANTS,
    Answers,
    Closing,
    Competition,
    CompetitionFault,
    Entrant,
    Pauses,
)
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.timing import HOUR

_PAUSES = Pauses(first=2, growth=1.5, longest=HOUR)


def ask(
    competition: Competition, actor: Actor, command: c.FromPeople, now: float
) -> Competition | Refusal:
    if actor.role is Role.OUTSIDER:
        return Refusal(CompetitionFault.MEMBERS_ONLY)
    is_opener = actor.user == competition.opener != NOBODY
    match command:
        case c.Look(at_results=True):
            return competition if is_opener else Refusal(CompetitionFault.OPENER_ONLY)
        case c.UndoEnd():
            return undo(competition, actor, now, Refusal(CompetitionFault.UNSETTLED))
        case _ if competition.closing:
            return Refusal(CompetitionFault.OVER)
        case c.Look():
            return competition
        case c.Repost():
            return posted_anew(competition)
        case c.Enter(table):
            return _enter(competition, Entrant(actor.user, actor.name, table))
        case c.Configure() if is_opener:
            return _configure(competition, command)
        case c.OpenToAll(on) if is_opener:
            return _with_departed(replace(competition, open_to_all=on), set(competition.departed))
        case c.End() if is_opener or actor.role in (Role.ADMIN, Role.CLOCK):
            ended = closed(competition, asked_for(command, actor, now))
            return ended if competition.settled else Refusal(CompetitionFault.UNSETTLED)
    return Refusal(CompetitionFault.OPENER_ONLY)


def follow(competition: Competition, user: UserId, fact: c.OwnFact, now: float) -> Competition:
    match fact:
        case c.Depart() if user in competition.people:
            return _with_departed(competition, {*competition.departed, user})
        case c.Return():
            return _with_departed(competition, set(competition.departed) - {user})
        case c.Erase():
            return _erase(competition, user, now)
        case c.TableEnded(table, answers) if not competition.has_result:
            return _with_answers(competition, {table: answers})
        case c.Settle(answers=answers) if is_awaited(competition, fact):
            return replace(_with_answers(competition, answers), settled=True)
        case c.Recount() if competition.tally != competition.poster.tally:
            poster = competition.poster.renewed(now, _PAUSES)
            return replace(competition, poster=replace(poster, tally=competition.tally))
        case c.Depart() | c.TableEnded() | c.Settle() | c.Recount():
            return competition
        case c.HeatsEnded() | c.LookedIn() | c.NightStep() | c.Abandon():
            return competition
    assert_never(fact)


def _enter(competition: Competition, entrant: Entrant) -> Competition | Refusal:
    user, entrants = entrant.user, competition.entrants
    if competition.entrant(user):
        entrants = tuple(replace(e, name=entrant.name) if e.user == user else e for e in entrants)
    elif len(entrants) < MOST_ENTRANTS:
        entrants = (*entrants, entrant)
    else:
        return Refusal(CompetitionFault.FULL)
    return replace(competition, entrants=entrants)


def _configure(competition: Competition, chosen: c.Configure) -> Competition | Refusal:
    if competition.entrants:
        return Refusal(CompetitionFault.HAS_BEGUN)
    programme = competition.terms
    if chosen.deals is not None:
        programme = replace(programme, deals=max(1, min(chosen.deals, MOST_DEALS)))
    if chosen.differences is not None:
        programme = replace(programme, differences=chosen.differences)
    return replace(competition, programme=programme)


def _with_answers(competition: Competition, by_table: Mapping[TableId, Answers]) -> Competition:
    """A table may end, go on and end again, and word of its first end may come last."""

    def brought_up_to_date(entrant: Entrant) -> Entrant:
        answers = by_table.get(entrant.table, entrant.answers)
        is_later = _extent(answers) > _extent(entrant.answers)
        return replace(entrant, answers=answers) if is_later else entrant

    return replace(competition, entrants=tuple(map(brought_up_to_date, competition.entrants)))


def _extent(answers: Answers) -> tuple[int, int]:
    return len(answers.marks), len(answers.sheet)


def _erase(competition: Competition, user: UserId, now: float) -> Competition:
    entrants = tuple(each for each in competition.entrants if each.user != user)
    after = _with_departed(
        replace(competition, entrants=entrants), {*competition.departed} - {user}
    )
    closing = after.closing
    if closing and user in (closing.undo_by, after.opener):
        after = replace(after, closing=Closing(min(closing.at, now)))
    if user != after.opener:
        return after
    after = replace(after, opener=NOBODY, opener_name="")
    return after if closing else closed(after, Closing(now))


def _with_departed(competition: Competition, users: set[UserId]) -> Competition:
    """Where anyone may enter, it does not matter that an entrant has left the group."""
    counted = users & {competition.opener} if competition.open_to_all else users
    return replace(competition, departed=tuple(sorted(counted)))
