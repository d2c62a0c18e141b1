"""Reading a table, and the one compare-and-set that changes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import msgspec

from tgbot.store.connection import ScriptFailed
from tgbot.store.formats import DamagedTable, open_table
from tgbot.store.jobs import Errand, Job, new_lease
from tgbot.store.keyspace import Keyspace, reads, tidies, writes
from tgbot.store.records import AnyTable, Home, Place, Presence, Shown

TABLES_PER_CHAT = 3
TABLES_PER_PERSON = 10
# A commit that reaches Redis later than this after its read is refused. So once the window has
# passed, a move that is not stored never will be, and its player can safely be told to try again.
COMMIT_WINDOW = 2.0

_SHOWN = msgspec.json.Decoder(Shown)

_LOAD = reads(
    "id, user, action",
    """
local row = redis.call('HMGET', prefix .. 'table:' .. id,
  'rev', 'format', 'game', 'record', 'board', 'hand:' .. user, 'counted')
row[8] = redis.call('HGET', prefix .. 'prefs:' .. user, 'language')
row[9] = redis.call('HEXISTS', leases, 'board:' .. id .. ':0')
  + redis.call('HEXISTS', leases, 'hand:' .. id .. ':' .. user)
local time = redis.call('TIME')
row[10] = time[1] * 1000 + math.floor(time[2] / 1000)
row[11] = redis.call('EXISTS', prefix .. 'seen:' .. action)
return row
""",
)

_INDEXES = """
local function read_home(key)
  local ok, home = pcall(function() return cjson.decode(redis.call('HGET', key, 'home')) end)
  return ok and type(home) == 'table' and type(home.people) == 'table' and home.chat and home
end

local function unindex(id, home)
  redis.call('SREM', prefix .. 'live', id)
  if not home then return end
  redis.call('HDEL', prefix .. 'tables:' .. home.chat, id)
  for _, user in ipairs(home.people) do redis.call('SREM', prefix .. 'seated:' .. user, id) end
  for _, user in ipairs(home.former or {}) do redis.call('SREM', prefix .. 'left:' .. user, id) end
end

local function existing(ids)
  local found = {}
  for _, id in ipairs(ids) do
    if redis.call('EXISTS', prefix .. 'table:' .. id) == 1 then found[#found + 1] = id end
  end
  return found
end
"""

_COMMIT = writes(
    "id, rev, valid_until, game, record, home_json, due, lease, lease_seconds, jobs",
    _INDEXES
    + f"""
local key = prefix .. 'table:' .. id
local stored = redis.call('HMGET', key, 'rev', 'home', 'board')
local time = redis.call('TIME')
if (stored[1] or '0') ~= rev or time[1] + time[2] / 1e6 > tonumber(valid_until) then
  return 'conflict'
end

local reindex = stored[2] ~= home_json or redis.call('TTL', key) < MONTH - 86400
local home = reindex and cjson.decode(home_json)
if home then
  local chat_tables = prefix .. 'tables:' .. home.chat
  if rev == '0' then
    local live = 0
    for _, other in ipairs(existing(redis.call('HKEYS', chat_tables))) do
      local topic = redis.call('HGET', chat_tables, other)
      if topic == home.topic then return 'place_taken' end
      if topic ~= 'over' then live = live + 1 end
    end
    if live >= {TABLES_PER_CHAT} then return 'chat_full' end
  end
  for _, user in ipairs(home.people) do
    local seated = prefix .. 'seated:' .. user
    if redis.call('SISMEMBER', seated, id) == 0
      and #existing(redis.call('SMEMBERS', seated)) >= {TABLES_PER_PERSON} then
      return 'person_busy'
    end
  end
  unindex(id, read_home(key))
end

redis.call('HSET', key, 'format', FORMAT, 'game', game, 'rev', rev + 1, 'record', record)
redis.call('ZADD', prefix .. 'due', due, id)
local claimed = {{}}
for job in jobs:gmatch('%S+') do
  if redis.call('HSETNX', leases, job, lease) == 1 then
    redis.call('ZADD', owed, now + lease_seconds, job)
    claimed[#claimed + 1] = job
  else
    owe(job, now)
  end
end

if home then
  redis.call('HSET', key, 'home', home_json)
  redis.call('HSET', prefix .. 'tables:' .. home.chat, id, home.live and home.topic or 'over')
  if home.live then redis.call('SADD', prefix .. 'live', id) end
  for index, users in pairs({{['seated:'] = home.people, ['left:'] = home.former}}) do
    for _, user in ipairs(users) do
      redis.call('SADD', prefix .. index .. user, id)
      redis.call('EXPIRE', prefix .. index .. user, MONTH)
    end
  end
  for _, name in ipairs({{'table:' .. id, 'tables:' .. home.chat, 'live', 'due', 'owed'}}) do
    redis.call('EXPIRE', prefix .. name, MONTH)
  end
end
return {{stored[3], claimed}}
""",
)

_REMOVE = tidies(
    "id, jobs",
    _INDEXES
    + """
for job in jobs:gmatch('%S+') do
  if redis.call('ZSCORE', owed, job) then return 0 end
end
local key = prefix .. 'table:' .. id
unindex(id, read_home(key))
redis.call('ZREM', prefix .. 'due', id)
redis.call('DEL', key)
return 1
""",
)

_IN_CHAT = reads(
    "chat",
    _INDEXES
    + """
local key, found = prefix .. 'tables:' .. chat, {}
for _, id in ipairs(existing(redis.call('HKEYS', key))) do
  found[#found + 1] = {id, redis.call('HGET', key, id)}
end
return found
""",
)

_INDEXED = reads("index", _INDEXES + "return existing(redis.call('SMEMBERS', prefix .. index))")
_HOME = reads("id", "return redis.call('HGET', prefix .. 'table:' .. id, 'home')")


class Rejected(Enum):
    CONFLICT = b"conflict"
    PLACE_TAKEN = b"place_taken"
    CHAT_FULL = b"chat_full"
    PERSON_BUSY = b"person_busy"


@dataclass(slots=True)
class Loaded:
    """A table with what was delivered of it, read at one instant for one person."""

    table: AnyTable
    revision: int
    board: Shown
    hand: Shown
    own_language: str | None
    counted: bool
    delivering: bool
    # By Redis's clock.
    read_at: float
    user: int
    action_seen: bool

    @property
    def language(self) -> str:
        """The language of what this person alone sees."""
        return self.own_language or self.table.language


@dataclass(slots=True)
class Committed:
    """The deliveries that a commit took on for this worker, and the board as it stood."""

    errands: list[Errand]
    board: Shown


class TableStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def load(
        self, table_id: str, user: int = 0, action: str = "", replicated: bool = False
    ) -> Loaded | None:
        try:
            row = await self._keys.run(_LOAD, table_id, user, action, replicated=replicated)
        except ScriptFailed as error:
            raise DamagedTable(table_id) from error
        revision, version, game, record, board, hand, counted, language, *rest = row
        delivering, time, seen = rest
        if revision is None and record is None:
            return None
        if not (revision or b"").isdigit():
            raise DamagedTable(table_id)
        table = open_table(table_id, version, game, record or b"")
        return Loaded(
            table=table,
            revision=int(revision),
            board=_shown(board),
            hand=_shown(hand),
            own_language=language and language.decode(),
            counted=counted is not None,
            delivering=delivering > 0,
            read_at=time / 1000,
            user=user,
            action_seen=bool(seen),
        )

    async def commit(
        self,
        table: AnyTable,
        base: Loaded | None,
        due: float,
        owed: Sequence[Job],
        lease_seconds: float,
    ) -> Committed | Rejected:
        """Store the table, its next deadline and the deliveries owed, all or nothing."""
        lease = new_lease()
        reply: Any = await self._keys.run(
            _COMMIT,
            table.id,
            base.revision if base else 0,
            base.read_at + COMMIT_WINDOW if base else "inf",
            table.game,
            msgspec.json.encode(table),
            msgspec.json.encode(_home_of(table)),
            due,
            lease,
            lease_seconds,
            " ".join(map(str, owed)),
            replicated=True,
        )
        if isinstance(reply, bytes):
            return Rejected(reply)
        board, claimed = reply
        return Committed([Errand(Job.parse(job), lease) for job in claimed], _shown(board))

    async def has_applied(self, table_id: str, mark: int) -> bool:
        """Whether an action is stored and, under Sentinel, would survive a failover.

        It is one call, since a failover between reading and confirming would confirm nothing.
        """
        loaded = await self.load(table_id, replicated=True)
        return loaded is not None and mark in loaded.table.applied

    async def remove(self, table_id: str, unless_owed: Sequence[Job] = ()) -> bool:
        return bool(await self._keys.run(_REMOVE, table_id, " ".join(map(str, unless_owed))))

    async def in_chat(self, chat: int) -> list[str]:
        """The chat's tables, with those that have ended but still have something to say."""
        return [table_id.decode() for table_id, _ in await self._keys.run(_IN_CHAT, chat)]

    async def at(self, place: Place) -> str | None:
        """The live table in a place."""
        found = await self._keys.run(_IN_CHAT, place.chat)
        wanted = str(place.topic).encode()
        return next((table_id.decode() for table_id, topic in found if topic == wanted), None)

    async def load_at(self, place: Place, user: int = 0) -> Loaded | None:
        table_id = await self.at(place)
        return await self.load(table_id, user) if table_id else None

    async def of_person(self, user: int) -> list[str]:
        return await self._indexed(f"seated:{user}")

    async def left_by(self, user: int) -> list[str]:
        return await self._indexed(f"left:{user}")

    async def _indexed(self, index: str) -> list[str]:
        return sorted(table_id.decode() for table_id in await self._keys.run(_INDEXED, index))

    async def home(self, table_id: str) -> Home | None:
        try:
            return msgspec.json.decode(await self._keys.run(_HOME, table_id) or b"", type=Home)
        except (ScriptFailed, msgspec.DecodeError):
            return None


def _home_of(table: AnyTable) -> Home:
    live = table.ending is None
    people: list[str] = []
    former: list[str] = []
    for seat in table.seats:
        if seat.user and live and seat.presence is not Presence.LEFT:
            people.append(str(seat.user))
        elif seat.user and seat.ranked:
            former.append(str(seat.user))
    chat, topic = str(table.place.chat), str(table.place.topic)
    return Home(chat, topic, table.language, live, tuple(people), tuple(former))


def _shown(stored: bytes | None) -> Shown:
    """Losing this record costs only a message posted again, so a damaged one counts as none."""
    try:
        return _SHOWN.decode(stored) if stored else Shown()
    except msgspec.DecodeError:
        return Shown()
