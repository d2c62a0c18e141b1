"""The way of a command: read the table, decide, and store the decision by compare-and-set."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_letters

from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.games.interface import Refusal
from tgbot.games.lessons import Progress, progress_in
from tgbot.hosting.aside import Quarantine, TableSetAside
from tgbot.hosting.commits import Commits
from tgbot.hosting.learning import crosses_a_week, note_progress
from tgbot.metrics import Metrics
from tgbot.store.formats import BrokenTable, NewerFormat, breaks_only
from tgbot.store.load import Priority
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.store.tables import (
    SIDE_TABLES_PER_CHAT,
    TABLES_PER_CHAT,
    TABLES_PER_PERSON,
    Loaded,
    Rejected,
    Succession,
)
from tgbot.store.taps import Tap
from tgbot.tables import lobby, log
from tgbot.tables.commands import OPERATOR, Actor, AskToStop, Command, Leave, Resume, Role, Unrank
from tgbot.tables.decide import decide
from tgbot.tables.events import Event
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import group_of, is_side_table, lesson_of, place_of
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import Decision
from tgbot.tables.rearranging import Restart, VenueChange, rearranged, without_leavers
from tgbot.tables.record import MARK_BYTES, TableRecord
from tgbot.tables.timing import Timing

_ATTEMPTS = 20
_REFUSALS = {
    Rejected.PLACE_TAKEN: Refusal(TableFault.PLACE_TAKEN),
    Rejected.CHAT_FULL: Refusal(TableFault.CHAT_FULL, (TABLES_PER_CHAT,)),
    Rejected.SIDES_FULL: Refusal(TableFault.CHAT_FULL, (SIDE_TABLES_PER_CHAT,)),
    Rejected.PERSON_BUSY: Refusal(TableFault.PERSON_BUSY, (TABLES_PER_PERSON,)),
    Rejected.OVERTAKEN: Refusal(TableFault.OVERTAKEN),
}
_NO_ONE = Actor(Role.OUTSIDER)


@dataclass(slots=True)
class Executed:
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

    async def load_for(self, table_id: TableId, user: UserId, action: str) -> Loaded | None:
        """For `execute` to begin with, which must know whether the action was refused before."""
        return await self.load(table_id, user, f"{_fingerprint(action)}")

    async def ended(self, table_id: TableId) -> AnyTable | None:
        """As it stood last. A table is soon deleted when it has ended, but its log stays."""
        history = await self._store.logs.read(table_id)
        return log.last_table(history) if history else None

    async def game_before(self, lobby: AnyTable) -> AnyTable | None:
        """The game of which this lobby is the rematch, if its log can be read."""
        with suppress(log.LogDoesNotReplay, NewerFormat):
            return await self.ended(lobby.follows) if lobby.follows else None
        return None

    async def rematch_lobby(self, of: TableId) -> AnyTable | None:
        """While it waits for players."""
        named = await self._store.tables.successor(of)
        tables = [each.table for each in await self.load_all([named] if named else [])]
        return next((each for each in tables if each.state is None and not each.ending), None)

    async def load_at(self, place: ChatPlace, user: UserId = NOBODY) -> Loaded | None:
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
        record: TableRecord,
        action: str,
        seed: int | None = None,
        succession: Succession | None = None,
    ) -> Executed:
        """Store a new table, if its place is free. With a `seed` it has no lobby."""
        table, opening, controls = record.table, None, self._store.controls
        if seed is not None:
            table = lobby.deal(table, seed, log.exact(table.touched)).table
            record, opening = replace(record, table=table), log.opening_of(table, seed)
        mark, place = _fingerprint(action), place_of(table.home)
        priority = await self._priority_of(table)
        if priority and (fault := await controls.admit(priority)):
            self._metrics.turned_away(fault)
            return Executed(None, refusal=Refusal(fault))
        stored = await self._commits.save(record, None, mark, opening, succession=succession)
        if not isinstance(stored, Rejected):
            return Executed(stored)
        if priority:
            await controls.give_back(priority)
        if stored is Rejected.CONFLICT:
            return Executed(None, repeated=True)
        other = await self.load_at(place)
        if other and other.record.has_applied(mark):
            return Executed(other.record, other, repeated=True)
        return Executed(other.record if other else None, other, refusal=_REFUSALS[stored])

    async def _priority_of(self, table: AnyTable) -> Priority | None:
        """None for one that adds no load: its night has booked it, or its place is taken."""
        if table.fixture:
            return None
        occupancy = await self._store.tables.occupancy(place_of(table.home))
        if occupancy.table:
            return None
        if table.part_of:
            return Priority.OF_A_CONTEST
        is_groups_own = group_of(table.home) and not is_side_table(table.home)
        is_first = is_groups_own and not occupancy.chat_has_live
        return Priority.GROUPS_FIRST if is_first else Priority.USUAL

    async def reopen(self, record: TableRecord, actor: Actor, action: str) -> Executed:
        """Store a lesson that has been cleared away, as its log left it, and go on with it.

        `record` gives its id and its new venues.
        """
        table, now = await self.ended(record.table.id), log.exact(self._store.clock())
        decision = decide(table, actor, Resume(), now) if table else Refusal(TableFault.GONE)
        if table is None or isinstance(decision, Refusal):
            return Executed(None, refusal=Refusal(TableFault.GONE))
        line = log.line_for(table, actor, Resume(), decision, now) if table.ending else None
        noted = {actor.user: progress_in(game_named(table.game), table.state, 0) or Progress()}
        record = replace(record, table=decision.table)
        stored = await self._commits.save(record, None, _fingerprint(action), line, noted=noted)
        if stored is Rejected.CONFLICT:
            return Executed(None, repeated=True)
        if isinstance(stored, Rejected):
            return Executed(None, refusal=_REFUSALS[stored])
        return Executed(stored)

    async def execute(
        self,
        table_id: TableId,
        actor: Actor,
        command: Command | None,
        *changes: VenueChange,
        action: str | None = None,
        loaded: Loaded | None = None,
        tap: Tap | None = None,
    ) -> Executed:
        """Carry out a command at most once for each `action`, starting again after a conflict.

        The venues change with it, unless it is refused. On return all of that is stored,
        and with it the actor's `tap`.
        """
        mark = _fingerprint(action or secrets.token_hex(8))
        for _ in range(_ATTEMPTS):
            loaded = loaded or await self.load(table_id, actor.user, f"{mark}")
            if loaded is None:
                return Executed(None, refusal=Refusal(TableFault.GONE))
            if loaded.record.has_applied(mark):
                if await self._store.tables.has_applied(table_id, mark):
                    return Executed(loaded.record, loaded, repeated=True)
            elif loaded.action_seen:
                return await self._refuse_again(loaded, actor, command)
            elif outcome := await self.attempt(loaded, actor, command, changes, mark, tap):
                if outcome.refusal and action:
                    # Delivered again a moment later, a press out of turn might be in turn.
                    await self.forbid(action)
                return outcome
            loaded = None
        raise StoreUnavailable(f"table {table_id} changed under {_ATTEMPTS} attempts in a row")

    async def _refuse_again(
        self, loaded: Loaded, actor: Actor, command: Command | None
    ) -> Executed:
        """For the reason that holds now. If none does, its moment has passed."""
        refusal = (await self.foresee(loaded, actor, command)).refusal if command else None
        return Executed(loaded.record, loaded, refusal=refusal or Refusal(TableFault.OLD_PAGE))

    async def forbid(self, action: str) -> None:
        """Have an action refused, should it be delivered again."""
        seconds = 2 * self._timing.stale_message
        await self._store.chats.mark_seen(f"{_fingerprint(action)}", seconds)

    async def foresee(self, loaded: Loaded, actor: Actor, command: Command) -> Executed:
        """What a command would lead to. Nothing is stored."""
        record = loaded.record
        try:
            with breaks_only(record.table.id):
                decision = decide(record.table, actor, command, self._store.clock())
        except BrokenTable as trouble:
            raise await self.quarantine.set_aside(trouble) from None
        if isinstance(decision, Refusal):
            return Executed(record, loaded, refusal=decision)
        return Executed(replace(record, table=decision.table), loaded, decision.events)

    async def attempt(
        self,
        loaded: Loaded,
        actor: Actor,
        command: Command | None,
        changes: Iterable[VenueChange] = (),
        mark: int | None = None,
        tap: Tap | None = None,
    ) -> Executed | None:
        """One try, on the table as it was read. None if it has changed since."""
        before, table, now = loaded.record, loaded.table, log.exact(self._store.clock())
        must_note = command and crosses_a_week(table, self._timing, now)
        if must_note and not await note_progress(self._store, loaded, self._timing):
            return None
        try:
            with breaks_only(table.id):
                decision = decide(table, actor, command, now) if command else Decision(table)
                if isinstance(decision, Refusal):
                    return Executed(before, loaded, refusal=decision)
                after = replace(before, table=decision.table)
                after = after if table.moves else without_leavers(after)
                revived = bool(table.ending) and not decision.table.ending
                goes_on = revived or table.on_break > decision.table.on_break
                for change in (*changes, Restart()) if goes_on else changes:
                    after = rearranged(after, change, now)
                line = None
                if command and decision.table is not table:
                    line = log.line_for(table, actor, command, decision, now)
                elif after.table is table and after.venues == before.venues:
                    return Executed(before, loaded)
            after = replace(after, news=before.news_with(decision.events))
            mark = mark or secrets.randbits(8 * MARK_BYTES)
            tapped = (actor.user, replace(tap, at=now, draft=decision.is_draft)) if tap else None
            stored = await self._commits.save(after, loaded, mark, line, revived, tap=tapped)
        except BrokenTable as trouble:
            raise await self.quarantine.set_aside(trouble) from None
        if stored is Rejected.CONFLICT:
            return None
        if isinstance(stored, Rejected):
            return Executed(before, loaded, refusal=_REFUSALS[stored])
        if isinstance(line, log.Opening):
            with suppress(StoreUnavailable):
                await self._store.controls.expect_play()
        if made := stored.table.moves - table.moves:
            self._metrics.moves(table.game, made)
        return Executed(stored, loaded, decision.events)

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

    async def unseat_from_stopped(self, table_ids: Iterable[TableId], user: UserId) -> None:
        """An undo would otherwise bring their seat back with the table."""
        stopped = [each.table.id for each in await self.load_all(table_ids) if each.table.ending]
        await self.execute_all(stopped, Actor(Role.OUTSIDER, user), Leave(forced=True))

    async def erase(self, user: UserId) -> None:
        """Take a person out of the results to come, the logs and the standings.

        Their lessons end, since a lesson holds their level and their mistakes.
        """
        store = self._store
        for table_id in (*await store.tables.of_person(user), *await store.tables.left_by(user)):
            try:
                table = (await self.execute(table_id, Actor(Role.OUTSIDER, user), Unrank())).table
                if table and lesson_of(table.home):
                    await self.execute(table_id, OPERATOR, AskToStop())
            except TableSetAside:
                await store.tables.note_erased(table_id, user)
        await store.logs.erase(user)
        await store.chats.erase(user)


def _fingerprint(action: str) -> int:
    digest = hashlib.blake2b(action.encode(errors="replace"), digest_size=MARK_BYTES).digest()
    return int.from_bytes(digest)
