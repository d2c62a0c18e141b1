"""How much one person may ask for. Kept by each worker, so that a refusal costs no Redis call."""

import time
from collections.abc import Hashable

from tgbot.store.budgets import Rates
from tgbot.store.clock import Clock
from tgbot.tables.ids import UserId
from tgbot.tables.venues import Place

# What an action takes from a person's share of a chat. Edits often merge, so they count less.
MESSAGE = 1.0
EDIT = 1 / 3

# At the default rates, a tap so many seconds after the last is taken for its echo.
TAP_GUARD = 0.5

_SWEEP_AT = 10_000


class Bucket:
    """So many at once for each key, and then so many a second."""

    def __init__(self, burst: float, per_second: float, clock: Clock) -> None:
        self._interval = 1 / per_second
        self._depth = burst * self._interval
        self._clock = clock
        self._empty_at: dict[Hashable, float] = {}
        self._sweep_at = _SWEEP_AT

    def take(self, key: Hashable, cost: float = 1) -> bool:
        now = self._clock()
        filled = max(self._empty_at.get(key, 0) - now, 0) + cost * self._interval
        if filled > self._depth:
            return False
        self._empty_at[key] = now + filled
        if len(self._empty_at) > self._sweep_at:
            self._empty_at = {each: at for each, at in self._empty_at.items() if at > now}
            self._sweep_at = max(_SWEEP_AT, 2 * len(self._empty_at))
        return True

    def give_back(self, key: Hashable, cost: float = 1) -> None:
        if key in self._empty_at:
            self._empty_at[key] -= cost * self._interval


def once_a_minute() -> Bucket:
    """For a line in the log that anyone can cause."""
    return Bucket(1, 1 / 60, time.monotonic)


class Limits:
    """They follow the operator's rates: lifting those lifts these."""

    def __init__(self, rates: Rates, clock: Clock, tap_guard: float | None = None) -> None:
        minute = 60 * rates.second

        def share_of(rate: int, part: float) -> Bucket:
            return Bucket(max(6, 0.3 * rate), part * rate / minute, clock)

        updates = max(60, rates.private)
        self._updates = Bucket(updates, 6 * updates / minute, clock)
        self._group_share = share_of(rates.group, 0.15)
        self._private_share = share_of(rates.private, 0.5)
        self._tap_guards = {
            private: TAP_GUARD * min(1, usual / rate) * rates.second
            if tap_guard is None
            else tap_guard
            for private, usual, rate in ((False, 20, rates.group), (True, 60, rates.private))
        }
        self._diggings = Bucket(1, 3 / minute, clock)
        self._warnings = Bucket(1, 1 / minute, clock)

    def may_act(self, sender: int) -> bool:
        """Any press or message."""
        return self._updates.take(sender)

    def may_cause(self, place: Place, user: UserId, cost: float) -> bool:
        """A write to a chat that is not a move of the game."""
        share = self._private_share if place.private else self._group_share
        return share.take((place.chat, user), cost)

    def may_join(self, place: Place, user: UserId) -> bool:
        """Counted apart, so that only joining and leaving over and over can use it up."""
        return self._group_share.take((place.chat, user, "join"))

    def may_look_up(self, place: Place, user: UserId) -> bool:
        """Asking Telegram who is an admin holds up the chat's other updates."""
        return self._private_share.take((place.chat, user, "admin"))

    def tap_guard(self, place: Place) -> float:
        return self._tap_guards[place.private]

    def serves_people(self, place: Place) -> bool:
        """With the rates lifted far above Telegram's, it is scripts that play."""
        return self.tap_guard(place) >= TAP_GUARD / 2

    def may_dig_out(self, place: Place) -> bool:
        """Posting a buried board again, which a talkative group could have done without end."""
        return self._diggings.take((place.chat, place.topic))

    def may_warn(self, place: Place, user: UserId) -> bool:
        return self._warnings.take((place.chat, user))
