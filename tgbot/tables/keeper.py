"""The way of a move: read the table, apply a pure change, and store it by compare-and-set."""

import asyncio
import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.store.connection import StoreUnavailable
from tgbot.store.formats import damaging
from tgbot.store.jobs import Job, Kind
from tgbot.store.records import AnyTable, Shown
from tgbot.store.store import Store
from tgbot.store.tables import (
    COMMIT_WINDOW,
    TABLES_PER_CHAT,
    TABLES_PER_PERSON,
    Committed,
    Loaded,
    Rejected,
)
from tgbot.tables import schedule
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import announced_count, unannounced
from tgbot.tables.timing import Timing

_ATTEMPTS = 20
_ACTIONS_REMEMBERED = 64
_LOOK_UP_SECONDS = 2 * COMMIT_WINDOW
_LOOK_UP_PAUSE = 0.1
_REFUSALS = {
    Rejected.PLACE_TAKEN: Refusal(TableFault.PLACE_TAKEN),
    Rejected.CHAT_FULL: Refusal(TableFault.CHAT_FULL, (TABLES_PER_CHAT,)),
    Rejected.PERSON_BUSY: Refusal(TableFault.PERSON_BUSY, (TABLES_PER_PERSON,)),
}

Change = Callable[[Loaded], AnyTable | Refusal]


class Listener(Protocol):
    def __call__(
        self, before: AnyTable | None, after: AnyTable, committed: Committed, due: float
    ) -> None:
        """Told of each commit, to start its deliveries and watch its deadline."""


@dataclass(slots=True)
class Outcome:
    """`table` is as it now stands: changed, or as found if the change was refused or repeated."""

    table: AnyTable | None
    loaded: Loaded | None = None
    refusal: Refusal | None = None
    repeated: bool = False


def new_table_id() -> str:
    return secrets.token_urlsafe(6)


class Keeper:
    def __init__(self, store: Store, timing: Timing) -> None:
        self._store = store
        self._timing = timing
        self.listeners: list[Listener] = []

    async def open(self, table: AnyTable, action: str) -> Outcome:
        """Store a new table, if its place is free."""
        mark = _fingerprint(action)
        stored = await self._commit(replace(table, applied=(mark,)), None, mark)
        if not isinstance(stored, Rejected):
            return Outcome(stored)
        other = await self._store.tables.load_at(table.place)
        if other and mark in other.table.applied:
            return Outcome(other.table, other, repeated=True)
        return Outcome(other.table if other else None, other, _REFUSALS[stored])

    async def change(
        self,
        table_id: str,
        change: Change,
        *,
        action: str | None = None,
        user: int = 0,
        loaded: Loaded | None = None,
    ) -> Outcome:
        """Apply a change at most once for each `action`, starting again after a conflict.

        On return the change is stored. StoreUnavailable means that it is not, or that Redis went
        away in the act and has not come back to say.
        """
        mark = _fingerprint(action or secrets.token_hex(8))
        for _ in range(_ATTEMPTS):
            loaded = loaded or await self._store.tables.load(table_id, user, f"{mark}")
            if loaded is None:
                return Outcome(None, refusal=Refusal(TableFault.GONE))
            if mark in loaded.table.applied:
                if await self._store.tables.has_applied(table_id, mark):
                    return Outcome(loaded.table, loaded, repeated=True)
                loaded = None
                continue
            if loaded.action_seen:
                return Outcome(loaded.table, loaded, Refusal(TableFault.OLD_PAGE))
            with damaging(table_id):
                changed = change(loaded)
            if isinstance(changed, Refusal):
                # Delivered again a moment later, a press out of turn might be in turn.
                await self._store.chats.mark_seen(f"{mark}", 2 * self._timing.stale_message)
                return Outcome(loaded.table, loaded, changed)
            if changed is loaded.table:
                return Outcome(changed, loaded)
            stored = await self._commit(_for_storing(changed, loaded.board, mark), loaded, mark)
            if not isinstance(stored, Rejected):
                return Outcome(stored, loaded)
            if stored is not Rejected.CONFLICT:
                return Outcome(loaded.table, loaded, _REFUSALS[stored])
            loaded = None
        raise StoreUnavailable(f"table {table_id} changed under {_ATTEMPTS} attempts in a row")

    async def _commit(self, table: AnyTable, base: Loaded | None, mark: int) -> AnyTable | Rejected:
        before = base.table if base else None
        with damaging(table.id):
            board = base.board if base else Shown()
            due = schedule.plan(table, board, self._timing, self._store.clock()).at
            owed = deliveries_owed(before, table)
        try:
            committed = await self._store.tables.commit(table, base, due, owed, self._timing.lease)
        except StoreUnavailable:
            if not await self._was_stored(table.id, mark):
                raise
            return table
        if isinstance(committed, Rejected):
            return committed
        for listener in self.listeners:
            listener(before, table, committed, due)
        return table

    async def _was_stored(self, table_id: str, mark: int) -> bool:
        """Look up an uncertain commit, until it is found or can no longer land."""
        clock = asyncio.get_running_loop().time
        began = clock()
        while (waited := clock() - began) < _LOOK_UP_SECONDS:
            with suppress(StoreUnavailable):
                if await self._store.tables.has_applied(table_id, mark):
                    return True
                if waited > COMMIT_WINDOW:
                    break
            await asyncio.sleep(_LOOK_UP_PAUSE)
        return False


def hand_jobs(table: AnyTable) -> list[Job]:
    """In solo play the hand is part of the board."""
    if table.state is None or table.place.private:
        return []
    return [Job(Kind.HAND, table.id, seat.user) for seat in table.seats if seat.user]


def deliveries_owed(before: AnyTable | None, after: AnyTable) -> list[Job]:
    """The board is always looked at; a hand only if something that it shows has changed."""
    hands = hand_jobs(after)
    if hands and before and before.state is not None and _heading(before) == _heading(after):
        hand = GAMES[after.game].hand
        changed = {
            new.user
            for number, (old, new) in enumerate(zip(before.seats, after.seats, strict=True))
            if (old is not new and replace(old, moved_at=new.moved_at) != new)
            or hand(before.state, number) != hand(after.state, number)
        }
        hands = [job for job in hands if job.chat in changed]
    return [Job(Kind.BOARD, after.id), *hands]


def _heading(table: AnyTable) -> tuple[object, ...]:
    return table.language, table.title, table.ending, table.silenced


def _for_storing(table: AnyTable, board: Shown, mark: int) -> AnyTable:
    return replace(
        table,
        outbox=unannounced(table, board),
        outbox_start=announced_count(table, board),
        applied=(*table.applied[1 - _ACTIONS_REMEMBERED :], mark),
    )


def _fingerprint(action: str) -> int:
    return int.from_bytes(hashlib.blake2b(action.encode(errors="replace"), digest_size=6).digest())
