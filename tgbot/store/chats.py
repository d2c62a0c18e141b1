"""What is remembered about groups and people, apart from their tables and standings."""

from typing import NamedTuple

from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.store.mail import GREETING
from tgbot.store.records import Preferences

_RULE = "rule:"

_READ = reads(
    "chat, user, message",
    """
return {
  redis.call('HGETALL', prefix .. 'prefs:' .. chat),
  redis.call('HGET', prefix .. 'prefs:' .. user, 'language'),
  redis.call('EXISTS', prefix .. 'reachable:' .. user),
  redis.call('GET', prefix .. 'moved:' .. chat) or '0',
  redis.call('EXISTS', prefix .. 'seen:' .. message),
}
""",
)

_CHOOSE = writes(
    "chat, field, value",
    """
local key = prefix .. 'prefs:' .. chat
redis.call('HSET', key, 'format', FORMAT)
if value == '' then redis.call('HDEL', key, field) else redis.call('HSET', key, field, value) end
""",
)

_MEET = writes(
    "chat, language",
    """
local key = prefix .. 'prefs:' .. chat
redis.call('HSETNX', key, 'format', FORMAT)
redis.call('HSETNX', key, 'language', language)
return redis.call('HGET', key, 'language')
""",
)

_MARK_SEEN = writes(
    "action, seconds", "redis.call('SET', prefix .. 'seen:' .. action, 1, 'EX', seconds)"
)

_SET_REACHABLE = writes(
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
for _, kind in ipairs({{'prefs:', 'standings:', 'notify:', 'mail:'}}) do
  if redis.call('EXISTS', prefix .. kind .. old) == 1 then
    redis.call('RENAME', prefix .. kind .. old, prefix .. kind .. new)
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

_ERASE = writes(
    "user",
    """
for _, chat in ipairs(redis.call('SMEMBERS', prefix .. 'chats:' .. user)) do
  local standings = prefix .. 'standings:' .. chat
  for _, field in ipairs(redis.call('HKEYS', standings)) do
    if field:match(':(%d+)$') == user then redis.call('HDEL', standings, field) end
  end
  if redis.call('HLEN', standings) == 1 then redis.call('DEL', standings) end
  redis.call('SREM', prefix .. 'notify:' .. chat, user)
end
for _, kind in ipairs({'chats:', 'prefs:', 'reachable:', 'mail:'}) do
  redis.call('DEL', prefix .. kind .. user)
end
""",
)


class Acquaintance(NamedTuple):
    """What is known of a chat and of the person who acts in it."""

    preferences: Preferences
    own_language: str | None
    reachable: bool
    moved_to: int
    message_seen: bool


class ChatStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def read(self, chat: int, user: int = 0, message: str = "") -> Acquaintance:
        flat, language, reachable, moved_to, seen = await self._keys.run(_READ, chat, user, message)
        fields = dict(zip(map(bytes.decode, flat[::2]), map(bytes.decode, flat[1::2]), strict=True))
        preferences = Preferences(
            language=fields.get("language"),
            turn_seconds=float(fields["turn_seconds"]) if "turn_seconds" in fields else None,
            admins_only="admins_only" in fields,
            rules=frozenset(key.removeprefix(_RULE) for key in fields if key.startswith(_RULE)),
        )
        own_language = language and language.decode()
        return Acquaintance(preferences, own_language, bool(reachable), int(moved_to), bool(seen))

    async def meet(self, chat: int, language: str) -> str:
        """Give a group its first language. Returns the one it has."""
        stored: bytes = await self._keys.run(_MEET, chat, language)
        return stored.decode()

    async def set_language(self, chat: int, language: str) -> None:
        await self._choose(chat, "language", language)

    async def set_turn_seconds(self, chat: int, seconds: float) -> None:
        await self._choose(chat, "turn_seconds", str(seconds))

    async def set_admins_only(self, chat: int, on: bool) -> None:
        await self._choose(chat, "admins_only", "1" * on)

    async def set_rule(self, chat: int, rule: str, on: bool) -> None:
        await self._choose(chat, _RULE + rule, "1" * on)

    async def _choose(self, chat: int, field: str, value: str) -> None:
        await self._keys.run(_CHOOSE, chat, field, value, replicated=True)

    async def set_reachable(self, user: int, reachable: bool) -> None:
        await self._keys.run(_SET_REACHABLE, user, int(reachable))

    async def mark_seen(self, action: str, seconds: float) -> None:
        await self._keys.run(_MARK_SEEN, action, int(seconds) + 1)

    async def move(self, old_chat: int, new_chat: int) -> None:
        """Hand a group's preferences, standings and mail to the supergroup it became, once."""
        await self._keys.run(_MOVE, old_chat, new_chat, replicated=True)

    async def subscribe(self, chat: int, user: int, wanted: bool) -> None:
        await self._keys.run(_SUBSCRIBE, chat, user, int(wanted))

    async def subscribers(self, chat: int) -> list[int]:
        return [int(user) for user in await self._keys.run(_SUBSCRIBERS, chat)]

    async def erase(self, user: int) -> None:
        await self._keys.run(_ERASE, user, replicated=True)
