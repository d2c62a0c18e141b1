"""Each chat's standings."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import msgspec

from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.store.records import AnyTable, Standing

_STANDING = msgspec.json.Decoder(Standing)

_ALL = reads("chat", "return redis.call('HGETALL', prefix .. 'standings:' .. chat)")

_OF_PERSON = reads(
    "user, game",
    """
local found = {}
for _, chat in ipairs(redis.call('SMEMBERS', prefix .. 'chats:' .. user)) do
  found[#found + 1] = redis.call('HGET', prefix .. 'standings:' .. chat, game .. ':' .. user) or nil
end
return found
""",
)

# The rest of the arguments come in threes: a person, their old standing and their new one.
_COUNT = writes(
    "id, rev, chat, game",
    """
local table_key, key = prefix .. 'table:' .. id, prefix .. 'standings:' .. chat
local stored = redis.call('HMGET', table_key, 'rev', 'counted')
if stored[1] ~= rev or stored[2] then return 0 end
for at = 7, #ARGV, 3 do
  if (redis.call('HGET', key, game .. ':' .. ARGV[at]) or '') ~= ARGV[at + 1] then return 0 end
end
for at = 7, #ARGV, 3 do
  redis.call('HSET', key, 'format', FORMAT, game .. ':' .. ARGV[at], ARGV[at + 2])
  redis.call('SADD', prefix .. 'chats:' .. ARGV[at], chat)
  redis.call('PERSIST', prefix .. 'chats:' .. ARGV[at])
end
redis.call('HSET', table_key, 'counted', 1)
return 1
""",
)


class StandingStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def of_chat(self, chat: int, game: str) -> dict[int, Standing]:
        return _decoded(await self._stored(chat, game))

    async def of_person(self, user: int, game: str) -> Sequence[Standing]:
        """One for each chat in which they have finished this game."""
        stored = await self._keys.run(_OF_PERSON, user, game)
        return list(_decoded(dict(enumerate(stored))).values())

    async def count(
        self,
        table: AnyTable,
        revision: int,
        update: Callable[[Mapping[int, Standing]], Mapping[int, Standing]],
    ) -> bool:
        """Change the standings and mark the table as counted, in one step or not at all."""
        stored = await self._stored(table.place.chat, table.game)
        changes = [
            part
            for user, standing in update(_decoded(stored)).items()
            for part in (str(user).encode(), stored.get(user, b""), msgspec.json.encode(standing))
        ]
        return bool(
            await self._keys.run(_COUNT, table.id, revision, table.place.chat, table.game, *changes)
        )

    async def _stored(self, chat: int, game: str) -> dict[int, bytes]:
        flat = await self._keys.run(_ALL, chat)
        wanted = f"{game}:".encode()
        return {
            int(field.removeprefix(wanted)): value
            for field, value in zip(flat[::2], flat[1::2], strict=True)
            if field.startswith(wanted)
        }


def _decoded(stored: Mapping[int, bytes]) -> dict[int, Standing]:
    """A damaged standing is left out, so that it does not take the others with it."""
    standings = {}
    for key, value in stored.items():
        with suppress(msgspec.DecodeError):
            standings[key] = _STANDING.decode(value)
    return standings
