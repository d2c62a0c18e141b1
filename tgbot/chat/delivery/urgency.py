"""How much a write matters. The allowance goes first to whoever must act."""

from tgbot.screens.scene import Scene
from tgbot.store.budgets import Urgency
from tgbot.tables.model import AnyTable
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import PrivateMessage, TableMessage


def needed_at(table: AnyTable) -> Urgency:
    """For a write that play waits for. A contest can be large enough to take all there is."""
    return Urgency.CONTEST if table.part_of and not table.fixture else Urgency.NEEDED


def urgency_of(record: TableRecord, venue: TableMessage, scene: Scene) -> Urgency:
    """Of bringing a board or a hand up to date."""
    table, shown = record.table, venue.shown
    is_asked_for = not shown.message or venue.reposts != shown.reposts
    if not isinstance(venue, PrivateMessage) or is_asked_for or table.ending:
        return needed_at(table)
    if scene.stamp == shown.stamp:
        # A draft that grows can wait, and must leave room for the move that ends it.
        return Urgency.DRAFT
    if scene.awaits_reader or table.solo:
        return needed_at(table)
    if scene.stamp.page != shown.stamp.page:
        return Urgency.NEW_PAGE
    return Urgency.OWN_MOVE if venue.active > shown.at else Urgency.WATCHING
