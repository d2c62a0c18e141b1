"""How much one person may ask for. Kept by each worker, so that a refusal costs no Redis call."""

from tgbot.buckets import Bucket
from tgbot.store.budgets import Rates
from tgbot.store.clock import Clock
from tgbot.tables.ids import UserId
from tgbot.tables.places import ChatPlace

# What an action takes from a person's share of a chat. Edits often merge, so they count less.
MESSAGE = 1.0
EDIT = 1 / 3

# At the default rates, a tap so many seconds after the last is taken for its echo.
TAP_GUARD = 0.5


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
        self._reposts = Bucket(1, 3 / minute, clock)
        self._board_checks = Bucket(2, 1 / minute, clock)
        self._idle_presses = Bucket(2, 1 / minute, clock)
        self._warnings = Bucket(1, 1 / minute, clock)

    def may_act(self, sender: int) -> bool:
        """Any press or message."""
        return self._updates.take(sender)

    def may_cause(self, place: ChatPlace, user: UserId, cost: float) -> bool:
        """A write to a chat that is not a move of the game."""
        share = self._private_share if place.private else self._group_share
        return share.take((place.chat, user), cost)

    def may_join(self, place: ChatPlace, user: UserId) -> bool:
        """Counted apart, so that only joining and leaving over and over can use it up."""
        return self._group_share.take((place.chat, user, "join"))

    def may_look_up(self, place: ChatPlace, user: UserId) -> bool:
        """Asking Telegram who is an admin holds up the chat's other updates."""
        return self._private_share.take((place.chat, user, "admin"))

    def tap_guard(self, place: ChatPlace) -> float:
        return self._tap_guards[place.private]

    def serves_people(self, place: ChatPlace) -> bool:
        """With the rates lifted far above Telegram's, it is scripts that play."""
        return self.tap_guard(place) >= TAP_GUARD / 2

    def may_repost_buried(self, place: ChatPlace) -> bool:
        """Posting a buried board again, which a talkative group could have done without end."""
        return self._reposts.take((place.chat, place.topic))

    def may_ask_again(self, place: ChatPlace, user: UserId, subject: str) -> bool:
        """A bystander pressing for the same message once more, whatever the rates."""
        return self._idle_presses.take((place.chat, user, subject))

    def may_check_boards(self, place: ChatPlace) -> bool:
        """Writing all of a full chat's boards, to learn whether their topics are still there."""
        return self._board_checks.take(place.chat)

    def may_warn(self, place: ChatPlace, user: UserId) -> bool:
        return self._warnings.take((place.chat, user))
