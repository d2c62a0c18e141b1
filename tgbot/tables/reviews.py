"""A finished game as one of its players looks back on it, from its log."""

from typing import NamedTuple

from tgbot.games import game_named
from tgbot.games.reviews import Turn, review_in
from tgbot.tables.commands import Move
from tgbot.tables.events import Moved, PageClosed
from tgbot.tables.ids import SeatId
from tgbot.tables.log import Log, Opening, replay
from tgbot.tables.model import AnyTable, Ending, OfGame
from tgbot.tables.ratings import Finish


class Retrospect(NamedTuple):
    # As it ended.
    table: AnyTable
    seat: SeatId
    findings: OfGame
    # What closed each auction or round.
    closings: tuple[OfGame, ...] = ()


def look_back(log: Log, seat: SeatId) -> Retrospect | None:
    """None unless the game was played to its end: until then, the hands are secret."""
    decisions = list(replay(log))
    table = decisions[-1].table
    if table.ending is not Ending.FINISHED:
        return None
    states, turns = [decisions[0].table.state], []
    for entry, decision in zip(log.entries, decisions[1:], strict=True):
        steps = [event for event in decision.events if isinstance(event, Moved)]
        states += [step.after for step in steps]
        if entry.by == seat and isinstance(entry.command, Move):
            turns += [Turn(step.before, step.move) for step in steps[:1]]
    events = (event for decision in decisions for event in decision.events)
    closings = tuple(event.event for event in events if isinstance(event, PageClosed))
    return Retrospect(table, seat, review_in(game_named(table.game), states, turns, seat), closings)


class HistoryLeaf(NamedTuple):
    """Some of a person's games, the latest first, each with its deal if that is still kept."""

    number: int
    # How many games the earlier leaves hold.
    before: int
    games: list[tuple[Finish, Opening | None]]
    has_older: bool
