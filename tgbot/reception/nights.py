"""Opening a game night, and everything that a person can ask of one."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.i18n._zones import UTC, likeliest_zone
from tgbot.metrics import Metrics
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller
from tgbot.reception.desk import Desk, new_competition
from tgbot.reception.gate import Gate
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Granted, Outcome, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.seating import Seating
from tgbot.reception.visits import Visit, Visits
from tgbot.store.store import Store
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.calendar import local_time, who_came
from tgbot.tables.competitions.nights.model import GRACE, LONGEST_TURN, Night, NightFault
from tgbot.tables.competitions.nights.rules import arranged, usual_options
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId, UserId, private_chat_of
from tgbot.tables.timing import Timing


class StruckOff(NamedTuple):
    night: Competition
    # Of the person who is to be told.
    language: str


class Nights(Desk):
    OF_NIGHTS, OVER = True, NightFault.IS_OVER

    def __init__(
        self,
        store: Store,
        competitions: CompetitionRunner,
        gate: Gate,
        visits: Visits,
        seating: Seating,
        profiles: Profiles,
        timing: Timing,
        metrics: Metrics,
        new_seed: Callable[[], int],
    ) -> None:
        super().__init__(competitions, gate, visits)
        self._store = store
        self._seating = seating
        self._profiles = profiles
        self._timing = timing
        self._metrics = metrics
        self._new_seed = new_seed

    def now_in(self, time_zone: str) -> datetime:
        return local_time(self._competitions.calendar(), time_zone)

    async def time_zone(self, caller: Caller) -> str:
        """Of the night here, or else of one that would be opened."""
        if held := await self.here(caller):
            return held.competition.night.time_zone
        return await self._usual_zone(caller)

    async def _usual_zone(self, caller: Caller) -> str:
        """The group's, or the operator's, or else a guess by the group's language."""
        chosen = (await self._profiles.of(caller)).preferences.time_zone
        if chosen or self._timing.time_zone != UTC:
            return chosen or self._timing.time_zone
        return likeliest_zone(await self._profiles.chat_language(caller))

    async def open(self, caller: Caller, wish: commands.Arrange) -> Competition | Refused:
        """If one is open here already, that is changed as wished, and shown again."""
        language = await self._profiles.chat_language(caller)
        last = await self._competitions.last_at(caller.place, of_nights=True)
        if last and not last.competition.closing:
            return await self._change(caller, last.competition, wish)
        self._gate.charge(caller, MESSAGE)
        night = await self._usual(caller, last.competition if last else None)
        now = self._store.clock()
        wished = arranged(night, wish, now, self._competitions.calendar())
        if isinstance(wished, Refusal):
            return Refused(wished)
        competition = new_competition(caller, wished, language, self._new_seed(), now)
        if refusal := await self._competitions.open(competition):
            return Refused(refusal)
        await self._keep_time_zone(caller, wish)
        return competition

    async def _usual(self, caller: Caller, last: Competition | None) -> Night:
        chosen, game = (await self._profiles.of(caller)).preferences, next(iter(GAMES))
        turn = min(chosen.turn_or(self._timing.default_turn) or LONGEST_TURN, LONGEST_TURN)
        return Night(
            game=game,
            options=usual_options(game, turn),
            time_zone=await self._usual_zone(caller),
            regulars=who_came(last) if last else (),
        )

    async def _change(
        self, caller: Caller, competition: Competition, wish: commands.Arrange
    ) -> Competition | Refused:
        is_as_it_is = wish in (commands.Arrange(), commands.Arrange(game=competition.night.game))
        changed = competition if is_as_it_is else await self.arrange(caller, competition.id, wish)
        if not isinstance(changed, Refused):
            return await self.execute(caller, competition.id, commands.Repost(), MESSAGE)
        is_anothers = changed.reason in (NightFault.ORGANISER_ONLY, NightFault.HAS_BEGUN)
        return refuse(NightFault.IS_OPEN) if is_anothers else changed

    async def arrange(
        self, caller: Caller, night_id: TableId, wish: commands.Arrange, cost: float = MESSAGE
    ) -> Competition | Refused:
        after = await self.execute(caller, night_id, wish, cost)
        if not isinstance(after, Refused):
            await self._keep_time_zone(caller, wish)
        return after

    async def _keep_time_zone(self, caller: Caller, wish: commands.Arrange) -> None:
        """It becomes the group's, unless its settings are for admins and the caller is none."""
        if not wish.time_zone or caller.in_private:
            return
        is_guarded = (await self._profiles.of(caller)).preferences.admins_only
        if not is_guarded or await self._visits.is_admin(caller, caller.place):
            with if_possible():
                await self._store.chats.set_time_zone(caller.place.chat, wish.time_zone)

    async def begin(self, caller: Caller, night_id: TableId) -> Competition | Refused:
        after = await self.execute(caller, night_id, commands.Begin())
        if isinstance(after, Refused) and after.reason in (TableFault.BUSY, TableFault.DRAINING):
            self._metrics.turned_away(after.reason)
        return after

    async def sign_up(
        self, caller: Caller, night_id: TableId, code: str | None
    ) -> Competition | Refused:
        """From the private chat, so that they can be called. With no `code`, they have entered."""
        if (competition := await self._find(night_id, code)) is None:
            return refuse(self.OVER)
        visit = await self.table_of(caller, competition)
        command = commands.SignUp(caller.app_code, visit is not None and visit.seat is not None)
        after = await self._ask(caller, competition, command, has_link=code is not None)
        if isinstance(after, Refused):
            after.language = await self.language_for(caller, competition)
        else:
            await self._profiles.note_seated(caller, after.language)
        return after

    async def table_of(self, caller: Caller, competition: Competition) -> Visit | None:
        """The one in play that they were seated at, even if they have left it."""
        heat = competition.night.heat_of(caller.user)
        visit = await self._visits.to(caller, heat.table) if heat else None
        return visit if isinstance(visit, Visit) and not visit.table.ending else None

    async def too_early_to_begin(self, caller: Caller, night_id: TableId) -> Competition | None:
        """The night, if the caller could begin it although its time is still far off."""
        found = await self._find(night_id)
        if not found or (found.night.starts_at or 0) <= self._competitions.calendar() + GRACE:
            return None
        begun = await self._ask(caller, found, commands.Begin(), stores=False)
        return None if isinstance(begun, Refused) else found

    async def withdraw(self, caller: Caller, night_id: TableId) -> Competition | Refused:
        found = await self._find(night_id)
        visit = await self.table_of(caller, found) if found else None
        has_left_table = visit is not None and visit.seat is None
        after = await self.execute(caller, night_id, commands.Withdraw(has_left_table))
        # Someone who has just withdrawn is no longer known to be in its group.
        is_out = isinstance(after, Refused) and after.reason is NightFault.OF_A_GROUP
        return refuse(NightFault.NOT_ENTERED) if is_out else after

    async def strike_off(
        self, caller: Caller, night_id: TableId, user: UserId
    ) -> StruckOff | Refused:
        """Out of the night, and then out of their seat. If it breaks off, it can be repeated."""
        night = await self.execute(caller, night_id, commands.StrikeOff(user))
        if isinstance(night, Refused):
            return night
        heat = night.night.heat_of(user)
        if heat and isinstance(visit := await self._visits.to(caller, heat.table), Visit):
            await self._seating.unseat(visit, user)
        chosen = (await self._store.chats.read(private_chat_of(user))).preferences.language
        return StruckOff(night, chosen or night.language)

    async def table_to_follow(self, caller: Caller, night_id: TableId) -> Outcome:
        """The caller's own, or else the final. Nothing changes."""
        if isinstance(found := await self.foresee(caller, night_id, commands.Look()), Refused):
            return found
        final = found.night.final
        heat = final.heats[0] if final else found.night.heat_of(caller.user)
        visit = await self._visits.to(caller, heat.table) if heat else refuse(TableFault.GONE)
        return visit if isinstance(visit, Refused) else Granted(visit.record, visit.language)

    async def as_it_stands(self, caller: Caller, night_id: TableId) -> Competition | Refused:
        found = await self.foresee(caller, night_id, commands.Look())
        return found if isinstance(found, Refused) else await self._competitions.as_it_stands(found)

    async def entered_by(self, caller: Caller) -> list[Competition]:
        theirs = await self._competitions.of_person(caller.user)
        return [e for e in theirs if e.is_night and not e.closing and e.entrant(caller.user)]

    async def language_for(self, caller: Caller, competition: Competition) -> str:
        speaker = await self._profiles.speaker(caller)
        return speaker.language(self._profiles.default_language, competition.language)

    async def set_reminders(self, caller: Caller, on: bool) -> None:
        await self._store.chats.set_reminders(caller.private_place.chat, on)
