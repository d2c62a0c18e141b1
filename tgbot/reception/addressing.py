"""Which table something typed is meant for. One rule serves moves and commands:

the one that it replies to; else the only one; else ask. A guess could spoil another game.
In a group, the only one is the table on the board of that chat or topic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tgbot.reception.callers import Caller
from tgbot.reception.desk import Desk
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.tables.commands import AskToStop, Begin, Command
from tgbot.tables.competitions import commands as asks
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.progress import stamp_of
from tgbot.tables.rearranging import Repost


@dataclass(frozen=True, slots=True)
class Replied:
    """The message that another replies to."""

    message: int
    by_bot: bool
    # Its author, if that is a person writing as themselves.
    person: UserId
    # The one table that its buttons belong to, and the page of its moves.
    table: TableId | None = None
    page: int | None = None
    offers_rematch: bool = False
    # Someone has posted it through the bot.
    is_inline: bool = False


class Doubt(Enum):
    SEVERAL = auto()
    REPLY_TO_NO_TABLE = auto()
    # They may still be thinking of a table that they are no longer at.
    ONE_HAS_ENDED = auto()
    REMOVED_FROM_ONE = auto()


@dataclass(slots=True)
class Unclear:
    """The caller is to be asked which of these they mean."""

    doubt: Doubt
    visits: list[Visit]
    competitions: Sequence[Competition] = ()


Meant = Visit | Unclear | Refused


class Addressing:
    def __init__(
        self,
        store: Store,
        visits: Visits,
        contests: Desk,
        nights: Desk,
        profiles: Profiles,
    ) -> None:
        self._store = store
        self._visits = visits
        self._contests = contests
        self._nights = nights
        self._profiles = profiles

    async def of_move(
        self, caller: Caller, replied: Replied | None, suits: Callable[[str], bool]
    ) -> Meant:
        """Only a game in play can take a move, and only one that its form `suits`."""
        visits, some_aside = await self._within_reach(caller)
        if replied and replied.is_inline and not _replied_to(visits, replied):
            return refuse(Denial.USE_ITS_BUTTONS)
        if replied and any(visit.seat is not None for visit in visits):
            meant = next((visit for visit in visits if _shows_this_page(visit, replied)), None)
            return meant or await self._misdirected(caller, replied, visits)
        if await self._only_beside(caller, visits):
            return refuse(Denial.PLAYED_IN_PRIVATE)
        if replied and replied.offers_rematch and caller.in_private:
            return refuse(TableFault.GONE)
        visits = [visit for visit in visits if visit.table.state is not None] or visits
        visits = [visit for visit in visits if suits(visit.table.game)] or visits
        return await self._only_one(caller, visits, some_aside)

    async def of_command(self, caller: Caller, replied: Replied | None) -> Meant:
        """In a group, whoever has no seat at the board means the side table at which they sit."""
        visits, some_aside = await self._within_reach(caller)
        side = await self._side_tables(caller, replied)
        if meant := _by_reply([*visits, *side], replied):
            return meant
        is_at_the_board = any(visit.seat is not None for visit in visits)
        return await self._only_one(
            caller, visits if is_at_the_board else side or visits, some_aside
        )

    async def of_leaving(self, caller: Caller, replied: Replied | None) -> Meant | Competition:
        """In a group, whoever sits at no table means its game night."""
        meant = await self.of_command(caller, replied)
        if caller.in_private or (isinstance(meant, Visit) and _replied_to([meant], replied)):
            return meant
        tables = meant.visits if isinstance(meant, Unclear) else [meant]
        has_seat = any(isinstance(each, Visit) and each.seat is not None for each in tables)
        return meant if has_seat else await self._or_night(caller, meant, caller.user)

    async def of_unseating(self, caller: Caller, replied: Replied) -> Meant | Competition:
        """The ordinary table here at which the person who is replied to sits, or else the night."""
        visits, _ = await self._within_reach(caller)
        for visit in (*visits, *await self._visits.beside(caller, caller.place)):
            if visit.table.seat_of(replied.person) is not None and not visit.table.fixture:
                return visit
        return await self._or_night(caller, await self.of_command(caller, replied), replied.person)

    async def _or_night(self, caller: Caller, meant: Meant, user: UserId) -> Meant | Competition:
        """The night here, if it has to do with this person or there is no table to mean."""
        if (held := await self._nights.here(caller)) is None:
            return meant
        night = held.competition
        has_no_table = isinstance(meant, Refused) and meant.reason is TableFault.NO_TABLE
        return (
            night
            if has_no_table or night.entrant(user) or user in night.night.struck_off
            else meant
        )

    async def of_own_table(self, caller: Caller, replied: Replied | None) -> Meant:
        """For a harmless command that takes a seat, such as /hand."""
        meant = await self.of_harmless_command(caller, replied)
        if caller.in_private:
            return meant
        side = await self._only_beside(caller, [meant] if isinstance(meant, Visit) else [])
        return await self._only_one(caller, side, some_aside=False) if side else meant

    async def of_harmless_command(self, caller: Caller, replied: Replied | None) -> Meant:
        """Such as /join. In a group, people reply to any message of the bot's so that it hears."""
        if caller.in_private or (replied and replied.is_inline):
            return await self.of_command(caller, replied)
        meant = _replied_to(await self._side_tables(caller, replied), replied) if replied else None
        return meant or await self._only_one(caller, *await self._within_reach(caller))

    async def of_stop(self, caller: Caller, replied: Replied | None) -> Meant | Competition:
        desks = self._contests, self._nights
        return await self._of_either(caller, replied, AskToStop(), asks.End(), desks)

    async def of_begin(self, caller: Caller, replied: Replied | None) -> Meant | Competition:
        return await self._of_either(caller, replied, Begin(0), asks.Begin(), [self._nights])

    async def _of_either(
        self,
        caller: Caller,
        replied: Replied | None,
        of_a_table: Command,
        of_a_competition: asks.FromPeople,
        desks: Sequence[Desk],
    ) -> Meant | Competition:
        """For a command that may mean a competition here, as well as a table."""
        open_here = [(desk, held) for desk in desks if (held := await desk.here(caller))]
        for _, held in open_here:
            if replied and replied.message == held.shown.message:
                return held.competition
        visits, some_aside = await self._within_reach(caller)
        visits = [*visits, *await self._side_tables(caller, replied)]
        if meant := _by_reply(visits, replied, [held.competition for _, held in open_here]):
            return meant
        if len(visits) + len(open_here) > 1 and not caller.in_private:
            # It is not meant for what they could not ask it of anyway.
            tables = [
                each
                for each in visits
                if _is_theirs_to_ask(await self._visits.foresee(each, of_a_table))
            ]
            others = [
                (desk, held)
                for desk, held in open_here
                if _is_theirs_to_ask(
                    await desk.foresee(caller, held.competition.id, of_a_competition)
                )
            ]
            if tables:
                others = [each for each in others if not _awaits_its_time(each[1].competition)]
            if not (tables or others):
                return visits[0] if visits else open_here[0][1].competition
            visits, open_here = tables, others
        if not open_here:
            return await self._only_one(caller, visits, some_aside)
        competitions = [held.competition for _, held in open_here]
        if visits or some_aside or len(open_here) > 1:
            return Unclear(Doubt.SEVERAL, visits, competitions)
        doubt = await self._doubt(caller, open_here[0][1].shown.message, active=0)
        return Unclear(doubt, [], competitions) if doubt else competitions[0]

    async def _side_tables(self, caller: Caller, replied: Replied | None) -> list[Visit]:
        """In a group: those at which the caller sits, and the one that they reply to."""
        beside = await self._visits.beside(caller, caller.place)
        return [each for each in beside if each.seat is not None or _replied_to([each], replied)]

    async def _only_beside(self, caller: Caller, visits: list[Visit]) -> list[Visit]:
        """The caller's side tables, unless they have a seat at one of these."""
        has_seat = any(visit.seat is not None for visit in visits)
        return [] if has_seat else await self._side_tables(caller, None)

    async def game_meant(self, caller: Caller, replied: Replied | None) -> list[Visit]:
        """For what changes nothing, such as /rules: the tables that it may mean."""
        if not caller.in_private:
            inline = replied.table if replied and replied.is_inline else None
            named = await self._visits.to(caller, inline) if inline else None
            visit = named if isinstance(named, Visit) else await self._visits.in_the_way(caller)
            visits = [visit] if visit else []
            return visits if inline else await self._only_beside(caller, visits) or visits
        visits = (await self._visits.seated(caller)).visits
        return [meant] if (meant := _replied_to(visits, replied)) else visits

    async def _misdirected(self, caller: Caller, replied: Replied, live: list[Visit]) -> Refused:
        if any(visit.table.id == replied.table for visit in live):
            return refuse(Denial.NOT_THE_BOARD if replied.page is None else TableFault.OLD_PAGE)
        last_ended = (await self._profiles.of(caller)).last_ended_message
        is_of_a_game = replied.table or replied.offers_rematch or replied.message == last_ended
        return refuse(TableFault.GONE if is_of_a_game else Denial.NOT_THE_BOARD)

    async def _within_reach(self, caller: Caller) -> tuple[list[Visit], bool]:
        if caller.in_private:
            return await self._visits.seated(caller)
        visit = await self._visits.here(caller)
        return [visit] if visit else [], False

    async def _only_one(self, caller: Caller, visits: list[Visit], some_aside: bool) -> Meant:
        """One that is set aside may be the one that they are thinking of."""
        if not visits:
            return refuse(Denial.TABLE_SET_ASIDE if some_aside else TableFault.NO_TABLE)
        if len(visits) > 1 or some_aside:
            return Unclear(Doubt.SEVERAL, visits)
        (visit,) = visits
        own = visit.record.venue_of(caller.user)
        if own and (doubt := await self._doubt(caller, own.shown.message, own.active)):
            # Below the table that is over, so that what they send again is not doubted.
            await self._visits.rearrange(visit, Repost(caller.place.chat))
            return Unclear(doubt, [visit])
        return visit

    async def _doubt(self, caller: Caller, message: int, active: float) -> Doubt | None:
        """Of the only one left, given its message and when the caller last played there."""
        if not caller.in_private:
            return None
        parting = await self._store.chats.take_parting(caller.user)
        if parting and parting.at > active:
            return Doubt.REMOVED_FROM_ONE if parting.was_removed else Doubt.ONE_HAS_ENDED
        last_ended = (await self._profiles.of(caller)).last_ended_message
        return Doubt.ONE_HAS_ENDED if 0 < message < last_ended else None


def _is_theirs_to_ask(foreseen: object) -> bool:
    return not isinstance(foreseen, Refused) or foreseen.reason is TableFault.TOO_FEW


def _awaits_its_time(competition: Competition) -> bool:
    return competition.is_night and competition.night.awaits_its_time


def _is_its_message(visit: Visit, replied: Replied) -> bool:
    venue = visit.record.venue_in(visit.caller.place.chat)
    return venue is not None and replied.by_bot and replied.message == venue.shown.message


def _replied_to(visits: list[Visit], replied: Replied | None) -> Visit | None:
    for visit in visits:
        if replied and (_is_its_message(visit, replied) or replied.table == visit.table.id):
            return visit
    return None


def _by_reply(
    visits: list[Visit], replied: Replied | None, competitions: Sequence[Competition] = ()
) -> Meant | None:
    """None if a command is no reply, or a reply to a person."""
    if meant := _replied_to(visits, replied):
        return meant
    if replied and replied.is_inline:
        return refuse(Denial.USE_ITS_BUTTONS)
    if replied and replied.by_bot and (visits or competitions):
        return Unclear(Doubt.REPLY_TO_NO_TABLE, visits, competitions)
    return None


def _shows_this_page(visit: Visit, replied: Replied) -> bool:
    moment = visit.table.id, stamp_of(visit.table).page
    return _is_its_message(visit, replied) or (replied.table, replied.page) == moment
