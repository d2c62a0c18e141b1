"""What is remembered about groups and people, apart from their tables and standings."""

from typing import NamedTuple

import msgspec

from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.store.mail import GREETING
from tgbot.store.upkeep import NOTE_ERASURE
from tgbot.tables.ids import NOBODY, ChatId, UserId
from tgbot.tables.preferences import ChatProfile, Preferences

_RULE = "rule:"

_READ = reads(
    "chat, user, message",
    """
local prefs, own = prefix .. 'prefs:' .. chat, prefix .. 'prefs:' .. user
must_know(prefs)
return {
  redis.call('HGETALL', prefs),
  known(own) and redis.call('HGET', own, 'language'),
  redis.call('EXISTS', prefix .. 'reachable:' .. user),
  redis.call('GET', prefix .. 'moved:' .. chat) or '0',
  redis.call('GET', prefix .. 'seen:' .. message) or '0',
  known(own) and redis.call('HGET', own, 'played'),
  redis.call('GET', prefix .. 'ended:' .. chat) or '0',
}
""",
)

_CHOOSE = writes(
    "chat, field, value",
    """
local key = prefix .. 'prefs:' .. chat
must_know(key)
redis.call('HSET', key, 'format', FORMAT)
if value == '' then redis.call('HDEL', key, field) else redis.call('HSET', key, field, value) end
""",
)

_MEET = writes(
    "chat, language",
    """
local key = prefix .. 'prefs:' .. chat
must_know(key)
redis.call('HSETNX', key, 'format', FORMAT)
redis.call('HSETNX', key, 'language', language)
return redis.call('HGET', key, 'language')
""",
)

# What has been done must not be done again for want of room to note it.
_MARK_SEEN = writes_even_if_full(
    "action, seconds, mark", "redis.call('SET', prefix .. 'seen:' .. action, mark, 'EX', seconds)"
)

_NOTE_ENDED = writes(
    "chat, message",
    """
local key = prefix .. 'ended:' .. chat
redis.call('SET', key, math.max(message, redis.call('GET', key) or 0), 'EX', 3600)
""",
)

_NOTE_PARTED = writes_even_if_full(
    "user, parting", "redis.call('SET', prefix .. 'parted:' .. user, parting, 'EX', 3600)"
)

_TAKE_PARTING = writes_even_if_full(
    "user",
    """
local key = prefix .. 'parted:' .. user
local parting = redis.call('GET', key)
if parting then redis.call('DEL', key) end
return parting
""",
)

_NOTE_SEATED = writes(
    "user, language",
    """
local key = prefix .. 'prefs:' .. user
must_know(key)
redis.call('HSET', key, 'format', FORMAT, 'played', language)
redis.call('DEL', prefix .. 'parted:' .. user)
""",
)

# The owner must be able to ask what is wrong while Redis is full.
_SET_REACHABLE = writes_even_if_full(
    "user, reachable",
    """
local key = prefix .. 'reachable:' .. user
if reachable == '0' then return redis.call('DEL', key) end
redis.call('SET', key, 1, 'EX', 6 * MONTH)
if redis.call('EXISTS', prefix .. 'mail:' .. user) == 1 then owe('mail::' .. user, now) end
""",
)

_MOVE = writes(
    "old, new",
    f"""
must_know(prefix .. 'standings:' .. old)
if not redis.call('SET', prefix .. 'moved:' .. old, new, 'NX', 'EX', MONTH) then return end
local function follow(user)
  redis.call('SADD', prefix .. 'chats:' .. user, new)
  redis.call('SREM', prefix .. 'chats:' .. user, old)
end
for _, field in ipairs(redis.call('HKEYS', prefix .. 'standings:' .. old)) do
  if field ~= 'format' then follow(field:match(':(%d+)$')) end
end
for _, user in ipairs(redis.call('SMEMBERS', prefix .. 'notify:' .. old)) do follow(user) end

if redis.call('EXISTS', prefix .. 'prefs:' .. old) == 1 then
  redis.call('HDEL', prefix .. 'mail:' .. new, '{GREETING}')
  redis.call('SET', prefix .. 'seen:' .. new .. ':{GREETING}', 1, 'EX', 86400)
end
-- What has gathered under the new id before this sign came is kept too.
for _, kind in ipairs({{'prefs:', 'standings:', 'week:', 'notify:', 'mail:'}}) do
  local from, to = prefix .. kind .. old, prefix .. kind .. new
  if redis.call('EXISTS', from) == 1 then
    if kind == 'week:' then
      local items = redis.call('ZRANGE', to, 0, -1, 'WITHSCORES')
      for at = 1, #items, 2 do redis.call('ZADD', from, items[at + 1], items[at]) end
    elseif kind == 'notify:' then
      for _, user in ipairs(redis.call('SMEMBERS', to)) do redis.call('SADD', from, user) end
    else
      local items = redis.call('HGETALL', to)
      for at = 1, #items, 2 do redis.call('HSETNX', from, items[at], items[at + 1]) end
    end
    local life = redis.call('TTL', to)
    redis.call('RENAME', from, to)
    if life > 0 then redis.call('EXPIRE', to, life, 'GT') end
  end
end
owe('mail::' .. new, now)
""",
)

_SUBSCRIBE = writes(
    "chat, user, wanted",
    """
local key, chats = prefix .. 'notify:' .. chat, prefix .. 'chats:' .. user
if wanted == '1' then
  redis.call('SADD', key, user)
  redis.call('EXPIRE', key, 3 * MONTH)
  if redis.call('SADD', chats, chat) == 1 and redis.call('SCARD', chats) == 1 then
    redis.call('EXPIRE', chats, 12 * MONTH)
  end
else
  redis.call('SREM', key, user)
end
""",
)

_SUBSCRIBERS = reads("chat", "return redis.call('SMEMBERS', prefix .. 'notify:' .. chat)")

_SOME_CHATS_OF = reads(
    "user, cursor",
    """
local batch = redis.call('SSCAN', prefix .. 'chats:' .. user, cursor, 'COUNT', 200)
for _, chat in ipairs(batch[2]) do must_know(prefix .. 'standings:' .. chat) end
return batch
""",
)

_ERASE_STANDINGS = writes(
    "user, chat, cursor",
    """
local standings = prefix .. 'standings:' .. chat
local batch = redis.call('HSCAN', standings, cursor, 'MATCH', '*:' .. user, 'COUNT', 500)
for at = 1, #batch[2], 2 do redis.call('HDEL', standings, batch[2][at]) end
if redis.call('HLEN', standings) == 1 then redis.call('DEL', standings) end
redis.call('SREM', prefix .. 'notify:' .. chat, user)
return {batch[1], 0}
""",
)

_ERASE_WEEK = writes(
    "user, chat, cursor",
    """
local week = prefix .. 'week:' .. chat
local batch = redis.call('ZSCAN', week, cursor, 'MATCH', '*,' .. user .. ',*', 'COUNT', 500)
for at = 1, #batch[2], 2 do
  if batch[2][at]:match('^%[%d+,(%d+),') == user then redis.call('ZREM', week, batch[2][at]) end
end
return {batch[1], 0}
""",
)

_ERASE_AT_RIVALS = writes(
    "user, cursor",
    """
local own = prefix .. 'rivals:' .. user
local batch = redis.call('HSCAN', own, cursor, 'MATCH', '*:name', 'COUNT', 500)
for at = 1, #batch[2], 2 do
  local theirs = prefix .. 'rivals:' .. batch[2][at]:match('^%d+')
  for _, part in ipairs({':name', ':ahead', ':behind', ':level'}) do
    redis.call('HDEL', theirs, user .. part)
  end
  if redis.call('HLEN', theirs) == 1 then redis.call('DEL', theirs) end
end
return {batch[1], 0}
""",
)

_ERASE = writes(
    "user",
    NOTE_ERASURE
    + """
local kinds = 'history: progress: rivals: chats: prefs: reachable: mail: ended: parted:'
for kind in kinds:gmatch('%S+') do
  redis.call('UNLINK', prefix .. kind .. user)
end
""",
)


class Parting(NamedTuple):
    """A person has left or stopped a table, or has been removed from it."""

    at: float
    was_removed: bool


class ChatStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def read(self, chat: ChatId, user: UserId = NOBODY, message: str = "") -> ChatProfile:
        row = await self._keys.run(_READ, chat, user, message)
        flat, language, reachable, moved_to, seen, played, ended = row
        fields = dict(zip(map(bytes.decode, flat[::2]), map(bytes.decode, flat[1::2]), strict=True))
        preferences = Preferences(
            language=fields.get("language"),
            turn_seconds=float(fields["turn_seconds"]) if "turn_seconds" in fields else None,
            admins_only="admins_only" in fields,
            rules=frozenset(key.removeprefix(_RULE) for key in fields if key.startswith(_RULE)),
            time_zone=fields.get("time_zone"),
            reminders="no_reminders" not in fields,
        )
        return ChatProfile(
            preferences=preferences,
            own_language=language and language.decode(),
            reachable=bool(reachable),
            moved_to=ChatId(int(moved_to)),
            seen_as=int(seen),
            played_language=played and played.decode(),
            last_ended_message=int(ended),
        )

    async def meet(self, chat: ChatId, language: str) -> str:
        """Give a group its first language. Returns the one it has."""
        stored: bytes = await self._keys.run(_MEET, chat, language)
        return stored.decode()

    async def set_language(self, chat: ChatId, language: str) -> None:
        await self._choose(chat, "language", language)

    async def set_turn_seconds(self, chat: ChatId, seconds: float) -> None:
        await self._choose(chat, "turn_seconds", str(seconds))

    async def set_admins_only(self, chat: ChatId, on: bool) -> None:
        await self._choose(chat, "admins_only", "1" * on)

    async def set_time_zone(self, chat: ChatId, zone: str) -> None:
        await self._choose(chat, "time_zone", zone)

    async def set_reminders(self, chat: ChatId, on: bool) -> None:
        await self._choose(chat, "no_reminders", "1" * (not on))

    async def set_rule(self, chat: ChatId, rule: str, on: bool) -> None:
        await self._choose(chat, _RULE + rule, "1" * on)

    async def _choose(self, chat: ChatId, field: str, value: str) -> None:
        await self._keys.run(_CHOOSE, chat, field, value, replicated=True)

    async def set_reachable(self, user: UserId, reachable: bool) -> None:
        await self._keys.run(_SET_REACHABLE, user, int(reachable))

    async def mark_seen(self, action: str, seconds: float, mark: int = 1) -> None:
        await self._keys.run(_MARK_SEEN, action, int(seconds) + 1, mark)

    async def note_played(self, user: UserId, language: str) -> None:
        await self._keys.run(_CHOOSE, user, "played", language)

    async def note_ended(self, chat: ChatId, message: int) -> None:
        await self._keys.run(_NOTE_ENDED, chat, message)

    async def note_seated(self, user: UserId, language: str) -> None:
        """They have turned to a new table, so the one that they parted from is past."""
        await self._keys.run(_NOTE_SEATED, user, language)

    async def note_parted(self, user: UserId, parting: Parting) -> None:
        await self._keys.run(_NOTE_PARTED, user, msgspec.json.encode(parting))

    async def take_parting(self, user: UserId) -> Parting | None:
        """Only the first to ask is told."""
        stored = await self._keys.run(_TAKE_PARTING, user)
        return msgspec.json.decode(stored, type=Parting) if stored else None

    async def move(self, old_chat: ChatId, new_chat: ChatId) -> None:
        """Hand a group's preferences, standings and mail to the supergroup it became, once."""
        await self._keys.run(_MOVE, old_chat, new_chat, replicated=True)

    async def subscribe(self, chat: ChatId, user: UserId, wanted: bool) -> None:
        await self._keys.run(_SUBSCRIBE, chat, user, int(wanted))

    async def subscribers(self, chat: ChatId) -> list[UserId]:
        return [UserId(int(user)) for user in await self._keys.run(_SUBSCRIBERS, chat)]

    async def erase(self, user: UserId) -> None:
        """In small steps, so that Redis serves the games in between."""
        keys = self._keys
        # All are read first, so that a later release's standings stop it before any change.
        for chat in {chat async for some in keys.scan(_SOME_CHATS_OF, user) for chat in some}:
            await keys.run_through(_ERASE_STANDINGS, user, chat)
            await keys.run_through(_ERASE_WEEK, user, chat)
        await keys.run_through(_ERASE_AT_RIVALS, user)
        await keys.run(_ERASE, user, replicated=True)
