"""How much a write matters. The allowance goes first to whoever must act."""

from tgbot.screens.scene import Scene
from tgbot.store.line import Urgency
from tgbot.tables.model import AnyTable
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import HandMessage, PrivateMessage, TableMessage

# Someone who has not tapped for so long is waiting to see what they have made.
_DRAFTING_SECONDS = 3
# After so long, a message that still asks for a move that is made can wait no more.
_OWN_MOVE_SECONDS = 15


def needed_at(table: AnyTable) -> Urgency:
    """For a write that play waits for. A contest can be large enough to take all there is."""
    return Urgency.CONTEST if table.part_of and not table.fixture else Urgency.NEEDED


def urgency_of(record: TableRecord, venue: TableMessage, scene: Scene, now: float) -> Urgency:
    """Of bringing a board or a hand up to date."""
    table, shown = record.table, venue.shown
    if not isinstance(venue, PrivateMessage) or venue.reposts != shown.reposts or table.ending:
        return needed_at(table)
    if not shown.message:
        # A group's game begins with a new hand for everyone, but only one of them must act.
        can_wait = isinstance(venue, HandMessage) and table.state is not None
        return Urgency.NEWS if can_wait and not scene.awaits_reader else needed_at(table)
    has_moved_on = scene.stamp != shown.stamp
    if not has_moved_on and table.state is not None and now - venue.active < _DRAFTING_SECONDS:
        # A draft that grows can wait, and must leave room for the move that ends it.
        return Urgency.DRAFT
    if scene.awaits_reader or table.solo:
        return needed_at(table)
    is_interrupted = table.on_break or table.break_votes or table.stop_votes
    is_same_page = has_moved_on and scene.stamp.page == shown.stamp.page
    if is_interrupted or not is_same_page or venue.missed_at > shown.at:
        return Urgency.NEWS
    if venue.active <= shown.at:
        return Urgency.WATCHING
    return Urgency.OWN_MOVE if now - venue.active < _OWN_MOVE_SECONDS else Urgency.NEWS
