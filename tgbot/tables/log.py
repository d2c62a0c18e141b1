"""A game's log: how it was dealt, and each command accepted since. It replays the game exactly.

Only the opening names people. Entries name seats, so erasing someone changes one line.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables import commands as c
from tgbot.tables import lobby, undoing
from tgbot.tables.commands import Actor, Command, Role
from tgbot.tables.decide import decide
from tgbot.tables.events import Moved
from tgbot.tables.homes import Home, anonymous
from tgbot.tables.ids import NOBODY, SeatId, TableId, UserId
from tgbot.tables.model import AnyTable, Fixture, Options, Seat, Table, Undoable
from tgbot.tables.progress import Decision


class Opening(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A seat whose user is NOBODY was a person's who has erased their data."""

    table: TableId
    game: str
    home: Home
    part_of: TableId | None = None
    fixture: Fixture | None = None
    seed: int
    options: Options
    seats: tuple[Seat, ...]
    leader: int
    at: float

    def without(self, user: UserId) -> "Opening":
        seats = tuple(_erased(seat) if seat.user == user else seat for seat in self.seats)
        return replace(self, seats=seats, home=anonymous(self.home))

    def seated(self) -> AnyTable:
        """The table just before the deal."""
        # Someone erased still needs an id to act by. No real user has a negative one.
        seats = tuple(
            replace(seat, user=UserId(-1 - number)) if seat.user == NOBODY else seat
            for number, seat in enumerate(self.seats)
        )
        return Table(
            id=self.table,
            game=self.game,
            home=self.home,
            part_of=self.part_of,
            fixture=self.fixture,
            options=self.options,
            seats=seats,
            leader=self.leader,
        )


class Entry(Struct, frozen=True, array_like=True):
    # Since the table was last touched.
    milliseconds: int
    by: SeatId | Role
    command: Command


class Log(NamedTuple):
    opening: Opening
    entries: list[Entry]


class LogDoesNotReplay(Exception):  # noqa: N818
    pass


def exact(now: float) -> float:
    """The time as a log keeps it."""
    return round(now, 3)


def line_for(
    table: AnyTable, actor: Actor, command: Command, decision: Decision, now: float
) -> Opening | Entry | None:
    """What an accepted command adds to the log, which starts with the deal."""
    if isinstance(command, c.Begin):
        return opening_of(decision.table, command.seed)
    if table.state is None or isinstance(command, c.Unrank):
        return None
    seat = table.seat_of(actor.user)
    match command:
        case c.Unseat(user) if table.seat_of(user) is None:
            return None
        case c.Unseat(user):
            seat, command = table.seat_of(user), c.Leave(forced=True)
        case c.Accept():
            command = c.ComeBack()
        case c.AskToStop() if actor.role is Role.ADMIN:
            seat = None
        case c.Resume():
            seat = table.seat_held_by(actor.user)
        case c.Undo(act):
            offer = undoing.offer_for(table, actor, act, now)
            if isinstance(offer, Undoable) and offer.by_admin:
                return Entry(round((now - table.touched) * 1000), Role.ADMIN, command)
            seat = table.seat_held_by(actor.user)
        case c.Move():
            moved = next((event for event in decision.events if isinstance(event, Moved)), None)
            command = c.Move(moved.move) if moved else c.ComeBack()
    return Entry(round((now - table.touched) * 1000), actor.role if seat is None else seat, command)


def opening_of(dealt: AnyTable, seed: int) -> Opening:
    return Opening(
        table=dealt.id,
        game=dealt.game,
        home=dealt.home if all(seat.ranked for seat in dealt.seats) else anonymous(dealt.home),
        part_of=dealt.part_of,
        fixture=dealt.fixture,
        seed=seed,
        options=dealt.options,
        seats=tuple(seat if seat.ranked else _erased(seat) for seat in dealt.seats),
        leader=dealt.leader,
        at=dealt.touched,
    )


def replay(log: Log) -> Iterator[Decision]:
    """The deal, and then what each entry led to."""
    opening, seated = log.opening, log.opening.seated()
    seats = seated.seats
    decision: Decision | Refusal = lobby.deal(seated, opening.seed, opening.at)
    assert isinstance(decision, Decision)
    yield decision
    for number, entry in enumerate(log.entries, 1):
        by, table = entry.by, decision.table
        actor = Actor(by) if isinstance(by, Role) else Actor(Role.MEMBER, seats[by].user or NOBODY)
        now = exact(table.touched + entry.milliseconds / 1000)
        decision = decide(table, actor, entry.command, now)
        if isinstance(decision, Refusal):
            raise LogDoesNotReplay(f"entry {number} is refused: {decision.reason}")
        yield decision


def last_table(log: Log) -> AnyTable:
    return deque(replay(log), maxlen=1)[0].table


def _erased(seat: Seat) -> Seat:
    return replace(seat, user=NOBODY, name="", ranked=False)
