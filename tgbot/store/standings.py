"""Each chat's standings."""

from collections.abc import Callable, Mapping, Sequence

import msgspec

from tgbot.store.formats import read_whole
from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.ratings import Standing

_STANDING = msgspec.json.Decoder(Standing)

_ALL = reads(
    "chat",
    """
local key = prefix .. 'standings:' .. chat
must_know(key)
return redis.call('HGETALL', key)
""",
)

_ONE = reads(
    "chat, field",
    """
local key = prefix .. 'standings:' .. chat
must_know(key)
return redis.call('HGET', key, field)
""",
)

_OF_PERSON = reads(
    "user, game",
    """
local found = {}
for _, chat in ipairs(redis.call('SMEMBERS', prefix .. 'chats:' .. user)) do
  local key = prefix .. 'standings:' .. chat
  must_know(key)
  found[#found + 1] = redis.call('HGET', key, game .. ':' .. user) or nil
end
return found
""",
)

# The rest of the arguments come in threes: a person, their old standing and their new one.
# An old one that could not be read is kept under another name.
_COUNT = writes(
    "id, rev, chat, game, damaged",
    """
local table_key, key = prefix .. 'table:' .. id, prefix .. 'standings:' .. chat
must_know(key)
local stored = redis.call('HMGET', table_key, 'rev', 'counted')
if stored[1] ~= rev or stored[2] then return 0 end
for at = 8, #ARGV, 3 do
  if (redis.call('HGET', key, game .. ':' .. ARGV[at]) or '') ~= ARGV[at + 1] then return 0 end
end
for at = 8, #ARGV, 3 do
  if ARGV[at + 1] ~= '' and damaged:find(' ' .. ARGV[at] .. ' ', 1, true) then
    redis.call('HSET', key, 'damaged:' .. game .. ':' .. ARGV[at], ARGV[at + 1])
  end
  redis.call('HSET', key, 'format', FORMAT, game .. ':' .. ARGV[at], ARGV[at + 2])
  redis.call('SADD', prefix .. 'chats:' .. ARGV[at], chat)
  redis.call('PERSIST', prefix .. 'chats:' .. ARGV[at])
end
redis.call('HSET', table_key, 'counted', 1)
return 1
""",
)


_REPLACE = writes(
    "chat, field, old, new",
    """
local key = prefix .. 'standings:' .. chat
if redis.call('HGET', key, field) == old then redis.call('HSET', key, field, new) end
""",
)


class StandingStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def of_chat(self, chat: ChatId, game: str) -> dict[UserId, Standing]:
        return _decoded(await self._stored(chat, game))

    async def of_person(self, user: UserId, game: str) -> Sequence[Standing]:
        """One for each chat in which they have finished this game."""
        stored = await self._keys.run(_OF_PERSON, user, game)
        return list(filter(None, map(_standing, stored)))

    async def rename(self, chat: ChatId, game: str, user: UserId, name: str) -> None:
        old = await self._keys.run(_ONE, chat, f"{game}:{user}")
        if old and (standing := _standing(old)) and standing.name != name:
            new = msgspec.json.encode(msgspec.structs.replace(standing, name=name))
            await self._keys.run(_REPLACE, chat, f"{game}:{user}", old, new)

    async def count(
        self,
        table: AnyTable,
        chat: ChatId,
        revision: int,
        update: Callable[[Mapping[UserId, Standing]], Mapping[UserId, Standing]],
    ) -> bool:
        """Change the standings and mark the table as counted, in one step or not at all."""
        stored = await self._stored(chat, table.game)
        standings = _decoded(stored)
        damaged = "".join(f" {user} " for user in stored.keys() - standings.keys())
        changes = [
            part
            for user, standing in update(standings).items()
            for part in (str(user).encode(), stored.get(user, b""), msgspec.json.encode(standing))
        ]
        return bool(
            await self._keys.run(_COUNT, table.id, revision, chat, table.game, damaged, *changes)
        )

    async def _stored(self, chat: ChatId, game: str) -> dict[UserId, bytes]:
        flat = await self._keys.run(_ALL, chat)
        wanted = f"{game}:".encode()
        return {
            UserId(int(field.removeprefix(wanted))): value
            for field, value in zip(flat[::2], flat[1::2], strict=True)
            if field.startswith(wanted)
        }


def _decoded(stored: Mapping[UserId, bytes]) -> dict[UserId, Standing]:
    """A damaged standing is left out, so that it does not take the others with it."""
    return {user: standing for user, each in stored.items() if (standing := _standing(each))}


def _standing(stored: bytes) -> Standing | None:
    try:
        return read_whole(_STANDING, stored)
    except msgspec.DecodeError:
        return None
