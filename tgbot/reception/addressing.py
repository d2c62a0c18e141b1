"""Which table something typed is meant for. One rule serves moves and commands:

the one that it replies to; else the only one; else ask. A guess could spoil another game.
In a group, the only one is the table of that chat or topic.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from tgbot.hosting.competitions import CompetitionRunner
from tgbot.reception.callers import Caller
from tgbot.reception.contests import Contests
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.tables.commands import AskToStop
from tgbot.tables.competitions.commands import End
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
    contest: TableId | None = None


Meant = Visit | Unclear | Refused


class Addressing:
    def __init__(
        self,
        store: Store,
        competitions: CompetitionRunner,
        visits: Visits,
        contests: Contests,
        profiles: Profiles,
    ) -> None:
        self._store = store
        self._competitions = competitions
        self._visits = visits
        self._contests = contests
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
        if replied and replied.offers_rematch and caller.in_private:
            return refuse(TableFault.GONE)
        visits = [visit for visit in visits if visit.table.state is not None] or visits
        visits = [visit for visit in visits if suits(visit.table.game)] or visits
        return await self._only_one(caller, visits, some_aside)

    async def of_command(self, caller: Caller, replied: Replied | None) -> Meant:
        visits, some_aside = await self._within_reach(caller)
        return _by_reply(visits, replied) or await self._only_one(caller, visits, some_aside)

    async def of_harmless_command(self, caller: Caller, replied: Replied | None) -> Meant:
        """Such as /join. In a group, people reply to any message of the bot's so that it hears."""
        says_nothing = replied and replied.by_bot and not caller.in_private
        return await self.of_command(caller, None if says_nothing else replied)

    async def of_stop(self, caller: Caller, replied: Replied | None) -> Meant | TableId:
        """/stop may mean the contest here too, whose id is then given."""
        held = await self._competitions.open_at(caller.place)
        if held is None:
            return await self.of_command(caller, replied)
        contest, message = held.competition.id, held.shown.message
        if replied and replied.message == message:
            return contest
        visits, some_aside = await self._within_reach(caller)
        if meant := _by_reply(visits, replied, contest):
            return meant
        if visits and not caller.in_private:
            # It is not meant for what they could not stop anyway.
            if isinstance(await self._contests.foresee(caller, contest, End()), Refused):
                return visits[0]
            if isinstance(await self._visits.foresee(visits[0], AskToStop()), Refused):
                return contest
        if visits or some_aside:
            return Unclear(Doubt.SEVERAL, visits, contest)
        doubt = await self._doubt(caller, message, active=0)
        return Unclear(doubt, [], contest) if doubt else contest

    async def game_meant(self, caller: Caller, replied: Replied | None) -> list[Visit]:
        """For what changes nothing, such as /rules: the tables that it may mean."""
        if not caller.in_private:
            inline = replied.table if replied and replied.is_inline else None
            named = await self._visits.to(caller, inline) if inline else None
            visit = named if isinstance(named, Visit) else await self._visits.in_the_way(caller)
            return [visit] if visit else []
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


def _is_its_message(visit: Visit, replied: Replied) -> bool:
    venue = visit.record.venue_in(visit.caller.place.chat)
    return venue is not None and replied.by_bot and replied.message == venue.shown.message


def _replied_to(visits: list[Visit], replied: Replied | None) -> Visit | None:
    for visit in visits:
        if replied and (_is_its_message(visit, replied) or replied.table == visit.table.id):
            return visit
    return None


def _by_reply(
    visits: list[Visit], replied: Replied | None, contest: TableId | None = None
) -> Meant | None:
    """None if a command is no reply, or a reply to a person."""
    if meant := _replied_to(visits, replied):
        return meant
    if replied and replied.is_inline:
        return refuse(Denial.USE_ITS_BUTTONS)
    if replied and replied.by_bot and (visits or contest):
        return Unclear(Doubt.REPLY_TO_NO_TABLE, visits, contest)
    return None


def _shows_this_page(visit: Visit, replied: Replied) -> bool:
    moment = visit.table.id, stamp_of(visit.table).page
    return _is_its_message(visit, replied) or (replied.table, replied.page) == moment
