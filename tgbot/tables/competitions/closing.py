"""Ending a competition of either kind, and taking that back."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor, Role
from tgbot.tables.competitions.commands import End, Settle
from tgbot.tables.competitions.model import Closing, Competition, Poster, Tally
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY
from tgbot.tables.undoing import UNDO_SECONDS


def asked_for(end: End, actor: Actor, now: float) -> Closing:
    return Closing(now, actor.user, now + UNDO_SECONDS) if end.undoable else Closing(now)


def closed(competition: Competition, closing: Closing) -> Competition:
    return replace(
        competition, closing=closing, times_ended=competition.times_ended + 1, settled=False
    )


def undo(
    competition: Competition, actor: Actor, now: float, while_unsettled: Refusal
) -> Competition | Refusal:
    if (closing := competition.closing) is None:
        return Refusal(TableFault.UNDONE_ALREADY)
    if now >= closing.undo_until:
        return Refusal(TableFault.TOO_LATE_TO_UNDO)
    if closing.undo_by == NOBODY and actor.role is not Role.ADMIN:
        return Refusal(TableFault.ADMINS_ONLY)
    if closing.undo_by not in (NOBODY, actor.user):
        return Refusal(TableFault.NOT_YOURS_TO_UNDO)
    if not competition.settled:
        return while_unsettled
    return posted_anew(replace(competition, closing=None, settled=False))


def is_awaited(competition: Competition, settle: Settle) -> bool:
    is_due = (settle.end, settle.stopped) == (competition.times_ended, bool(competition.closing))
    return is_due and not competition.settled


def posted_anew(competition: Competition) -> Competition:
    tally = Tally() if competition.is_night else competition.tally
    return replace(competition, poster=Poster(tally, reposts=competition.poster.reposts + 1))
