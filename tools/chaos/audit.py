"""Holds what the players were told against what Redis stored, by the pure rules alone.

It trusts none of the bot's own bookkeeping: not its ids of applied moves, nor its outbox.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import Any

from tgbot.games import game_named
from tgbot.games.interface import Step
from tgbot.playground.telegram import Call
from tgbot.tables.log import Log, LogDoesNotReplay
from tgbot.tables.log import replay as replay_log
from tgbot.tables.model import AnyTable
from tgbot.tables.play import read_move
from tgbot.tables.progress import awaits_person
from tgbot.tables.record import TableRecord
from tools.chaos.answers import Attempt, Verdict


class Breach(StrEnum):
    """Any one of these fails the run."""

    LOST = "moves lost"
    DOUBLED = "moves doubled"
    OPENED_TWICE = "tables opened twice"
    DENIED = "moves stored, though told to try again"
    FORFEITED = "turns that ran out"
    STUCK = "games stuck"
    UNEXPLAINED = "stored changes that nobody made"
    MISLOGGED = "logs that do not replay their game"
    DROPPED = "announcements dropped"
    LEAKED = "hands shown to someone else"
    MISCOUNTED = "standings miscounted"
    LEFT_OVER = "keys left for dead tables"
    NOT_RESTORED = "failures to back up or restore"
    BAD_EXIT = "crashes and unclean exits"


@dataclass
class Findings:
    breaches: list[tuple[Breach, str]] = field(default_factory=list)
    games: Counter[str] = field(default_factory=Counter)
    told: Counter[Verdict] = field(default_factory=Counter)
    stored: Counter[Verdict] = field(default_factory=Counter)
    nights: int = 0
    typed: int = 0
    announcements: int = 0
    repeated_announcements: int = 0
    standings: int = 0
    logs: int = 0
    hands: int = 0
    # Of the backup: its live tables and open competitions, and the standings once those had ended.
    restored: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    logged_errors: int = 0

    def breach(self, kind: Breach, detail: object) -> None:
        self.breaches.append((kind, str(detail)))

    def count(self, kind: Breach) -> int:
        return sum(found is kind for found, _ in self.breaches)


def replay(
    history: Sequence[AnyTable],
    attempts: Sequence[Attempt],
    runs: Sequence[Sequence[Any]],
    findings: Findings,
    refusals: Counter[int] | None = None,
) -> None:
    """Account for each stored change by one attempt, or by one of the computers' `runs`.

    The runs come from the log, and are believed only as far as the rules bear them out. `refusals`
    counts each person's typed moves that were refused in their private hand.
    """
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
        elif game_named(before.game).time_out(before.state).state == after.state and awaits_person(
            before
        ):
            findings.breach(Breach.FORFEITED, f"table {after.id}, move {after.moves}")
        elif not any(_is_computers_run(before, after, run) for run in runs):
            findings.breach(Breach.UNEXPLAINED, f"table {after.id}, move {after.moves}")

    refusals = Counter(refusals)
    for attempt in attempts:
        if attempt.acknowledged and attempt.verdict is Verdict.UNANSWERED:
            # Silence means that it was accepted, unless the hand says otherwise.
            is_refused = attempt not in spent and refusals[attempt.user] > 0
            refusals[attempt.user] -= is_refused
            attempt.verdict = Verdict.REFUSED if is_refused else Verdict.ACCEPTED
        findings.told[attempt.verdict] += 1
        findings.typed += attempt.typed
        if attempt in spent or _was_needless(attempt, history):
            findings.stored[attempt.verdict] += 1
            if attempt.verdict is Verdict.TRY_AGAIN:
                findings.breach(Breach.DENIED, attempt)
        elif attempt.verdict is Verdict.ACCEPTED:
            findings.breach(Breach.LOST, attempt)


def refusals_in_hands(history: Sequence[TableRecord]) -> Counter[int]:
    """The refusal of a typed move is written into the hand, which is posted anew for it."""
    return Counter(
        venue.viewer
        for before, after in pairwise(history)
        for venue in after.private_messages
        if venue.note.startswith("⚠️") and (old := before.venue(venue.key))
        if venue.reposts > old.reposts and venue.active > old.active and venue.call == old.call
    )


def check_openings(histories: Iterable[Sequence[TableRecord]], findings: Findings) -> None:
    """No press or message may open two tables. A table's first record holds which one opened it.

    A lobby may be one that a failover took back. If it is not, it is found among the keys left.
    """
    opened = Counter(history[0].applied for history in histories if history[-1].table.state)
    for action, count in opened.items():
        if count > 1:
            findings.breach(Breach.OPENED_TWICE, f"{count} tables by the action {action}")


def _causes(
    before: AnyTable, after: AnyTable, attempts: Iterable[Attempt]
) -> Iterator[tuple[Attempt, Step[Any, Any]]]:
    """The attempts that would lead from one record to the other."""
    game = game_named(before.game)
    page = game.page(before.state)
    for attempt in attempts:
        is_of_this_game = type(attempt.move) in game.move_types
        if is_of_this_game and attempt.seen.page == page and attempt.seen.moves <= before.moves:
            seat = before.seat_of(attempt.user)
            step = None if seat is None else game.apply(before.state, seat, attempt.move)
            if isinstance(step, Step) and step.state == after.state:
                yield attempt, step


def _was_needless(attempt: Attempt, history: Sequence[AnyTable]) -> bool:
    """Confirming a number that already waits for its turn is accepted, and changes nothing."""
    return attempt.verdict is Verdict.ACCEPTED and any(
        any(_causes(table, table, [attempt])) for table in history if table.state is not None
    )


def _is_computers_run(before: AnyTable, after: AnyTable, run: Sequence[Any]) -> bool:
    game, state = game_named(before.game), before.state
    if len(run) != after.moves - before.moves:
        return False
    for move in run:
        seat = game.awaited(state)
        if seat is None or before.seats[seat].playing:
            return False
        chosen = read_move(game.name, move)
        step = None if chosen is None else game.apply(state, seat, chosen)
        if not isinstance(step, Step):
            return False
        state = step.state
    return bool(state == after.state)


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


class HandsShown:
    """Every row of money cards that the bot has written as someone's hand, and to which chat."""

    _ROW = re.compile("💵 <b>(.*?)</b>")

    def __init__(self) -> None:
        self._seen: set[tuple[int, tuple[int, ...]]] = set()

    def note(self, call: Call) -> None:
        if call.method in ("sendMessage", "editMessageText"):
            for row in self._ROW.findall(call.params.get("text", "")):
                cards = tuple(map(int, re.findall(r"\d+", row)))
                self._seen.add((call.params.get("chat_id", 0), cards))

    def check(self, tables: Iterable[AnyTable], findings: Findings) -> None:
        held = {
            (seat.user, cards)
            for table in tables
            if table.game == "society" and table.state
            for seat, cards in zip(table.seats, table.state.hands, strict=True)
        }
        findings.hands += len(self._seen)
        for chat, cards in self._seen - held:
            findings.breach(Breach.LEAKED, f"{cards} in chat {chat}")


def check_standings(
    finished: Iterable[AnyTable],
    counted: dict[tuple[str, int], tuple[int, int]],
    findings: Findings,
) -> None:
    """`counted` has a group's stored games and wins, by game and person."""
    expected: dict[tuple[str, int], tuple[int, int]] = {}
    for table in finished:
        result = game_named(table.game).result(table.state)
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
