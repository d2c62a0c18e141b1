"""What a person can ask of a competition, whatever its kind."""

from enum import StrEnum
from hmac import compare_digest
from typing import ClassVar

from tgbot.games.interface import Refusal
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import new_table_id
from tgbot.i18n.direction import tidy_name
from tgbot.reception.callers import LONGEST_TITLE, Caller, FromGroup, Sender
from tgbot.reception.gate import Gate
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.playing import new_invitation
from tgbot.reception.visits import Visits
from tgbot.store.competitions import Held
from tgbot.tables.commands import Role
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import Competition, CompetitionFault, Contest
from tgbot.tables.competitions.nights.model import Night, NightFault
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, TableId

_FOR_ADMINS = (CompetitionFault.OPENER_ONLY, NightFault.ORGANISER_ONLY, TableFault.ADMINS_ONLY)


def new_competition(
    caller: Caller, programme: Contest | Night, language: str, seed: int, now: float
) -> Competition:
    origin, is_person = caller.origin, caller.sender is Sender.PERSON
    return Competition(
        id=new_table_id(),
        code=new_invitation(),
        programme=programme,
        seed=seed,
        opener=caller.user if is_person else NOBODY,
        opener_name=caller.name if is_person else "",
        place=caller.place,
        title=tidy_name(origin.title, LONGEST_TITLE) if isinstance(origin, FromGroup) else "",
        language=language,
        opened=now,
    )


class Desk:
    """Each kind has a desk of its own, to which one of another kind is as good as gone."""

    OF_NIGHTS: ClassVar[bool]
    OVER: ClassVar[StrEnum]

    def __init__(self, competitions: CompetitionRunner, gate: Gate, visits: Visits) -> None:
        self._competitions = competitions
        self._gate = gate
        self._visits = visits

    async def here(self, caller: Caller) -> Held | None:
        return await self._competitions.open_at(caller.place, self.OF_NIGHTS)

    async def foresee(
        self, caller: Caller, competition_id: TableId, command: commands.FromPeople
    ) -> Competition | Refused:
        """What a command would lead to. Nothing is stored."""
        found = await self._find(competition_id)
        return await self._ask(caller, found, command, stores=False) if found else refuse(self.OVER)

    async def execute(
        self, caller: Caller, competition_id: TableId, command: commands.FromPeople, cost: float = 0
    ) -> Competition | Refused:
        """Only what is granted costs anything."""
        found = await self._find(competition_id)
        return await self._ask(caller, found, command, cost=cost) if found else refuse(self.OVER)

    async def undo_end(
        self, caller: Caller, competition_id: TableId, cost: float
    ) -> Competition | Refused:
        """Of either kind, since they share this button."""
        if held := await self._competitions.load(competition_id):
            return await self._ask(caller, held.competition, commands.UndoEnd(), cost=cost)
        return refuse(TableFault.TOO_LATE_TO_UNDO)

    async def _find(self, competition_id: TableId, code: str | None = None) -> Competition | None:
        """With a `code`, only if that is its link's."""
        held = await self._competitions.load(competition_id)
        if held is None or held.competition.is_night != self.OF_NIGHTS:
            return None
        typed, own = (code or "").encode(errors="replace"), held.competition.code.encode()
        return held.competition if code is None or compare_digest(typed, own) else None

    async def _ask(
        self,
        caller: Caller,
        competition: Competition,
        command: commands.FromPeople,
        stores: bool = True,
        cost: float = 0,
        has_link: bool = False,
    ) -> Competition | Refused:
        admitted = await self._visits.admit_to(caller, competition, command, has_link)
        if isinstance(admitted, Refusal):
            return Refused(admitted)
        actor, runner = admitted.actor, self._competitions
        after = runner.foresee(competition, actor, command)
        if stores and caller.user in competition.departed and actor.role is not Role.OUTSIDER:
            # A large group posts no message when someone joins.
            await runner.execute(competition.id, actor, commands.Return())
        if stores and not isinstance(after, Refusal):
            if cost:
                self._gate.charge(caller, cost)
            after = await runner.execute(competition.id, actor, command)
        if not isinstance(after, Refusal):
            return after
        is_unsure = after.reason in _FOR_ADMINS and admitted.is_doubtful
        return refuse(Denial.ADMINS_UNKNOWN) if is_unsure else Refused(after)
