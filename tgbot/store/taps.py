"""Each person's last tap, kept for a few seconds, so that any worker can tell a double tap."""

import msgspec
from msgspec import Struct

from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.tables.ids import UserId

_LAST = reads("user", "return redis.call('GET', prefix .. 'tap:' .. user)")
_NOTE = writes_even_if_full(
    "user, tap", "redis.call('SET', prefix .. 'tap:' .. user, tap, 'EX', 10)"
)


class Tap(Struct, frozen=True):
    at: float
    chat: int
    data: str
    # It only added to a draft, which leaves the keys where they are.
    draft: bool


class TapStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def last(self, user: UserId) -> Tap | None:
        try:
            return msgspec.json.decode(await self._keys.run(_LAST, user) or b"", type=Tap)
        except msgspec.DecodeError:
            return None

    async def note(self, user: UserId, tap: Tap) -> None:
        await self._keys.run(_NOTE, user, msgspec.json.encode(tap))
