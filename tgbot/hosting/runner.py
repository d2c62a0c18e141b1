"""The way of a command: read the table, decide, and store the decision by compare-and-set."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_letters

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.hosting.aside import Quarantine, TableSetAside
from tgbot.hosting.commits import Commits
from tgbot.metrics import Metrics
from tgbot.store.formats import BrokenTable, breaks_only
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.store.tables import TABLES_PER_CHAT, TABLES_PER_PERSON, Loaded, Rejected
from tgbot.tables import lobby, log
from tgbot.tables.commands import Actor, Command, Role, Unrank
from tgbot.tables.decide import decide
from tgbot.tables.events import Event
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import Decision
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing
from tgbot.tables.venues import Place, VenueChange, Venues, as_seen_from, in_use, rearranged

_ATTEMPTS = 20
_REFUSALS = {
    Rejected.PLACE_TAKEN: Refusal(TableFault.PLACE_TAKEN),
    Rejected.CHAT_FULL: Refusal(TableFault.CHAT_FULL, (TABLES_PER_CHAT,)),
    Rejected.PERSON_BUSY: Refusal(TableFault.PERSON_BUSY, (TABLES_PER_PERSON,)),
}
_NO_ONE = Actor(Role.OUTSIDER)


@dataclass(slots=True)
class Outcome:
    """`record` is as it now stands: changed, or as found if the command was refused or repeated."""

    record: TableRecord | None
    loaded: Loaded | None = None
    events: tuple[Event, ...] = ()
    refusal: Refusal | None = None
    repeated: bool = False

    @property
    def table(self) -> AnyTable | None:
        return self.record.table if self.record else None


def new_table_id() -> TableId:
    """It never begins with a dash, which a command line would take for an option."""
    return TableId(secrets.choice(ascii_letters) + secrets.token_urlsafe(6)[1:])


class TableRunner:
    """Each method that names one table raises TableSetAside if that table cannot go on."""

    def __init__(
        self,
        store: Store,
        commits: Commits,
        quarantine: Quarantine,
        timing: Timing,
        metrics: Metrics,
    ) -> None:
        self._store = store
        self._commits = commits
        self._timing = timing
        self._metrics = metrics
        self.quarantine = quarantine

    async def load(
        self, table_id: TableId, user: UserId = NOBODY, action: str = ""
    ) -> Loaded | None:
        """A table that was set aside resumes here, if it now can."""
        try:
            loaded = await self._store.tables.load(table_id, user, action)
            while loaded and loaded.aside_from is not None:
                await self.quarantine.resume(loaded)
                loaded = await self._store.tables.load(table_id, user, action)
        except BrokenTable as trouble:
            raise await self.quarantine.set_aside(trouble) from None
        return loaded

    async def load_at(self, place: Place, user: UserId = NOBODY) -> Loaded | None:
        table_id = await self._store.tables.at(place)
        return await self.load(table_id, user) if table_id else None

    async def load_all(self, table_ids: Iterable[TableId], user: UserId = NOBODY) -> list[Loaded]:
        """Those that are there and can go on."""
        found = []
        for table_id in table_ids:
            with suppress(TableSetAside):
                found.append(await self.load(table_id, user))
        return [loaded for loaded in found if loaded]

    async def open(
        self,
        table: AnyTable,
        venues: Venues,
        action: str,
        seed: int | None = None,
        expected: bool = False,
    ) -> Outcome:
        """Store a new table, if its place is free. With a `seed` it has no lobby.

        One that is `expected` belongs to something that was let in already.
        """
        opening = None
        if seed is not None:
            table = lobby.deal(table, seed, log.exact(table.touched)).table
            opening = log.opening_of(table, seed)
        mark, record = _fingerprint(action), TableRecord(table, venues)
        # A place that is taken costs nothing, and its refusal is the more useful one.
        is_free = not await self._store.tables.at(record.board.place)
        if is_free and (fault := await self._store.controls.admit(expected)):
            self._metrics.turned_away(fault)
            return Outcome(None, refusal=Refusal(fault))
        stored = await self._commits.save(record, None, mark, opening)
        if stored is Rejected.CONFLICT:
            return Outcome(None, repeated=True)
        if not isinstance(stored, Rejected):
            return Outcome(stored)
        other = await self.load_at(record.board.place)
        if other and mark in other.record.applied:
            return Outcome(other.record, other, repeated=True)
        return Outcome(other.record if other else None, other, refusal=_REFUSALS[stored])

    async def execute(
        self,
        table_id: TableId,
        actor: Actor,
        command: Command | None,
        *changes: VenueChange,
        action: str | None = None,
        loaded: Loaded | None = None,
    ) -> Outcome:
        """Carry out a command at most once for each `action`, starting again after a conflict.

        The venues change with it, unless it is refused. On return all of that is stored.
        """
        mark = _fingerprint(action or secrets.token_hex(8))
        for _ in range(_ATTEMPTS):
            loaded = loaded or await self.load(table_id, actor.user, f"{mark}")
            if loaded is None:
                return Outcome(None, refusal=Refusal(TableFault.GONE))
            if mark in loaded.record.applied:
                if await self._store.tables.has_applied(table_id, mark):
                    return Outcome(loaded.record, loaded, repeated=True)
            elif loaded.action_seen:
                return Outcome(loaded.record, loaded, refusal=Refusal(TableFault.OLD_PAGE))
            elif outcome := await self.attempt(loaded, actor, command, changes, mark):
                if outcome.refusal and action:
                    # Delivered again a moment later, a press out of turn might be in turn.
                    await self.forbid(action)
                return outcome
            loaded = None
        raise StoreUnavailable(f"table {table_id} changed under {_ATTEMPTS} attempts in a row")

    async def forbid(self, action: str) -> None:
        """Have an action refused, should it be delivered again."""
        seconds = 2 * self._timing.stale_message
        await self._store.chats.mark_seen(f"{_fingerprint(action)}", seconds)

    async def foresee(self, loaded: Loaded | None, actor: Actor, command: Command) -> Outcome:
        """What a command would lead to. Nothing is stored."""
        if loaded is None:
            return Outcome(None, refusal=Refusal(TableFault.GONE))
        record = loaded.record
        try:
            with breaks_only(record.table.id):
                actor = as_seen_from(record.venues, actor)
                decision = decide(record.table, actor, command, self._store.clock())
        except BrokenTable as trouble:
            raise await self.quarantine.set_aside(trouble) from None
        if isinstance(decision, Refusal):
            return Outcome(record, loaded, refusal=decision)
        return Outcome(replace(record, table=decision.table), loaded, decision.events)

    async def attempt(
        self,
        loaded: Loaded,
        actor: Actor,
        command: Command | None,
        changes: Iterable[VenueChange] = (),
        mark: int | None = None,
    ) -> Outcome | None:
        """One try, on the table as it was read. None if it has changed since."""
        before, table, now = loaded.record, loaded.table, log.exact(self._store.clock())
        try:
            with breaks_only(table.id):
                actor = as_seen_from(before.venues, actor)
                decision = decide(table, actor, command, now) if command else Decision(table)
                if isinstance(decision, Refusal):
                    return Outcome(before, loaded, refusal=decision)
                venues = before.venues if table.moves else in_use(before.venues, decision.table)
                for change in changes:
                    venues = rearranged(venues, change, now)
                line = None
                if command and decision.table is not table:
                    line = log.line_for(table, actor, command, decision, now)
                elif venues == before.venues:
                    return Outcome(before, loaded)
            news = before.news_with(decision.events)
            after = TableRecord(decision.table, venues, news, before.applied)
            stored = await self._commits.save(after, loaded, mark or secrets.randbits(48), line)
        except BrokenTable as trouble:
            raise await self.quarantine.set_aside(trouble) from None
        if stored is Rejected.CONFLICT:
            return None
        if isinstance(stored, Rejected):
            return Outcome(before, loaded, refusal=_REFUSALS[stored])
        if isinstance(line, log.Opening):
            with suppress(StoreUnavailable):
                await self._store.controls.expect_play()
        if made := stored.table.moves - table.moves:
            self._metrics.moves(table.game, made)
        return Outcome(stored, loaded, decision.events)

    async def execute_all(
        self,
        table_ids: Iterable[TableId],
        actor: Actor,
        command: Command | None,
        *changes: VenueChange,
    ) -> list[TableRecord]:
        """For what is harmless when repeated. A table that is set aside does not stop the rest."""
        records = []
        for table_id in table_ids:
            with suppress(TableSetAside):
                records.append((await self.execute(table_id, actor, command, *changes)).record)
        return [record for record in records if record]

    async def rearrange(
        self, table_ids: Iterable[TableId], *changes: VenueChange
    ) -> list[TableRecord]:
        """Change venues alone. That takes no right: it is what has happened to them."""
        return await self.execute_all(table_ids, _NO_ONE, None, *changes)

    async def erase(self, user: UserId) -> None:
        """Take a person out of the results to come, the logs and the standings."""
        store = self._store
        for table_id in (*await store.tables.of_person(user), *await store.tables.left_by(user)):
            try:
                await self.execute(table_id, Actor(Role.OUTSIDER, user), Unrank())
            except TableSetAside:
                await store.tables.note_erased(table_id, user)
        await store.logs.erase(user)
        await store.contests.erase(user)
        await store.chats.erase(user)


def _fingerprint(action: str) -> int:
    return int.from_bytes(hashlib.blake2b(action.encode(errors="replace"), digest_size=6).digest())
