"""Stopping a table before its end."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor, Role
from tgbot.tables.events import StopAsked
from tgbot.tables.faults import TableFault
from tgbot.tables.model import AnyTable, Ending
from tgbot.tables.progress import Decision, end, people_playing
from tgbot.tables.seats import seated_again

VOTE_SECONDS = 180


def votes_needed(table: AnyTable) -> int:
    return (len(people_playing(table)) + 1) // 2


def votes_missing(table: AnyTable) -> int:
    return max(1, votes_needed(table) - len(table.stop_votes))


def ask(table: AnyTable, actor: Actor, now: float) -> Decision | Refusal:
    """An admin can stop a table, and so can half of those playing. If nobody plays, anyone can."""
    voters, user = people_playing(table), actor.user
    if actor.role is Role.ADMIN or not voters:
        return end(table, Ending.STOPPED, now)
    number = table.seat_of(user)
    if number is None:
        return Refusal(TableFault.ADMINS_ONLY)
    if not table.seats[number].playing:
        # Whoever asks is evidently back, and so counts among those who must agree.
        table = seated_again(table, number, now)
    standing = {
        voter: at for voter, at in table.stop_votes if now - at < VOTE_SECONDS and voter in voters
    }
    votes = {**standing, user: now}
    if len(votes) >= votes_needed(table):
        return end(table, Ending.STOPPED, now)
    if user in standing:
        return Refusal(TableFault.ALREADY_VOTED)
    table = replace(table, stop_votes=tuple(votes.items()))
    return Decision(table, () if standing else (StopAsked(table.seats[number].name),))
