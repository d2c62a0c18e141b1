"""Stopping a table before its end."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor, Role
from tgbot.tables.events import StopAsked
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import group_of
from tgbot.tables.model import AnyTable, Ending
from tgbot.tables.progress import Decision, end, people_playing
from tgbot.tables.seats import seated_again
from tgbot.tables.votes import standing_votes


def votes_needed(table: AnyTable) -> int:
    return (len(people_playing(table)) + 1) // 2


def votes_missing(table: AnyTable) -> int:
    return max(1, votes_needed(table) - len(table.stop_votes))


def ask(table: AnyTable, actor: Actor, now: float) -> Decision | Refusal:
    """An admin can stop a table, a host their lobby, and half of those playing any table."""
    user = actor.user
    if actor.role is Role.ADMIN or (table.state is None and table.host == user):
        return end(table, Ending.STOPPED, now)
    number = table.seat_of(user)
    if number is None:
        return Refusal(TableFault.ADMINS_ONLY if group_of(table.home) else TableFault.NOT_SEATED)
    if not table.seats[number].playing:
        # Whoever asks is evidently back, and so counts among those who must agree.
        table = seated_again(table, number, now)
    standing = standing_votes(table, table.stop_votes, now)
    votes = {**standing, user: now}
    if len(votes) >= votes_needed(table):
        return end(table, Ending.STOPPED, now)
    if user in standing:
        return Refusal(TableFault.ALREADY_VOTED)
    table = replace(table, stop_votes=tuple(votes.items()))
    return Decision(table, () if standing else (StopAsked(table.seats[number].name, user),))


def recount(table: AnyTable, now: float) -> Decision:
    """With fewer people playing, the votes already cast may be enough, or may no longer count."""
    standing = standing_votes(table, table.stop_votes, now)
    if standing and len(standing) >= votes_needed(table):
        return end(table, Ending.STOPPED, now)
    votes = tuple(standing.items())
    return Decision(table if votes == table.stop_votes else replace(table, stop_votes=votes))
