"""A finger that taps twice must not press what has come to lie under it in between."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from msgspec.structs import replace

from tgbot.hosting.runner import TableRunner
from tgbot.reception import intents
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.store.store import Store
from tgbot.store.tables import Loaded
from tgbot.store.taps import Tap
from tgbot.tables.ids import TableId
from tgbot.tables.model import Stamp

# A board that comes within so many guard times of a tap is that tap's answer.
_ANSWERED_WITHIN = 9


class Worded(Protocol):
    """What the gate needs to know of a front's answer."""

    refused: bool
    draft: bool


FrontsAnswer = TypeVar("FrontsAnswer", bound=Worded)


@dataclass(slots=True)
class TappedMove:
    """The last tap was read with the move's table, and the move's commit is to store this one."""

    loaded: Loaded | None
    tap: Tap
    is_stored: bool = False

    def take_table(self, table_id: TableId) -> Loaded | None:
        """Only once, since after the move it is out of date."""
        loaded, self.loaded = self.loaded, None
        return loaded if loaded and loaded.table.id == table_id else None


class DoubleTaps:
    def __init__(self, store: Store, tables: TableRunner) -> None:
        self._store = store
        self._tables = tables
        # Those that are being carried out.
        self._moves: dict[Caller, TappedMove] = {}

    def move_of(self, caller: Caller) -> TappedMove | None:
        return self._moves.get(caller)

    async def unless_second(
        self,
        caller: Caller,
        data: str,
        intent: intents.Intent,
        guard: float,
        carry_out: Callable[[intents.Intent], Awaitable[FrontsAnswer]],
    ) -> FrontsAnswer | Refused:
        taps, loaded = self._store.taps, None
        if isinstance(intent, intents.Play):
            loaded = await self._tables.load_for(intent.table, caller.user, caller.action)
        last = loaded.last_tap if loaded else await taps.last(caller.user)
        tap = Tap(self._store.clock(), caller.place.chat, data)
        if last and _is_second(last, tap, intent, loaded, guard):
            await self._tables.forbid(caller.action)
            return refuse(Denial.SECOND_TAP)
        if loaded:
            self._moves[caller] = TappedMove(loaded, tap)
        try:
            answer = await carry_out(intent)
        finally:
            move = self._moves.pop(caller, None)
        if not (answer.refused or isinstance(intent, intents.Glance) or (move and move.is_stored)):
            with if_possible():
                await taps.note(
                    caller.user, replace(tap, at=self._store.clock(), draft=answer.draft)
                )
        return answer


def _is_second(
    last: Tap, tap: Tap, intent: intents.Intent, loaded: Loaded | None, guard: float
) -> bool:
    """The same button pressed again is no such tap: it means what it meant."""
    since = tap.at - last.at
    if last.chat != tap.chat or last.data == tap.data or since > (_ANSWERED_WITHIN + 1) * guard:
        return False
    if last.draft and _on_one_page(intents.read_button(last.data), intent):
        return False
    if since < guard:
        return True
    if not (loaded and isinstance(intent, intents.Play)):
        return False
    # Someone who taps again because nothing seemed to happen may do so just as it does.
    venue = loaded.record.venue_in(tap.chat)
    if venue is None or venue.shown.stamp != Stamp(intent.page, intent.moves):
        return False
    return venue.shown.at > last.at and tap.at - venue.shown.at < guard


def _on_one_page(one: intents.Intent | None, other: intents.Intent) -> bool:
    if isinstance(one, intents.Play) and isinstance(other, intents.Play):
        return (one.table, one.page) == (other.table, other.page)
    return True
