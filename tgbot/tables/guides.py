"""A guided game: the real rules on a fixed deal, with a script for everyone's moves."""

from tgbot.games import game_named
from tgbot.games.interface import Guide
from tgbot.tables.homes import is_guided
from tgbot.tables.ids import UserId
from tgbot.tables.model import AnyTable, OfGame
from tgbot.tables.record import TableRecord


def guide_to(game: str) -> Guide[OfGame, OfGame] | None:
    return getattr(game_named(game), "guide", None)


def guide_at(table: AnyTable) -> Guide[OfGame, OfGame] | None:
    return guide_to(table.game) if is_guided(table.home) else None


def scripted_moves(table: AnyTable) -> tuple[OfGame, ...]:
    """The only moves that may be made now. Empty wherever the rules alone decide."""
    guide = guide_at(table)
    return guide.script[table.moves] if guide and table.moves < len(guide.script) else ()


def offered_to(record: TableRecord) -> tuple[UserId, ...]:
    """Those in a lobby who have never sat at a table before."""
    table = record.table
    if table.state is not None or guide_to(table.game) is None:
        return ()
    new = (each.viewer for each in record.private_messages if each.is_first_table)
    return tuple(user for user in new if table.seat_of(user) is not None)
