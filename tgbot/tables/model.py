"""A table: its home, seats, a game's state and a clock. It does not know where it is shown."""

from enum import StrEnum
from typing import Any, Generic, Literal

from msgspec import Struct, field

from tgbot.games.interface import Level, StateT
from tgbot.tables.homes import Home, is_for_one
from tgbot.tables.ids import SeatId, TableId, UserId


class Options(Struct, frozen=True):
    """How a table plays. A turn of 0 seconds has no clock."""

    turn_seconds: float
    rules: tuple[str, ...] = ()


class Presence(StrEnum):
    PRESENT = "present"
    AWAY = "away"
    LEFT = "left"


class Seat(Struct, frozen=True, omit_defaults=True):
    """A person, or with no user a computer. `level` also serves when a computer stands in."""

    user: UserId | None = None
    name: str = ""
    level: Level = Level.MEDIUM
    presence: Presence = Presence.PRESENT
    # False once its owner has erased their data: the game then leaves no trace of them.
    ranked: bool = True
    missed_turns: int = 0
    # The table's move count just after this seat's last move. Older buttons no longer count.
    last_move: int = field(default=0, name="moved_at")
    # Which part of a long list of choices the hand shows.
    hand_leaf: int = 0
    # At a table with no group, and so no admins, this person stands for them.
    hosts: bool = False
    # It was taken from its owner, who did not leave by choice.
    taken_away: bool = False

    @property
    def playing(self) -> bool:
        """Whether a person makes this seat's moves."""
        return self.user is not None and self.presence is Presence.PRESENT


class Ending(StrEnum):
    FINISHED = "finished"
    STOPPED = "stopped"
    DESERTED = "deserted"
    EXPIRED = "expired"
    # The competition that it is part of has ended first.
    CUT_SHORT = "cut_short"


class Lineup(Struct, frozen=True, array_like=True):
    """The seats of an earlier game, in short marks that fit a button, and who led it."""

    marks: str
    leader: int


class Stamp(Struct, frozen=True, order=True, array_like=True):
    """A moment of a game: its auction or round, and the moves made. The lobby is page 0."""

    page: int
    moves: int


class Fixture(Struct, frozen=True, array_like=True):
    """Which table of a game night this is: its round, and its number in that, both from 1."""

    round: int
    number: int
    is_final: bool = False


UndoableAct = Literal["leave", "stop"]


class Undoable(Struct, frozen=True, omit_defaults=True):
    """A /leave or /stop that its sender may still take back. With NOBODY, any admin may."""

    user: UserId
    act: UndoableAct
    until: float
    by_admin: bool = False
    ended_table: bool = False
    # The seat that was left, and whether it was the host's.
    seat: int = 0
    hosted: bool = False


class Table(Struct, Generic[StateT], frozen=True, omit_defaults=True, kw_only=True):
    """A lobby (no state yet), a game, or one that has ended."""

    id: TableId
    game: str
    home: Home
    # The competition that it is played for.
    part_of: TableId | None = None
    # At a game night. Others then wait for it, so it is played to its end without a pause.
    fixture: Fixture | None = None
    # Its round has run out of time, and its turns have been shortened.
    hurried: bool = False
    options: Options
    seats: tuple[Seat, ...]
    # The secret that lets someone from anywhere join the lobby.
    invitation: str = ""
    # In a rematch's lobby: the game before, and how it was seated.
    follows: TableId | None = None
    previous: Lineup | None = None
    barred: tuple[UserId, ...] = ()
    leader: int = 0
    state: StateT | None = None
    ending: Ending | None = None
    moves: int = 0
    # When the lobby last changed, the last move was made, or play resumed.
    # Turns, a computer's pause and expiry are all timed from it.
    touched: float = 0
    # Whether the awaited seat has been called to its turn, and reminded at half-time.
    called: bool = False
    nudged: bool = False
    stop_votes: tuple[tuple[UserId, float], ...] = ()
    break_votes: tuple[tuple[UserId, float], ...] = ()
    on_break: bool = False
    undoable: tuple[Undoable, ...] = ()

    @property
    def solo(self) -> bool:
        """Nobody else can join its one person, or wait for them."""
        return is_for_one(self.home)

    def seat_of(self, user: UserId) -> SeatId | None:
        """A person's seat, unless they have given it up."""
        for number, seat in enumerate(self.seats):
            if seat.user == user and seat.presence is not Presence.LEFT:
                return SeatId(number)
        return None

    def seat_held_by(self, user: UserId) -> SeatId | None:
        """The same, even if they have."""
        for number, seat in enumerate(self.seats):
            if seat.user == user:
                return SeatId(number)
        return None

    def has_removed(self, user: UserId) -> bool:
        return user in self.barred or any(s.taken_away and s.user == user for s in self.seats)

    @property
    def host(self) -> UserId | None:
        return next((seat.user for seat in self.seats if seat.hosts), None)


# Games differ in their states, moves, events, views and hands. Only here is that left untyped.
OfGame = Any
AnyTable = Table[OfGame]
