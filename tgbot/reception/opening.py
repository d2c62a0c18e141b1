"""Opening a table. Every table, of every home, is made by `NewTables.start`."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.hosting.background import Tasks
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import Executed, TableRunner, new_table_id
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.language import LANGUAGES
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import (
    LONGEST_TITLE,
    Caller,
    FromGroup,
    FromInline,
    FromPage,
    FromPrivate,
)
from tgbot.reception.dead_boards import finds_dead_board
from tgbot.reception.gate import Gate
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Denial, Granted, Outcome, Refused, refuse
from tgbot.reception.playing import new_invitation
from tgbot.reception.profiles import Profiles
from tgbot.reception.seating import Seating
from tgbot.reception.table_ids import TableIds
from tgbot.reception.telegram import Messenger
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.store.tables import Succession
from tgbot.tables.commands import Actor, Join, Role
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import (
    NO_PLACE,
    ByLink,
    Guided,
    Home,
    InGroup,
    Inline,
    Lesson,
    OfGroup,
    SideTable,
    Solo,
    group_of,
    has_host,
    has_one_message,
    is_for_one,
    language_of,
    place_of,
)
from tgbot.tables.ids import ChatId, TableId, UserId
from tgbot.tables.lobby import has_room
from tgbot.tables.model import AnyTable, Lineup, Options, Seat, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.rearranging import Reopen, Ring, rearranged
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing
from tgbot.tables.venues import BOARD, shared_messages


class Wanted(NamedTuple):
    """A table that is to be opened. The caller takes its first seat."""

    home: Home
    game: str
    # None for those that hold in its home.
    options: Options | None = None
    computers: Sequence[Seat] = ()
    id: TableId | None = None
    part_of: TableId | None = None
    previous: Lineup | None = None
    follows: TableId | None = None
    succession: Succession | None = None
    # Its lobby calls others, who have played the game that it follows.
    rings: bool = False
    # With a seed it has no lobby.
    seed: int | None = None
    # It is a lesson that has been cleared away, and goes on as its log left it.
    reopens: bool = False
    # The language of whoever invited the caller, and what their message first tells them.
    inviter: str = ""
    note: str = ""


class NewTables:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        competitions: CompetitionRunner,
        gate: Gate,
        visits: Visits,
        seating: Seating,
        profiles: Profiles,
        messenger: Messenger,
        tasks: Tasks,
        timing: Timing,
    ) -> None:
        self._store = store
        self._ids = TableIds(store)
        self._tables = tables
        self._competitions = competitions
        self._gate = gate
        self._visits = visits
        self._seating = seating
        self._profiles = profiles
        self._messenger = messenger
        self._tasks = tasks
        self._timing = timing

    async def home_here(self, caller: Caller, language: str = "") -> Home | None:
        """Of a table opened where the caller is. An inline message may bring its own language."""
        if language not in LANGUAGES:
            language = await self._profiles.chat_language(caller)
        match origin := caller.origin:
            case FromGroup():
                title = tidy_name(origin.title, LONGEST_TITLE)
                topic_name = tidy_name(origin.topic_name, LONGEST_TITLE)
                return InGroup(origin.place, language, title, topic_name)
            case FromInline():
                return Inline(origin.place, origin.handle, language)
            case FromPrivate():
                return Solo(origin.place)
            case FromPage():
                return None
        assert_never(origin)

    async def open_here(self, caller: Caller, game: str, language: str = "") -> Outcome:
        return await self._open_at(caller, await self.home_here(caller, language), game)

    async def open_alone(self, caller: Caller, game: str) -> Outcome:
        """Against computers, wherever it is asked for."""
        return await self._open_at(caller, Solo(caller.private_place), game)

    async def _open_at(self, caller: Caller, home: Home | None, game: str) -> Outcome:
        """A solo lobby comes with enough computers to begin."""
        if home is None or game not in GAMES:
            return refuse(Denial.UNKNOWN_BUTTON)
        computers = [Seat()] * (GAMES[game].players[0] - 1) if is_for_one(home) else []
        return await self.open(caller, Wanted(home, game, computers=computers))

    async def open(self, caller: Caller, wanted: Wanted) -> Outcome:
        """Or join the table that someone quicker has opened by the same button."""
        outcome = await self.start(caller, wanted)
        if not (isinstance(outcome, Refused) and outcome.reason is TableFault.PLACE_TAKEN):
            return outcome
        other = outcome.record and await self._visits.to(caller, outcome.record.table.id)
        if not isinstance(other, Visit):
            return outcome
        is_the_rematch = (
            wanted.previous and not other.table.state and other.table.game == wanted.game
        )
        if is_the_rematch or has_one_message(wanted.home):
            other.is_let_in = True
            return await self._seating.sit_down(other, Join())
        return await self.point_to(other, wanted.game)

    async def point_to(self, visit: Visit, game: str = "") -> Refused:
        """Whoever asks for a second table may not be seeing the first, so its board is checked."""
        self._gate.charge(visit.caller, MESSAGE)
        await self._visits.rearrange(visit, Reopen(place_of(visit.table.home).chat))
        table, game = visit.table, game or visit.table.game
        will_do = visit.seat is not None or (has_room(table) and table.game == game)
        offer = game if group_of(table.home) and not will_do else ""
        return Refused(Refusal(TableFault.PLACE_TAKEN), visit.record, visit.language, offer=offer)

    async def invite(self, caller: Caller, game: str, may_be_second_tap: bool) -> Outcome | None:
        """None if an earlier delivery of this action has done it."""
        if game not in GAMES:
            return refuse(Denial.UNKNOWN_BUTTON)
        table_id = await self._ids.id_for(caller)
        if table_id is None or (await self._profiles.of(caller)).seen_as:
            return None
        home = ByLink(await self._profiles.own_language(caller))
        wanted = Wanted(home, game, id=table_id)
        if may_be_second_tap:
            last = await self._ids.last_of(f"link {caller.user} {game}")
            if visit := await self._still_empty(caller, last.instead_of):
                return await self._visits.show(visit)
            wanted = wanted._replace(succession=last)
        outcome = await self.start(caller, wanted)
        if isinstance(outcome, Refused):
            return None if outcome.reason is TableFault.OVERTAKEN else outcome
        # A lobby that is closed leaves nothing by which a repeated update could be known.
        await self._gate.mark_seen(caller.action)
        return outcome

    async def _still_empty(self, caller: Caller, table_id: TableId | None) -> Visit | None:
        visit = await self._visits.to(caller, table_id) if table_id else None
        if not isinstance(visit, Visit) or visit.table.state or not visit.table.invitation:
            return None
        people = [seat.user for seat in visit.table.seats if seat.user]
        return visit if people == [caller.user] and not visit.table.ending else None

    async def start(self, caller: Caller, wanted: Wanted) -> Outcome:
        home, place = wanted.home, place_of(wanted.home)
        self._gate.charge(caller, MESSAGE, None if place == NO_PLACE else place)
        offer = wanted.game if group_of(home) and place != NO_PLACE else ""
        if offer and await self._is_kept_for_a_final(place):
            return Refused(Refusal(TableFault.KEPT_FOR_FINAL), offer=offer)
        language = await self._profiles.own_language(caller, wanted.inviter or language_of(home))
        record = await self._new_record(caller, wanted, language)

        async def store() -> Executed:
            if wanted.reopens:
                learner = Actor(Role.MEMBER, caller.user, caller.name)
                return await self._tables.reopen(record, learner, caller.action)
            return await self._tables.open(record, caller.action, wanted.seed, wanted.succession)

        stored = await store()
        is_full = stored.refusal and stored.refusal.reason is TableFault.CHAT_FULL
        may_check = is_full and self._gate.limits.may_check_boards(place)
        if may_check and await finds_dead_board(self._store, self._tables, place.chat):
            stored = await store()
        if stored.refusal:
            is_full = stored.refusal.reason is TableFault.CHAT_FULL
            return Refused(stored.refusal, stored.record, offer=offer if is_full else "")
        group = group_of(home)
        await self._profiles.note_seated(caller, group.language if group else language)
        if group:
            self._tasks.start(self._call_subscribers(caller.user, wanted.game, group))
        return Granted(stored.record or record, language, repeated=stored.repeated)

    async def _is_kept_for_a_final(self, place: ChatPlace) -> bool:
        held = await self._competitions.last_at(place, of_nights=True)
        if held is None or not held.competition.night.rounds:
            return False
        closing = held.competition.closing
        may_go_on = closing is None or self._store.clock() < closing.undo_until
        return may_go_on and not await self._store.tables.at(place)

    async def _new_record(self, caller: Caller, wanted: Wanted, language: str) -> TableRecord:
        home, now = wanted.home, self._store.clock()
        table: AnyTable = Table(
            id=wanted.id or new_table_id(),
            game=wanted.game,
            home=home,
            part_of=wanted.part_of,
            options=wanted.options or await self._usual_options(caller, home, wanted.game),
            seats=(Seat(caller.user, caller.name, hosts=has_host(home)), *wanted.computers),
            invitation=new_invitation() if has_host(home) else "",
            follows=wanted.follows,
            previous=wanted.previous,
            touched=now,
        )
        own = await self._profiles.own_message(caller, home, language)
        first_page = int(wanted.seed is not None)
        if wanted.note:
            own = replace(own, note=wanted.note, note_page=first_page)
        if caller.is_new:
            own = replace(own, languages_page=first_page)
        record = TableRecord(table, (*shared_messages(home), own))
        for page in self._seating.arriving(caller):
            record = rearranged(record, page, now)
        return rearranged(record, Ring(BOARD), now) if wanted.rings else record

    async def _usual_options(self, caller: Caller, home: Home, game: str) -> Options:
        async def chosen_in(chat: ChatId) -> Options:
            preferences = (await self._store.chats.read(chat)).preferences
            return preferences.options_for(game, self._timing.default_turn)

        match home:
            case InGroup() | SideTable():
                return await chosen_in(home.place.chat)
            case ByLink():
                return await chosen_in(caller.private_place.chat)
            case Solo():
                return Options(0, (await chosen_in(caller.private_place.chat)).rules)
            case Inline():
                return Options(self._timing.default_turn)
            case Lesson() | Guided():
                return Options(0)
        assert_never(home)

    async def _call_subscribers(self, opener: UserId, game: str, group: OfGroup) -> None:
        """Apart from the request, which holds up the chat's other updates."""
        chats, chat = self._store.chats, group.place.chat
        with if_possible():
            for user in await chats.subscribers(chat):
                if user != opener:
                    language = await self._profiles.language_of(user, group=group.language)
                    await self._messenger.call_to_lobby(user, language, game, group)
                await chats.subscribe(chat, user, False)
