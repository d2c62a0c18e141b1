"""What people can look up: standings, their own games, and a review of one."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.health import Overview
from tgbot.hosting.overview import overview
from tgbot.hosting.reviewer import Reviewer
from tgbot.metrics import Metrics
from tgbot.reception.access import Afterwards
from tgbot.reception.callers import Caller
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.visits import Visits
from tgbot.store.store import Store
from tgbot.tables.ids import SeatId, TableId, UserId
from tgbot.tables.log import Log
from tgbot.tables.ratings import Finish, Rivalry, Standing
from tgbot.tables.reviews import HistoryLeaf, Retrospect

log = logging.getLogger(__name__)

_GAMES_ON_A_LEAF = 4


class OwnRecord(NamedTuple):
    # For each game, a standing for each chat in which they have finished it.
    everywhere: dict[str, Sequence[Standing]]
    rivals: list[Rivalry]


class ReviewTicket(NamedTuple):
    """A place in the reviewer's queue. It must be handed to `Records.review`."""

    user: UserId
    played: Log
    seat: SeatId


class Records:
    def __init__(
        self, store: Store, visits: Visits, metrics: Metrics, owners: Collection[int]
    ) -> None:
        self._store = store
        self._visits = visits
        self._metrics = metrics
        self._owners = owners
        self.reviewer = Reviewer()

    async def standings(self, caller: Caller) -> dict[str, dict[UserId, Standing]]:
        """Of their chat. Whoever asks is shown under the name that they have now."""
        standings, chat = self._store.standings, caller.place.chat
        for game in GAMES:
            await standings.rename(chat, game, caller.user, caller.name)
        return {game: await standings.of_chat(chat, game) for game in GAMES}

    async def week(self, caller: Caller) -> list[Finish]:
        return await self._store.standings.week(caller.place.chat)

    async def own(self, caller: Caller) -> OwnRecord:
        standings = self._store.standings
        everywhere = {game: await standings.of_person(caller.user, game) for game in GAMES}
        return OwnRecord(everywhere, await standings.rivals(caller.user))

    async def history(self, caller: Caller, leaf: int) -> HistoryLeaf:
        finishes = await self._store.standings.history(caller.user)
        leaf = min(leaf, max(0, len(finishes) - 1) // _GAMES_ON_A_LEAF)
        start, end = leaf * _GAMES_ON_A_LEAF, (leaf + 1) * _GAMES_ON_A_LEAF
        games = [(each, await self._store.logs.opening(each.table)) for each in finishes[start:end]]
        return HistoryLeaf(leaf, start, games, has_older=end < len(finishes))

    async def has_letters_waiting(self, caller: Caller) -> bool:
        return bool(await self._store.mail.count(caller.place.chat))

    def is_owner(self, caller: Caller) -> bool:
        return caller.user in self._owners

    async def overview(self) -> Overview:
        return await overview(self._store)

    async def queue_review(
        self, caller: Caller, table_id: TableId | None
    ) -> ReviewTicket | Refused:
        """With no table, of their last game."""
        if not table_id:
            if not (finishes := await self._store.standings.history(caller.user)):
                return refuse(Denial.NOTHING_TO_REVIEW)
            table_id = finishes[0].table
        if (played := await self._store.logs.read(table_id)) is None:
            return refuse(Denial.NO_LOG)
        table = played.opening.seated()
        admitted = await self._visits.admit(caller, table, Afterwards.REVIEW)
        if isinstance(admitted, Refusal):
            return Refused(admitted)
        if not self.reviewer.admit(caller.user):
            return refuse(Denial.REVIEW_UNDER_WAY)
        return ReviewTicket(caller.user, played, table.seat_held_by(caller.user) or SeatId(0))

    async def review(self, ticket: ReviewTicket) -> Retrospect | Refused:
        """It takes seconds."""
        try:
            return await self.reviewer.review(*ticket) or refuse(Denial.NOT_PLAYED_OUT)
        except OSError:
            self._metrics.error("update")
            log.exception("Could not review a game", extra={"table": ticket.played.opening.table})
            return refuse(Denial.REVIEW_FAILED)
