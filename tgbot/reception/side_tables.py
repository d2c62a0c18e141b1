"""Another table, for whoever finds no room at their group's board."""

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.reception.callers import Caller
from tgbot.reception.opening import NewTables, Wanted
from tgbot.reception.outcomes import Denial, Outcome, Refused, refuse
from tgbot.reception.seating import Seating
from tgbot.reception.table_ids import TableIds
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.tables.commands import Join, Look, Role
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import OfGroup, beside, group_of
from tgbot.tables.ids import TableId
from tgbot.tables.lobby import has_room

# Each is lost only to someone who has taken the last seat, or opened a table, in that instant.
_ATTEMPTS = 5


class SideTables:
    def __init__(
        self, store: Store, visits: Visits, seating: Seating, new_tables: NewTables
    ) -> None:
        self._store = store
        self._ids = TableIds(store)
        self._visits = visits
        self._seating = seating
        self._new_tables = new_tables

    async def seat(self, caller: Caller, game: str, seen: TableId | None = None) -> Outcome:
        """In the caller's group, or from a page in that of the table which they have `seen`."""
        group = await (self._group_of(caller, seen) if seen else self._group_here(caller))
        if isinstance(group, Refused) or game not in GAMES:
            return group if isinstance(group, Refused) else refuse(Denial.UNKNOWN_BUTTON)
        for _ in range(_ATTEMPTS):
            outcome = await self._try(caller, group, game)
            is_beaten = isinstance(outcome, Refused) and (
                outcome.offer or outcome.reason is TableFault.OVERTAKEN
            )
            if not is_beaten:
                return outcome
            # The refusal is remembered under the action, and would meet the next attempt too.
            caller.action += "+"
        return refuse(TableFault.OVERTAKEN)

    async def _group_here(self, caller: Caller) -> OfGroup | Refused:
        home = await self._new_tables.home_here(caller)
        return (home and group_of(home)) or refuse(Denial.UNKNOWN_BUTTON)

    async def _group_of(self, caller: Caller, table_id: TableId) -> OfGroup | Refused:
        if isinstance(visit := await self._visits.to(caller, table_id), Refused):
            return visit
        admitted = await self._visits.admit(caller, visit.table, Look())
        if isinstance(admitted, Refusal):
            return Refused(admitted)
        group = group_of(visit.table.home) if admitted.actor.role is not Role.OUTSIDER else None
        return group or refuse(Denial.NOT_IN_GROUP)

    async def _try(self, caller: Caller, group: OfGroup, game: str) -> Outcome:
        place = group.place
        last = await self._ids.last_of(f"side {place.chat} {place.topic} {game}")
        tables = [
            visit
            for visit in await self._visits.beside(caller, place)
            if visit.table.game == game and not visit.table.fixture
        ]
        own = [visit for visit in tables if visit.seat is not None]
        # The fullest first, so that games can begin.
        waiting = sorted(filter(_would_seat, tables), key=lambda each: -len(each.table.seats))
        for visit in own or waiting:
            visit.is_let_in = True
            return await self._seating.sit_down(visit, Join())
        return await self._new_tables.start(caller, Wanted(beside(group), game, succession=last))


def _would_seat(visit: Visit) -> bool:
    return has_room(visit.table) and not visit.table.has_removed(visit.caller.user)
