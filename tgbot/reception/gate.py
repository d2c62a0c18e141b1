"""Whether a person may act at all: blocks, rates, repeats and double taps.

A request that is refused here costs nobody but its sender anything.
"""

import logging
from collections.abc import Awaitable, Callable

from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.reception import intents
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller, FromPage
from tgbot.reception.double_taps import DoubleTaps, FrontsAnswer
from tgbot.reception.limits import Limits
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.tables.ids import TableId
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)

# At rates so high that the guard is shorter than this, only scripts are playing.
_NEGLIGIBLE = 0.005
_SECONDS_TO_PRESS_AGAIN = 30


class TooFast(Exception):  # noqa: N818
    """The person has used up their share of a chat."""


class Gate:
    def __init__(
        self, store: Store, tables: TableRunner, limits: Limits, timing: Timing, metrics: Metrics
    ) -> None:
        self._store = store
        self._tables = tables
        self._timing = timing
        self._metrics = metrics
        self.limits = limits
        self.double_taps = DoubleTaps(store, tables)

    def is_blocked(self, *ids: int) -> bool:
        """Whether the operator has shut out any of these people or chats."""
        return not self._store.controls.blocked.isdisjoint(ids)

    def denial(self, sender: int | None, *ids: int) -> Denial | None:
        """The first check on any input. It asks Redis nothing, so a flood costs little.

        It counts toward the rate of its `sender`, if any. `ids` are its person and its chat.
        """
        if self.is_blocked(*ids):
            return Denial.BLOCKED
        return None if sender is None or self.limits.may_act(sender) else Denial.TOO_FAST

    def affords(self, caller: Caller, cost: float, place: ChatPlace | None = None) -> bool:
        """Take a write from the person's share of a chat. One request pays only once."""
        place = place or caller.place
        caller.has_paid = caller.has_paid or self.limits.may_cause(place, caller.user, cost)
        return caller.has_paid

    def charge(self, caller: Caller, cost: float, place: ChatPlace | None = None) -> None:
        if not self.affords(caller, cost, place):
            raise TooFast

    async def press(
        self,
        caller: Caller,
        data: str,
        carry_out: Callable[[intents.Intent], Awaitable[FrontsAnswer]],
    ) -> FrontsAnswer | Refused:
        """The way in for every button, in a chat or on a page. It never raises."""
        try:
            if (intent := intents.read_button(data)) is None:
                return refuse(Denial.UNKNOWN_BUTTON)
            if (guard := self._tap_guard(caller)) <= _NEGLIGIBLE:
                return await carry_out(intent)
            return await self.double_taps.unless_second(caller, data, intent, guard, carry_out)
        except TooFast:
            await self.forbid(caller.action)
            return refuse(Denial.TOO_FAST)
        except TableSetAside:
            return refuse(Denial.TABLE_SET_ASIDE)
        except NewerFormat as error:
            log.warning("Refusing a press: %s", error)
            return refuse(Denial.NEWER_RECORD)
        except StoreUnavailable:
            self._metrics.error("store")
        except Exception:
            self._metrics.error("update")
            log.exception("A press raised")
        return refuse(Denial.NOT_CONFIRMED)

    def _tap_guard(self, caller: Caller) -> float:
        # A page's presses may arrive in a burst, after its line has stalled.
        guards_itself = isinstance(caller.origin, FromPage) and caller.origin.guards_taps
        return 0 if guards_itself else self.limits.tap_guard(caller.place)

    async def is_pressed_again(self, caller: Caller, intent: intents.Intent) -> bool:
        """Where no question can be posted, a second press of the same button confirms it."""
        chats, now = self._store.chats, self._store.clock()
        key = f"asked:{caller.user}:{intents.button_data(intent)}"
        asked = (await chats.read(caller.place.chat, message=key)).seen_as / 1000
        if asked and now - asked >= 2 * self.limits.tap_guard(caller.place):
            return True
        await self._tables.forbid(caller.action)
        await chats.mark_seen(key, _SECONDS_TO_PRESS_AGAIN, int(now * 1000))
        return False

    async def forbid(self, action: str) -> None:
        """Another worker, which may be given the same press, does not know this one's limits."""
        with if_possible():
            await self._tables.forbid(action)

    async def mark_seen(self, action: str, mark: int = 1) -> None:
        """A later caller with this action finds the mark in their profile."""
        await self._store.chats.mark_seen(action, 2 * self._timing.stale_message, mark)

    async def message(
        self,
        carry_out: Callable[[], Awaitable[None]],
        on_set_aside: Callable[[TableId], Awaitable[None]],
    ) -> Refused | None:
        """The way in for what is typed. While Redis is away it raises, so the message waits.

        `on_set_aside` is for a table that this very message has shown to be broken.
        """
        try:
            await carry_out()
        except TooFast:
            return refuse(Denial.TOO_FAST)
        except TableSetAside as aside:
            if not aside.fresh:
                return refuse(Denial.TABLE_SET_ASIDE)
            await on_set_aside(aside.table_id)
        except NewerFormat as error:
            log.warning("Refusing a message: %s", error)
            return refuse(Denial.NEWER_RECORD)
        return None
