"""Taking a seat, giving it up, and taking that back."""

from tgbot.games.interface import Refusal
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller, FromPage
from tgbot.reception.gate import Gate, TooFast
from tgbot.reception.outcomes import Granted, Outcome, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.visits import Visit, Visits
from tgbot.store.chats import Parting
from tgbot.store.store import Store
from tgbot.tables import commands
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import group_of, has_host, language_of
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.lessons import is_practice
from tgbot.tables.model import UndoableAct
from tgbot.tables.rearranging import Attach, OfferLanguages, OpenPage, Repost, Ring, VenueChange
from tgbot.tables.timing import Timing
from tgbot.tables.venues import PRESENCE_SECONDS

_NO_ROOM = (TableFault.TABLE_FULL, TableFault.ALREADY_BEGUN)


class Seating:
    def __init__(
        self, store: Store, gate: Gate, visits: Visits, profiles: Profiles, timing: Timing
    ) -> None:
        self._store = store
        self._gate = gate
        self._visits = visits
        self._profiles = profiles
        self._timing = timing

    async def follow_link(self, caller: Caller, table_id: TableId, code: str) -> Outcome:
        visit = await self._visits.to(caller, table_id)
        if isinstance(visit, Refused):
            was_played = await self._store.logs.opening(table_id)
            return visit if was_played else refuse(TableFault.NOT_INVITED)
        if not has_host(visit.table.home):
            return refuse(TableFault.NOT_INVITED)
        return await self.arrive(visit, commands.Accept(code))

    async def arrive(self, visit: Visit, command: commands.Join | commands.Accept) -> Outcome:
        """From a link or a rematch. Someone who is there already is shown the table."""
        if visit.seat is not None and visit.table.seats[visit.seat].playing:
            return await self._visits.show(visit)
        return await self.sit_down(visit, command)

    async def sit_down(
        self, visit: Visit, command: commands.Join | commands.Accept | commands.Undo
    ) -> Outcome:
        caller, home = visit.caller, visit.table.home
        if not self._gate.limits.may_join(visit.place_written, caller.user):
            raise TooFast
        language = await self._profiles.own_language(caller, language_of(home))
        message = await self._profiles.own_message(caller, home, language)
        changes: list[VenueChange] = [Attach(message), *self.arriving(caller)]
        if message.announces:
            topic = caller.place.topic if caller.in_private else None
            changes += [Repost(message.place.chat, topic=topic), visit.attending]
            changes += [OfferLanguages(caller.user)] * caller.is_new + self._call_to_host(visit)
        outcome = await self._visits.execute(visit, command, *changes)
        if isinstance(outcome, Granted):
            group = group_of(home)
            await self._profiles.note_seated(caller, group.language if group else language)
        elif (
            group_of(home) and outcome.reason in _NO_ROOM and not isinstance(command, commands.Undo)
        ):
            outcome.offer = visit.table.game
        return outcome

    def arriving(self, caller: Caller) -> list[OpenPage]:
        """A page is about to show the table, even if the bot cannot write to its person."""
        until = self._store.clock() + PRESENCE_SECONDS
        return [OpenPage(caller.user, until)] * isinstance(caller.origin, FromPage)

    def _call_to_host(self, visit: Visit) -> list[VenueChange]:
        """They may have put their phone away while waiting for friends."""
        host = visit.record.venue_of(visit.table.host) if visit.table.state is None else None
        if host is None or host.viewer == visit.caller.user:
            return []
        return [Ring(host.key)] * (self._store.clock() - host.active > self._timing.attention)

    async def part(self, visit: Visit, command: commands.Leave | commands.AskToStop) -> Outcome:
        outcome = await self._visits.execute(visit, command)
        # A mere vote to stop leaves them where they were.
        has_parted = outcome.record and (
            outcome.record.table.ending or isinstance(command, commands.Leave)
        )
        if isinstance(outcome, Granted) and has_parted and visit.caller.in_private:
            await self._note_parted(visit.caller.user, was_removed=False)
        return outcome

    async def unseat(self, visit: Visit, user: UserId) -> Outcome:
        outcome = await self._visits.execute(visit, commands.Unseat(user))
        if isinstance(outcome, Granted):
            await self._note_parted(user, was_removed=True)
        return outcome

    async def undo(self, visit: Visit, act: UndoableAct) -> Outcome:
        if visit.table.ending and await self._is_replaced(visit):
            return Refused(Refusal(TableFault.PLACE_TAKEN), command=commands.Undo(act))
        if act == "leave":
            return await self.sit_down(visit, commands.Undo(act))
        if not self._gate.limits.may_join(visit.place_written, visit.caller.user):
            raise TooFast
        outcome = await self._visits.execute(visit, commands.Undo(act))
        if isinstance(outcome, Granted):
            with if_possible():
                await self._store.chats.take_parting(visit.caller.user)
        return outcome

    async def _is_replaced(self, visit: Visit) -> bool:
        """Even a table with no place may have one that stands for it: a rematch, or a practice."""
        table, successor = visit.table, self._store.tables.successor
        if await successor(table.id) or (
            table.follows and await successor(table.follows) != table.id
        ):
            return True
        others = (await self._visits.seated(visit.caller)).visits if is_practice(table) else ()
        return any(is_practice(other.table) for other in others)

    async def _note_parted(self, user: UserId, was_removed: bool) -> None:
        """What they type next may still be meant for this table. See `addressing`."""
        with if_possible():
            await self._store.chats.note_parted(user, Parting(self._store.clock(), was_removed))
