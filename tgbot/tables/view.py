"""What screens may know of a table. The game's state stays behind."""

from dataclasses import dataclass
from typing import Any

from tgbot.games import GAMES
from tgbot.games.interface import Result
from tgbot.store.records import AnyTable, Ending, Lineup, Options, Place, Seat, Stamp
from tgbot.tables import lobby, progress, rematch, seats


@dataclass(slots=True)
class TableView:
    id: str
    game: str
    place: Place
    title: str
    options: Options
    seats: tuple[Seat, ...]
    stamp: Stamp
    ending: Ending | None
    awaited: int | None
    turn_seconds: float
    missing_players: int
    full: bool
    stop_votes_missing: int
    # The spectator's view of the game; None in the lobby.
    play: Any
    result: Result | None
    lineup: Lineup | None


def view_of(table: AnyTable) -> TableView:
    game, state = GAMES[table.game], table.state
    begun = state is not None
    return TableView(
        id=table.id,
        game=table.game,
        place=table.place,
        title=table.title,
        options=table.options,
        seats=table.seats,
        stamp=progress.stamp_of(table),
        ending=table.ending,
        awaited=progress.awaited(table),
        turn_seconds=progress.turn_seconds(table),
        missing_players=lobby.missing_players(table),
        full=lobby.is_full(table),
        stop_votes_missing=seats.stop_votes_needed(table) - len(table.stop_votes),
        play=game.view(state) if begun else None,
        result=game.result(state) if table.ending and begun else None,
        lineup=rematch.lineup_of(table) if table.ending else None,
    )


def hand_of(table: AnyTable, seat: int) -> Any:
    return GAMES[table.game].hand(table.state, seat)
