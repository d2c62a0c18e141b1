"""What screens may know of a table. The game's state stays behind."""

from typing import assert_never

from msgspec import Struct

from tgbot.games import game_named
from tgbot.games.interface import Result
from tgbot.tables import breaks, guides, homes, lobby, play, progress, rematch, stopping
from tgbot.tables.homes import ByLink, Guided, Home, InGroup, Inline, Lesson, SideTable, Solo
from tgbot.tables.ids import NOBODY, SeatId, TableId, UserId
from tgbot.tables.model import AnyTable, Ending, Fixture, Lineup, OfGame, Options, Seat, Stamp
from tgbot.tables.places import ChatPlace
from tgbot.tables.record import TableRecord


class TableView(Struct):
    id: TableId
    game: str
    home: Home
    part_of: TableId | None
    fixture: Fixture | None
    hurried: bool
    # Empty for anyone who has no seat: it would give them one.
    invitation: str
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
    # Whether one more person could sit down, if need be in place of a computer.
    has_room: bool
    stop_askers: tuple[UserId, ...]
    stop_votes_missing: int
    on_break: bool
    # Who asks for a break, and how many more must agree.
    break_askers: tuple[UserId, ...]
    break_votes_missing: int
    # In a lobby, those to whom the guided game is offered.
    novices: tuple[UserId, ...]
    # In a guided game, the moves that may be made now.
    scripted: tuple[OfGame, ...]
    # The spectator's view of the game; None in the lobby.
    play: OfGame
    # What closed the last page, if any.
    latest: OfGame
    result: Result | None
    # Public, for a game's own screens.
    lineup: Lineup | None

    def is_fair(self, move: object) -> bool:
        return play.unfair(self.game, self.seats, self.options, move) is None

    @property
    def stop_asked(self) -> bool:
        return bool(self.stop_askers)

    @property
    def solo(self) -> bool:
        return homes.is_for_one(self.home)

    @property
    def place(self) -> ChatPlace:
        """Where that is private, the board and the hand share a message."""
        return homes.place_of(self.home)

    @property
    def in_a_chat(self) -> bool:
        """Whether its place is a chat that the bot can post in, and that has settings."""
        match self.home:
            case InGroup() | Solo():
                return True
            case SideTable() | Inline() | ByLink() | Lesson() | Guided():
                return False
        assert_never(self.home)

    @property
    def title(self) -> str:
        """Its group's, with the topic: one person may hold hands from several in one forum."""
        group = homes.group_of(self.home)
        return " / ".join(filter(None, (group.title, group.topic_name))) if group else ""


def view_of(record: TableRecord, viewer: UserId = NOBODY) -> TableView:
    table = record.table
    game, state = game_named(table.game), table.state
    begun = state is not None
    return TableView(
        id=table.id,
        game=table.game,
        home=table.home,
        part_of=table.part_of,
        fixture=table.fixture,
        hurried=table.hurried,
        invitation=table.invitation if not begun and table.seat_of(viewer) is not None else "",
        unreachable=tuple([each.viewer for each in record.messages if each.shut and each.viewer]),
        options=table.options,
        seats=table.seats,
        stamp=progress.stamp_of(table),
        ending=table.ending,
        awaited=progress.awaited(table),
        turn_seconds=progress.turn_seconds(table),
        missing_players=lobby.missing_players(table),
        full=lobby.is_full(table),
        has_room=lobby.has_room(table),
        stop_askers=tuple(dict(table.stop_votes)),
        stop_votes_missing=stopping.votes_missing(table),
        on_break=table.on_break,
        break_askers=tuple(dict(table.break_votes)),
        break_votes_missing=breaks.votes_missing(table) if table.break_votes else 0,
        novices=guides.offered_to(record),
        scripted=guides.scripted_moves(table),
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
