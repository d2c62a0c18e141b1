"""Each chat's standings."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha1

import msgspec

from tgbot.games import GAMES
from tgbot.store.formats import FORMAT, read_whole
from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.tables.ids import ChatId, UserId, private_chat_of
from tgbot.tables.model import AnyTable
from tgbot.tables.ratings import Finish, Rivalry, Standing, places_of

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

_RIVALS = reads(
    "user",
    """
local key = prefix .. 'rivals:' .. user
must_know(key)
return redis.call('HGETALL', key)
""",
)

# An old standing that could not be read is kept under another name.
_COUNT = writes(
    "id, rev, game, changes",
    """
local function keep_for(key, member, seconds)
  redis.call('ZADD', key, now, member)
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now - seconds)
  redis.call('EXPIRE', key, seconds)
end
local table_key, people = prefix .. 'table:' .. id, cjson.decode(changes)
local stored = redis.call('HMGET', table_key, 'rev', 'counted')
if stored[1] ~= rev or stored[2] then return 0 end
for _, one in ipairs(people) do
  one.key, one.field = prefix .. 'standings:' .. one.chat, game .. ':' .. one.user
  must_know(one.key)
  must_know(prefix .. 'rivals:' .. one.user)
  if redis.sha1hex(redis.call('HGET', one.key, one.field) or '') ~= one.old then return 0 end
end
for _, one in ipairs(people) do
  if one.damaged then
    redis.call('HSET', one.key, 'damaged:' .. one.field, redis.call('HGET', one.key, one.field))
  end
  redis.call('HSET', one.key, 'format', FORMAT, one.field, one.new)
  redis.call('SADD', prefix .. 'chats:' .. one.user, one.chat)
  redis.call('PERSIST', prefix .. 'chats:' .. one.user)
  if one.finish ~= '' then
    keep_for(prefix .. 'history:' .. one.user, one.finish, MONTH)
    keep_for(prefix .. 'week:' .. one.chat, one.finish, 7 * 86400)
  end
  for _, other in ipairs(one.chat == one.user and people or {}) do
    if other ~= one then
      local rivals = prefix .. 'rivals:' .. one.user
      local lead = other.place - one.place
      local how = lead > 0 and 'ahead' or lead < 0 and 'behind' or 'level'
      redis.call('HSET', rivals, 'format', FORMAT, other.user .. ':name', other.name)
      redis.call('HINCRBY', rivals, other.user .. ':' .. how, 1)
    end
  end
end
redis.call('HSET', table_key, 'counted', 1)
local today = prefix .. 'finished:' .. math.floor(now / 86400)
redis.call('HINCRBY', today, game, 1)
redis.call('EXPIRE', today, MONTH)
return 1
""",
)

_LATEST = reads(
    "key, days", "return redis.call('ZREVRANGEBYSCORE', prefix .. key, '+inf', now - days * 86400)"
)

_FINISHED = reads(
    "days_ago",
    "return redis.call('HGETALL', prefix .. 'finished:' .. (math.floor(now / 86400) - days_ago))",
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
        """Change the standings and mark the table as counted, in one step or not at all.

        With no chat, each person's standing is that of their own private chat.
        """
        places = places_of(table)
        chats = {user: chat or private_chat_of(user) for user in places}
        stored = {
            user: await self._keys.run(_ONE, chats[user], f"{table.game}:{user}") or b""
            for user in places
        }
        standings = _decoded(stored)
        changes = [
            {
                "user": str(user),
                "chat": str(chats[user]),
                "old": sha1(stored[user], usedforsecurity=False).hexdigest(),
                "damaged": bool(stored[user]) and user not in standings,
                "new": msgspec.json.encode(standing).decode(),
                "name": standing.name,
                "place": places[user],
                "finish": _finish(table, user, standing, standings.get(user)),
            }
            for user, standing in update(standings).items()
        ]
        written = msgspec.json.encode(changes)
        return bool(await self._keys.run(_COUNT, table.id, revision, table.game, written))

    async def finished(self, days: int) -> Counter[str]:
        """How many of each game, today and in the days before, by UTC."""
        counted: Counter[str] = Counter()
        for days_ago in range(days):
            flat = await self._keys.run(_FINISHED, days_ago)
            counted.update(
                dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))
            )
        return counted

    async def history(self, user: UserId) -> list[Finish]:
        """Of the last 30 days, the latest first."""
        return _finishes(await self._keys.run(_LATEST, f"history:{user}", 30))

    async def week(self, chat: ChatId) -> list[Finish]:
        return _finishes(await self._keys.run(_LATEST, f"week:{chat}", 7))

    async def rivals(self, user: UserId) -> list[Rivalry]:
        """Those met away from groups, the most often met first."""
        flat = await self._keys.run(_RIVALS, user)
        found: dict[str, dict[str, str]] = {}
        for field, value in zip(flat[::2], flat[1::2], strict=True):
            other, _, part = field.decode().partition(":")
            if part:
                found.setdefault(other, {"user": other})[part] = value.decode()
        rivals = [msgspec.convert(each, Rivalry, strict=False) for each in found.values()]
        return sorted(rivals, key=lambda each: (-each.ahead - each.behind - each.level, each.name))

    async def _stored(self, chat: ChatId, game: str) -> dict[UserId, bytes]:
        flat = await self._keys.run(_ALL, chat)
        wanted = f"{game}:".encode()
        return {
            UserId(int(field.removeprefix(wanted))): value
            for field, value in zip(flat[::2], flat[1::2], strict=True)
            if field.startswith(wanted)
        }


def _finish(table: AnyTable, user: UserId, after: Standing, before: Standing | None) -> str:
    """Empty for a lesson."""
    won = after.wins > (before.wins if before else 0)
    finish = Finish(
        FORMAT,
        user,
        table.id,
        table.game,
        won,
        table.touched,
        places_of(table)[user],
        len(table.seats),
    )
    return msgspec.json.encode(finish).decode() if table.game in GAMES else ""


def _finishes(stored: Sequence[bytes]) -> list[Finish]:
    """Without any that a later release wrote."""
    known = (each for each in stored if msgspec.json.decode(each)[0] <= FORMAT)
    found = (msgspec.json.decode(each, type=Finish) for each in known)
    return [each for each in found if each.game in GAMES]


def _decoded(stored: Mapping[UserId, bytes]) -> dict[UserId, Standing]:
    """A damaged standing is left out, so that it does not take the others with it."""
    return {user: standing for user, each in stored.items() if (standing := _standing(each))}


def _standing(stored: bytes) -> Standing | None:
    try:
        return read_whole(_STANDING, stored)
    except msgspec.DecodeError:
        return None
