"""Holds what the players were told against what Redis stored, by the pure rules alone.

It trusts none of the bot's own bookkeeping: not its ids of applied moves, nor its outbox.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import Any

from tgbot.games import GAMES
from tgbot.games.interface import AnyGame, Step
from tgbot.tables.events import PageClosed
from tgbot.tables.log import Log, LogDoesNotReplay
from tgbot.tables.log import replay as replay_log
from tgbot.tables.model import AnyTable
from tools.chaos.answers import Attempt, Verdict


class Breach(StrEnum):
    """Any one of these fails the run."""

    LOST = "moves lost"
    DOUBLED = "moves doubled"
    STUCK = "games stuck"
    UNEXPLAINED = "stored changes that nobody made"
    MISLOGGED = "logs that do not replay their game"
    DROPPED = "announcements dropped"
    MISCOUNTED = "standings miscounted"
    LEFT_OVER = "keys left for dead tables"
    BAD_EXIT = "crashes and unclean exits"


@dataclass
class Findings:
    breaches: list[tuple[Breach, str]] = field(default_factory=list)
    games: Counter[str] = field(default_factory=Counter)
    told: Counter[Verdict] = field(default_factory=Counter)
    stored: Counter[Verdict] = field(default_factory=Counter)
    typed: int = 0
    announcements: int = 0
    repeated_announcements: int = 0
    standings: int = 0
    logs: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    logged_errors: int = 0

    def breach(self, kind: Breach, detail: object) -> None:
        self.breaches.append((kind, str(detail)))

    def count(self, kind: Breach) -> int:
        return sum(found is kind for found, _ in self.breaches)


def replay(
    history: Sequence[AnyTable], attempts: Sequence[Attempt], findings: Findings
) -> list[PageClosed[Any]]:
    """Account for each stored change by one attempt or a computer's turn.

    Returns the auctions and rounds that the rules closed on the way.
    """
    events: list[Any] = []
    spent: set[Attempt] = set()
    # For each person, the move count before which a board is too old to move on.
    moved_at: Counter[int] = Counter()
    likeliest_first = sorted(attempts, key=lambda each: (each.verdict, -each.seen.moves))
    for before, after in pairwise(table for table in history if table.state is not None):
        if after.state == before.state:
            continue
        causes = list(_causes(before, after, likeliest_first))
        fresh = [
            (attempt, step)
            for attempt, step in causes
            if attempt not in spent
            and (attempt.typed or attempt.seen.moves >= moved_at[attempt.user])
        ]
        if causes:
            attempt, step = (fresh or causes)[0]
            if not fresh:
                findings.breach(Breach.DOUBLED, attempt)
            spent.add(attempt)
            if not step.draft:
                moved_at[attempt.user] = after.moves
            events += step.events
        elif turn := _computers_turn(before, after):
            events += turn.events
        else:
            findings.breach(Breach.UNEXPLAINED, f"table {after.id}, move {after.moves}")

    for attempt in attempts:
        findings.told[attempt.verdict] += 1
        findings.typed += attempt.typed
        if attempt in spent or _was_needless(attempt, history):
            findings.stored[attempt.verdict] += 1
        elif attempt.verdict is Verdict.ACCEPTED:
            findings.breach(Breach.LOST, attempt)
    return [PageClosed(event) for event in events]


def _causes(
    before: AnyTable, after: AnyTable, attempts: Iterable[Attempt]
) -> Iterator[tuple[Attempt, Step[Any, Any]]]:
    """The attempts that would lead from one record to the other."""
    game = GAMES[before.game]
    page = game.page(before.state)
    for attempt in attempts:
        if attempt.seen.page == page and attempt.seen.moves <= before.moves:
            seat = before.seat_of(attempt.user)
            step = None if seat is None else game.apply(before.state, seat, attempt.move)
            if isinstance(step, Step) and step.state == after.state:
                yield attempt, step


def _was_needless(attempt: Attempt, history: Sequence[AnyTable]) -> bool:
    """Confirming a number that already waits for its turn is accepted, and changes nothing."""
    return attempt.verdict is Verdict.ACCEPTED and any(
        any(_causes(table, table, [attempt])) for table in history if table.state is not None
    )


def _computers_turn(before: AnyTable, after: AnyTable) -> Step[Any, Any] | None:
    game = GAMES[before.game]
    seat = game.awaited(before.state)
    if seat is None or before.seats[seat].user is not None:
        return None
    steps = _turns(game, before.state, seat, after.moves - before.moves)
    return next((step for step in steps if step.state == after.state), None)


def _turns(game: AnyGame, state: Any, seat: int, length: int) -> Iterator[Step[Any, Any]]:
    """Wherever so many legal moves of one seat can lead."""
    for move in game.legal_moves(state, seat):
        step = game.apply(state, seat, move)
        assert isinstance(step, Step)
        yield from _turns(game, step.state, seat, length - 1) if length > 1 else [step]


def check_log(log: Log | None, last: AnyTable, findings: Findings) -> None:
    """Replayed, it must give the very table that was stored last."""
    findings.logs += 1
    try:
        replayed = list(replay_log(log))[-1].table if log else None
    except LogDoesNotReplay:
        replayed = None
    if replayed != last:
        findings.breach(Breach.MISLOGGED, f"table {last.id}")


def check_announcements(expected: Sequence[str], shown: Sequence[str], findings: Findings) -> None:
    """All that a group is owed must stand in its chat, in order."""
    position = 0
    for text in expected:
        if text in shown[position:]:
            position = shown.index(text, position) + 1
        else:
            findings.breach(Breach.DROPPED, repr(text))
    surplus = Counter(text for text in shown if text in expected) - Counter(expected)
    findings.announcements += len(expected)
    findings.repeated_announcements += surplus.total()


def check_standings(
    finished: Iterable[AnyTable],
    counted: dict[tuple[str, int], tuple[int, int]],
    findings: Findings,
) -> None:
    """`counted` has a group's stored games and wins, by game and person."""
    expected: dict[tuple[str, int], tuple[int, int]] = {}
    for table in finished:
        result = GAMES[table.game].result(table.state)
        assert result is not None
        for number, seat in enumerate(table.seats):
            if seat.user:
                games, wins = expected.get((table.game, seat.user), (0, 0))
                expected[table.game, seat.user] = games + 1, wins + (number in result.winners)
    findings.standings += len(expected)
    for key in expected.keys() | counted.keys():
        if expected.get(key) != counted.get(key):
            findings.breach(
                Breach.MISCOUNTED, f"{key}: {counted.get(key)}, not {expected.get(key)}"
            )
