"""What screens may know of a table. The game's state stays behind."""

from dataclasses import dataclass

from tgbot.games import game_named
from tgbot.games.interface import Result
from tgbot.tables import lobby, progress, rematch, stopping
from tgbot.tables.ids import SeatId, TableId, UserId
from tgbot.tables.model import AnyTable, Ending, Lineup, OfGame, Options, Seat, Stamp
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Place


@dataclass(slots=True)
class TableView:
    id: TableId
    game: str
    solo: bool
    # Of its board. Where that is private, the board and the hand share a message.
    place: Place
    # Whether its board is in a chat where the bot can post.
    in_a_chat: bool
    invitation: str
    # With the topic, since one person may hold hands from several in one forum.
    title: str
    # Those to whom nothing can be sent in private.
    unreachable: tuple[UserId, ...]
    options: Options
    seats: tuple[Seat, ...]
    stamp: Stamp
    ending: Ending | None
    awaited: SeatId | None
    turn_seconds: float
    missing_players: int
    full: bool
    stop_asked: bool
    stop_votes_missing: int
    # The spectator's view of the game; None in the lobby.
    play: OfGame
    # What closed the last page, if any.
    latest: OfGame
    result: Result | None
    lineup: Lineup | None


def view_of(record: TableRecord) -> TableView:
    table, board = record.table, record.board
    game, state = game_named(table.game), table.state
    begun = state is not None
    return TableView(
        id=table.id,
        game=table.game,
        solo=table.solo,
        place=board.place,
        in_a_chat=board.announces,
        invitation=table.invitation,
        title=" / ".join(filter(None, (board.title, board.topic_name))),
        unreachable=tuple(venue.viewer for venue in record.venues if venue.shut and venue.viewer),
        options=table.options,
        seats=table.seats,
        stamp=progress.stamp_of(table),
        ending=table.ending,
        awaited=progress.awaited(table),
        turn_seconds=progress.turn_seconds(table),
        missing_players=lobby.missing_players(table),
        full=lobby.is_full(table),
        stop_asked=bool(table.stop_votes),
        stop_votes_missing=stopping.votes_missing(table),
        play=game.view(state) if begun else None,
        latest=record.news.latest,
        result=game.result(state) if table.ending and begun else None,
        lineup=rematch.lineup_of(table) if table.ending else None,
    )


def hand_of(table: AnyTable, seat: SeatId) -> OfGame:
    return hand_in(table.game, table.state, seat)


def seat_view_of(table: AnyTable, seat: SeatId) -> OfGame:
    return game_named(table.game).view(table.state, seat)


def hand_in(game: str, state: OfGame, seat: SeatId) -> OfGame:
    return game_named(game).hand(state, seat)
