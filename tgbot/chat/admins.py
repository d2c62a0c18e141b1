"""Who a group's admins are."""

from tgbot.chat.api import Api
from tgbot.chat.failures import CallError
from tgbot.store.keyspace import Clock
from tgbot.tables.ids import ChatId, UserId

# The chat's other updates wait for the lookup, so it is brief and cannot be hammered.
_LOOKUP_SECONDS = 3
_REMEMBERED_SECONDS = 5


class Admins:
    def __init__(self, api: Api, clock: Clock) -> None:
        self._api = api
        self._clock = clock
        self._known: dict[ChatId, tuple[float, frozenset[UserId] | None]] = {}

    async def of(self, chat: ChatId) -> frozenset[UserId] | None:
        """None if Telegram will not say just now."""
        now = self._clock()
        self._known = {each: entry for each, entry in self._known.items() if entry[0] > now}
        if chat in self._known:
            return self._known[chat][1]
        try:
            admins = await self._api.admins(chat, _LOOKUP_SECONDS)
        except CallError:
            admins = None
        self._known[chat] = (self._clock() + _REMEMBERED_SECONDS, admins)
        return admins
