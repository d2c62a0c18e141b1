"""A finished table has one successor, and everyone who asks for a rematch lands at it."""

from typing import assert_never

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.hosting.runner import TableRunner
from tgbot.reception import intents
from tgbot.reception.access import Afterwards
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller, FromGroup, FromPage
from tgbot.reception.opening import NewTables, Wanted
from tgbot.reception.outcomes import Denial, Granted, Outcome, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.seating import Seating
from tgbot.reception.telegram import Messenger
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.store.tables import Succession
from tgbot.tables import rematch
from tgbot.tables.commands import Accept, Join
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import (
    UNKNOWN_HOME,
    ByLink,
    Guided,
    Home,
    InGroup,
    Inline,
    Lesson,
    SideTable,
    Solo,
    beside,
    group_of,
    has_host,
    has_one_message,
    is_side_table,
    whereabouts,
)
from tgbot.tables.ids import NOWHERE, TableId, UserId
from tgbot.tables.model import AnyTable, Lineup, Options
from tgbot.tables.places import ChatPlace
from tgbot.tables.preferences import TURN_CHOICES

# A month of rematches of rematches, which is as long as their logs are kept.
_LONGEST_CHAIN = 300


class Rematches:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        visits: Visits,
        seating: Seating,
        new_tables: NewTables,
        profiles: Profiles,
        messenger: Messenger,
    ) -> None:
        self._store = store
        self._tables = tables
        self._visits = visits
        self._seating = seating
        self._new_tables = new_tables
        self._profiles = profiles
        self._messenger = messenger

    async def ask(self, caller: Caller, wanted: intents.Rematch) -> Outcome:
        outcome = await self._try(caller, wanted)
        if isinstance(outcome, Refused) and outcome.reason is TableFault.OVERTAKEN:
            return await self._try(caller, wanted)
        return outcome

    async def _try(self, caller: Caller, wanted: intents.Rematch) -> Outcome:
        succession, successor = await self._latest(caller, wanted.table)
        ended = await self._ended(TableId(succession.of))
        if ended is None:
            can_start_afresh = wanted.game and not isinstance(caller.origin, FromPage)
            if can_start_afresh:
                return await self._new_tables.open_here(caller, wanted.game)
            return refuse(TableFault.GONE)
        if (home := await self._home_today(caller, ended.home)) is None:
            return refuse(Denial.REMATCH_IN_CHAT)
        ended = replace(ended, home=home)
        admitted = await self._visits.admit(caller, ended, Afterwards.REMATCH)
        if admitted == Refusal(TableFault.NOT_SEATED) and (own := await self._ended(wanted.table)):
            # Whoever has sat out a rematch is still of the company.
            admitted = await self._visits.admit(caller, replace(own, home=home), Afterwards.REMATCH)
        if isinstance(admitted, Refusal):
            return Refused(admitted)
        if successor:
            table = successor.table
            successor.is_let_in = whereabouts(table.home).chat == whereabouts(home).chat != NOWHERE
            command = Accept(table.invitation) if has_host(table.home) else Join()
            return await self._seating.arrive(successor, command)
        return await self._open(caller, ended, succession)

    async def _latest(self, caller: Caller, table_id: TableId) -> tuple[Succession, Visit | None]:
        """The last game in this line of rematches that was played, and its successor if live."""
        for _ in range(_LONGEST_CHAIN):
            if (named := await self._store.tables.successor(table_id)) is None:
                break
            visit = await self._visits.to(caller, named)
            if isinstance(visit, Visit) and not visit.table.ending:
                return Succession(table_id, named), visit
            if not await self._store.logs.opening(named):
                break
            table_id = named
        return Succession(table_id, named), None

    async def _ended(self, table_id: TableId) -> AnyTable | None:
        if loaded := await self._tables.load(table_id):
            return loaded.table if loaded.table.ending and loaded.table.state else None
        return await self._tables.ended(table_id)

    async def _home_today(self, caller: Caller, home: Home) -> Home | None:
        """A group may have a new id, name or language by now."""
        match home:
            case InGroup() if home == UNKNOWN_HOME:
                # Format 2 put this button in a private chat only after a game with no group.
                if caller.in_private:
                    return ByLink(await self._profiles.own_language(caller))
                return await self._new_tables.home_here(caller)
            case InGroup() | SideTable():
                profile = await self._store.chats.read(home.place.chat)
                if profile.moved_to:
                    home = replace(home, place=ChatPlace(profile.moved_to))
                    profile = await self._store.chats.read(profile.moved_to)
                await self._profiles.of(caller)
                if isinstance(caller.origin, FromGroup) and caller.place.chat == home.place.chat:
                    here = await self._new_tables.home_here(caller)
                    group = group_of(here) if here and is_side_table(home) else None
                    return beside(group) if group else here
                return replace(home, language=profile.preferences.language or home.language)
            case ByLink():
                return ByLink(await self._profiles.own_language(caller, home.language))
            case Inline() | Solo() | Lesson() | Guided():
                return home
        assert_never(home)

    async def _open(self, caller: Caller, ended: AnyTable, succession: Succession) -> Outcome:
        lineup = rematch.lineup_of(ended)
        others = [user for user in rematch.company_of(ended.seats) if user != caller.user]
        wanted = Wanted(
            ended.home,
            ended.game,
            options=_options_kept(ended),
            computers=rematch.computers_in(lineup),
            previous=lineup,
            follows=ended.id,
            succession=succession,
            rings=bool(group_of(ended.home) and others),
        )
        outcome = await self._new_tables.open(caller, wanted)
        if isinstance(outcome, Granted) and has_host(ended.home):
            with if_possible():
                await self._call(others, caller, outcome.record.table)
        return outcome

    async def _call(self, others: list[UserId], caller: Caller, lobby: AnyTable) -> None:
        for user in others:
            # They have just played together, in a language that suited each of them.
            language = await self._profiles.language_of(user)
            await self._messenger.call_to_rematch(user, language, lobby, caller.name)

    async def ask_here(self, caller: Caller, wanted: intents.RematchHere) -> Outcome:
        """Its place is all that keeps this older button to one table."""
        game, home = GAMES.get(wanted.game), await self._new_tables.home_here(caller)
        if game is None or home is None:
            return refuse(Denial.UNKNOWN_BUTTON)
        lineup, options = Lineup(wanted.marks, wanted.leader), None
        if has_one_message(home) and wanted.turn_seconds in TURN_CHOICES:
            rules = (rule for bit, rule in enumerate(game.house_rules) if wanted.rules >> bit & 1)
            options = Options(wanted.turn_seconds, tuple(rules))
        computers = rematch.computers_in(lineup)[: game.players[-1] - 1]
        table = Wanted(home, game.name, options, computers, previous=lineup)
        return await self._new_tables.open(caller, table)


def _options_kept(ended: AnyTable) -> Options | None:
    """Where a chat has settings, a rematch takes those that hold now."""
    match ended.home:
        case InGroup() | SideTable() | Solo():
            return None
        case Inline() | ByLink() | Lesson() | Guided():
            return ended.options
    assert_never(ended.home)
