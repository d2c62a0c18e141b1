"""A break, during which the clock stands still. Most must agree to it, and anyone can end it."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.events import BreakOver
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, SeatId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import Decision, people_playing
from tgbot.tables.seats import seated_again
from tgbot.tables.votes import standing_votes


def votes_missing(table: AnyTable) -> int:
    """It takes more than half, or one of two could win back their time by themselves."""
    return len(people_playing(table)) // 2 + 1 - len(table.break_votes)


def ask(table: AnyTable, number: SeatId, now: float) -> Decision | Refusal:
    user = table.seats[number].user
    assert user is not None
    if table.on_break:
        return Refusal(TableFault.ON_BREAK)
    votes = standing_votes(table, table.break_votes, now)
    if user in votes:
        return Refusal(TableFault.BREAK_ASKED)
    if not table.seats[number].playing:
        table = seated_again(table, number, now)
    return Decision(recount(replace(table, break_votes=(*votes.items(), (user, now))), now))


def recount(table: AnyTable, now: float) -> AnyTable:
    votes = standing_votes(table, table.break_votes, now)
    table = replace(table, break_votes=tuple(votes.items()))
    if votes and votes_missing(table) <= 0:
        return replace(table, break_votes=(), on_break=True, touched=now)
    return table


def finish(table: AnyTable, number: SeatId, now: float) -> Decision | Refusal:
    """The mover gets a whole turn's time."""
    if not table.on_break:
        return Refusal(TableFault.NO_BREAK)
    user = table.seats[number].user or NOBODY
    table = replace(table, on_break=False, touched=now, called=False, nudged=False)
    return Decision(seated_again(table, number, now), (BreakOver(user),))
