"""Each person's last tap, kept for a few seconds, so that any worker can tell a double tap.

A move's tap is read with its table and stored by its commit. Other taps take calls of their own.
"""

import msgspec
from msgspec import Struct

from tgbot.store.keyspace import Keyspace, reads, writes_even_if_full
from tgbot.tables.ids import ChatId, UserId

TAPS = """
local function last_tap(user) return redis.call('GET', prefix .. 'tap:' .. user) end
local function note_tap(user, tap) redis.call('SET', prefix .. 'tap:' .. user, tap, 'EX', 10) end
"""

_LAST = reads("user", TAPS + "return last_tap(user)")
_NOTE = writes_even_if_full("user, tap", TAPS + "note_tap(user, tap)")


class Tap(Struct, frozen=True, array_like=True):
    at: float
    chat: ChatId
    data: str
    # It only added to a draft, which leaves the keys where they are.
    draft: bool = False


_TAP = msgspec.json.Decoder(Tap)


def read_tap(stored: bytes | None) -> Tap | None:
    try:
        return _TAP.decode(stored) if stored else None
    except msgspec.DecodeError:
        return None


class TapStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def last(self, user: UserId) -> Tap | None:
        return read_tap(await self._keys.run(_LAST, user))

    async def note(self, user: UserId, tap: Tap) -> None:
        await self._keys.run(_NOTE, user, msgspec.json.encode(tap))
