"""Reading a table, and the one compare-and-set that changes it."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import msgspec

from tgbot.games.lessons import Progress
from tgbot.store.changes import TELL_OF_CHANGE
from tgbot.store.formats import BrokenTable, breaks_only
from tgbot.store.jobs import Delivery, Job, new_lease
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.store.logs import KEEP_LOG, log_line
from tgbot.store.redis.connection import ScriptFailed
from tgbot.store.table_fields import (
    Address,
    IndexEntry,
    index_entry,
    read_addresses,
    read_record,
    read_shown,
    written,
)
from tgbot.store.taps import TAPS, Tap, read_tap
from tgbot.store.upgrades import Fields
from tgbot.tables.homes import whereabouts
from tgbot.tables.ids import NOBODY, ChatId, TableId, UserId
from tgbot.tables.log import Entry, Opening
from tgbot.tables.model import AnyTable
from tgbot.tables.places import ChatPlace
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Shown, TableMessage

TABLES_PER_CHAT = 3
SIDE_TABLES_PER_CHAT = 20
TABLES_PER_PERSON = 10
# A commit that reaches Redis later than this after its read is refused. So once the window has
# passed, a move that is not stored never will be, and its player can safely be told to try again.
COMMIT_WINDOW = 2.0

_NOTED = msgspec.json.Decoder(dict[UserId, Progress])

_LANGUAGE = """
local function language_of(user)
  local prefs = prefix .. 'prefs:' .. user
  return known(prefs) and redis.call('HGET', prefs, 'language')
end
"""

_LOAD = reads(
    "id, user, action",
    _LANGUAGE
    + TAPS
    + """
local time = redis.call('TIME')
return {
  redis.call('HGETALL', prefix .. 'table:' .. id),
  language_of(user),
  redis.call('HEXISTS', leases, 'board:' .. id .. ':0')
    + redis.call('HEXISTS', leases, 'hand:' .. id .. ':' .. user),
  time[1] * 1000 + math.floor(time[2] / 1000),
  redis.call('EXISTS', prefix .. 'seen:' .. action),
  redis.call('ZSCORE', prefix .. 'aside', id),
  last_tap(user),
}
""",
)

_INDEXES = """
local function index_entry(key)
  local ok, entry = pcall(function() return cjson.decode(redis.call('HGET', key, 'home')) end)
  return ok and type(entry) == 'table' and type(entry.people) == 'table' and entry.chat and entry
end

local function unindex(id, entry)
  redis.call('SREM', prefix .. 'live', id)
  if not entry then return end
  redis.call('HDEL', prefix .. 'tables:' .. entry.chat, id)
  for _, user in ipairs(entry.people) do redis.call('SREM', prefix .. 'seated:' .. user, id) end
  for _, user in ipairs(entry.former or {}) do redis.call('SREM', prefix .. 'left:' .. user, id) end
end

local function existing(ids)
  local found = {}
  for _, id in ipairs(ids) do
    if redis.call('EXISTS', prefix .. 'table:' .. id) == 1 then found[#found + 1] = id end
  end
  return found
end

local function is_aside(id)
  return tonumber(redis.call('ZSCORE', prefix .. 'aside', id) or 'inf') <= now
end
"""

_COMMIT = writes(
    "id, rev, valid_until, resumes, game, record, venues, news, applied, seal, entry_json, "
    "due, lease, lease_seconds, jobs, line, succeeds, instead_of, noted, is_booked, tapper, tap, "
    "logged",
    _INDEXES
    + _LANGUAGE
    + TAPS
    + KEEP_LOG
    + TELL_OF_CHANGE
    + f"""
local key = prefix .. 'table:' .. id
local stored = redis.call('HMGET', key, 'rev', 'home')
local time = redis.call('TIME')
if (stored[1] or '0') ~= rev or time[1] + time[2] / 1e6 > tonumber(valid_until) then
  return 'conflict'
end

local succession = prefix .. 'rematch:' .. succeeds
if succeeds ~= '' and (redis.call('GET', succession) or '') ~= instead_of then
  return 'overtaken'
end

local takes_place = rev == '0' or resumes == '1'
local reindex = takes_place or stored[2] ~= entry_json or redis.call('TTL', key) < MONTH - 86400
local entry = reindex and cjson.decode(entry_json)
if entry then
  local chat_tables = prefix .. 'tables:' .. entry.chat
  if takes_place and entry.live and entry.chat ~= '0' then
    local live, sides = 0, 0
    for _, other in ipairs(existing(redis.call('HKEYS', chat_tables))) do
      if other ~= id and not is_aside(other) then
        local topic = redis.call('HGET', chat_tables, other)
        if topic == entry.topic and not entry.side then return 'place_taken' end
        local its = index_entry(prefix .. 'table:' .. other)
        if topic == 'side' then
          sides = sides + 1
        elseif topic ~= 'over' and not (its and its.silent) then
          live = live + 1
        end
      end
    end
    if is_booked == '0' and entry.side and sides >= {SIDE_TABLES_PER_CHAT} then
      return 'sides_full'
    end
    if is_booked == '0' and not entry.side and live >= {TABLES_PER_CHAT} then return 'chat_full' end
  end
  for _, user in ipairs(entry.people) do
    local seated = prefix .. 'seated:' .. user
    if is_booked == '0' and redis.call('SISMEMBER', seated, id) == 0
      and #existing(redis.call('SMEMBERS', seated)) >= {TABLES_PER_PERSON} then
      return 'person_busy'
    end
  end
  unindex(id, index_entry(key))
  if resumes == '1' then redis.call('ZREM', prefix .. 'aside', id) end
  if resumes == '1' and entry.live then redis.call('HDEL', key, 'noted') end
end
if succeeds ~= '' then redis.call('SET', succession, id, 'EX', MONTH) end

redis.call('HSET', key, 'format', FORMAT, 'game', game, 'rev', rev + 1, 'record', record,
  'venues', venues, 'news', news, 'applied', applied, 'seal', seal)
if noted ~= '' then redis.call('HSET', key, 'progress', noted) end
redis.call('ZADD', prefix .. 'due', due, id)
if tap ~= '' then note_tap(tapper, tap) end
local lines = keep_log(id, line, logged, reindex)
tell_of_change(id, rev + 1)
local claimed = {{}}
for job, field, viewer in jobs:gmatch('(%S+) (%S+) (%S+)') do
  if redis.call('HSETNX', leases, job, lease) == 1 then
    redis.call('ZADD', owed, now + lease_seconds, job)
    redis.call('ZADD', prefix .. 'since', 'LT', now, job)
    claimed[#claimed + 1] =
      {{field, redis.call('HGET', key, field), viewer ~= '0' and language_of(viewer)}}
  else
    owe(job, now)
  end
end

if entry then
  redis.call('HSET', key, 'home', entry_json)
  if entry.chat ~= '0' then
    local where = not entry.live and 'over' or entry.side and 'side' or entry.topic
    redis.call('HSET', prefix .. 'tables:' .. entry.chat, id, where)
  end
  if entry.live then redis.call('SADD', prefix .. 'live', id) end
  for index, users in pairs({{['seated:'] = entry.people, ['left:'] = entry.former}}) do
    for _, user in ipairs(users) do
      redis.call('SADD', prefix .. index .. user, id)
      redis.call('EXPIRE', prefix .. index .. user, MONTH)
    end
  end
  for _, name in ipairs({{'table:' .. id, 'tables:' .. entry.chat, 'live', 'due', 'owed'}}) do
    redis.call('EXPIRE', prefix .. name, MONTH)
  end
end
return {{claimed, lines}}
""",
)

_REMOVE = writes_even_if_full(
    "id, rev, jobs, keep",
    _INDEXES
    + """
for job in jobs:gmatch('%S+') do
  if redis.call('ZSCORE', owed, job) then return 0 end
end
local key = prefix .. 'table:' .. id
if rev ~= '' and redis.call('HGET', key, 'rev') ~= rev then return 0 end
unindex(id, index_entry(key))
redis.call('ZREM', prefix .. 'due', id)
redis.call('ZREM', prefix .. 'aside', id)
if keep == '1' and redis.call('EXISTS', key) == 1 then
  redis.call('RENAME', key, prefix .. 'closed:' .. id)
  redis.call('EXPIRE', prefix .. 'closed:' .. id, MONTH)
end
redis.call('DEL', key)
return 1
""",
)

_SET_ASIDE = writes_even_if_full(
    "id, from",
    """
local aside = prefix .. 'aside'
local fresh = redis.call('ZADD', aside, 'NX', from, id)
if fresh == 1 then
  owe('board:' .. id .. ':0', from)
  redis.call('ZADD', prefix .. 'due', 'LT', from, id)
  redis.call('EXPIRE', aside, MONTH)
end
return {fresh, redis.call('ZSCORE', aside, id)}
""",
)

_NOTE_ERASED = writes(
    "id, user",
    """
local key = prefix .. 'table:' .. id
if redis.call('TYPE', key).ok == 'hash' then redis.call('HSET', key, 'erased:' .. user, 1) end
""",
)

_IN_CHAT = reads(
    "chat",
    _INDEXES
    + """
local key, found = prefix .. 'tables:' .. chat, {}
for _, id in ipairs(existing(redis.call('HKEYS', key))) do
  table.insert(found, is_aside(id) and #found + 1 or 1, {id, redis.call('HGET', key, id)})
end
return found
""",
)

_SOME_LIVE = reads(
    "cursor",
    """
local batch = redis.call('SSCAN', prefix .. 'live', cursor, 'COUNT', 50)
local tables = {}
for at, id in ipairs(batch[2]) do
  local fields = redis.pcall('HGETALL', prefix .. 'table:' .. id)
  tables[at] = {id, fields.err and {'', ''} or fields, redis.call('ZSCORE', prefix .. 'aside', id)}
end
return {batch[1], tables}
""",
)

_INDEXED = reads("index", _INDEXES + "return existing(redis.call('SMEMBERS', prefix .. index))")
_SUCCESSOR = reads("name", "return redis.call('GET', prefix .. 'rematch:' .. name)")
_FIELD = reads("id, field", "return redis.call('HGET', prefix .. 'table:' .. id, field)")


class Rejected(Enum):
    CONFLICT = b"conflict"
    PLACE_TAKEN = b"place_taken"
    CHAT_FULL = b"chat_full"
    SIDES_FULL = b"sides_full"
    PERSON_BUSY = b"person_busy"
    # Another table has become the successor first.
    OVERTAKEN = b"overtaken"
    # These two are of a night's tables as a whole.
    BUSY = b"busy"
    DRAINING = b"draining"


class Succession(NamedTuple):
    """A new table is to be the one successor of something, such as a finished game."""

    of: str
    # The successor until now, which has come to nothing.
    instead_of: TableId | None


@dataclass(slots=True)
class Loaded:
    """A table's record, read at one instant for one person."""

    record: TableRecord
    revision: int
    counted: bool
    # What has been added to its learners' progress: it may end, be revived, and end again.
    noted: dict[UserId, Progress]
    # Since when it counts as set aside, if it is.
    aside_from: float | None
    # Who erased their data while it was set aside.
    erased: list[UserId]
    # By Redis's clock. A later commit on this reading is refused.
    commit_by: float
    user: UserId
    own_language: str | None
    # Whether a write to the board, or to this person, is under way.
    delivering: bool
    action_seen: bool
    last_tap: Tap | None

    @property
    def table(self) -> AnyTable:
        return self.record.table


@dataclass(slots=True)
class Commit:
    """What is stored together, or not at all."""

    record: TableRecord
    due: float
    owed: Sequence[TableMessage]
    log: Opening | Entry | None = None
    # The table was set aside or had ended, and goes on if its place is still free.
    resumes: bool = False
    succession: Succession | None = None
    # For a table that is stored again after it was cleared away. See `Loaded.noted`.
    noted: dict[UserId, Progress] | None = None
    # The press that led to it, and whose it was.
    tap: tuple[UserId, Tap] | None = None


class Handover(NamedTuple):
    """A delivery that a commit has claimed for this worker, which need not read the table again."""

    delivery: Delivery
    record: TableRecord
    shown: Shown
    # The choice of the venue's viewer.
    own_language: str | None


class Committed(NamedTuple):
    handovers: list[Handover]
    # How many lines its log now has, if it has added one.
    log_lines: int


class Occupancy(NamedTuple):
    """Of a place, and of the chat that it is in."""

    table: TableId | None
    chat_has_live: bool


class Listed(NamedTuple):
    """A table as the operator sees it. With no record, `trouble` says why it cannot be read."""

    id: TableId
    record: TableRecord | None
    chat: ChatId
    is_aside: bool
    trouble: str = ""


def _listed(table_id: TableId, fields: Fields, is_aside: bool) -> Listed:
    try:
        record = read_record(table_id, fields)
    except BrokenTable as broken:
        chat = re.search(rb'"chat":"(-?\d+)"', fields.get(b"home", b""))
        return Listed(
            table_id, None, ChatId(int(chat[1]) if chat else 0), True, str(broken.__cause__)
        )
    return Listed(table_id, record, whereabouts(record.table.home).chat, is_aside)


class TableStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def load(
        self, table_id: TableId, user: UserId = NOBODY, action: str = "", replicated: bool = False
    ) -> Loaded | None:
        """Raises BrokenTable."""
        try:
            row = await self._keys.run(_LOAD, table_id, user, action, replicated=replicated)
        except ScriptFailed as error:
            raise BrokenTable(table_id) from error
        flat, language, delivering, time, seen, aside, tap = row
        if not flat:
            return None
        fields: Fields = dict(zip(flat[::2], flat[1::2], strict=True))
        record = read_record(table_id, fields)
        with breaks_only(table_id):
            return Loaded(
                record=record,
                revision=int(fields[b"rev"]),
                counted=b"counted" in fields,
                noted=_NOTED.decode(fields.get(b"progress", b"{}")),
                aside_from=aside and float(aside),
                erased=_erased(fields) if aside else [],
                commit_by=time / 1000 + COMMIT_WINDOW,
                user=user,
                own_language=language and language.decode(),
                delivering=delivering > 0,
                action_seen=bool(seen),
                last_tap=read_tap(tap),
            )

    async def commit(
        self, commit: Commit, base: Loaded | None, lease_seconds: float
    ) -> Committed | Rejected:
        lease, record, table = new_lease(self._keys), commit.record, commit.record.table
        jobs = {venue.key: Job.at(table.id, venue.key) for venue in commit.owed}
        reply = await self._keys.run(
            _COMMIT,
            table.id,
            base.revision if base else 0,
            base.commit_by if base else "inf",
            int(commit.resumes),
            table.game,
            *written(record),
            msgspec.json.encode(index_entry(record)),
            commit.due,
            lease,
            lease_seconds,
            " ".join([f"{job} {venue} {job.chat}" for venue, job in jobs.items()]),
            log_line(commit.log),
            *[part or "" for part in commit.succession or ("", "")],
            msgspec.json.encode(commit.noted) if commit.noted else "",
            # Its night was let in whole, so no limit on tables may keep it out.
            int(table.fixture is not None),
            *((commit.tap[0], msgspec.json.encode(commit.tap[1])) if commit.tap else ("", "")),
            " ".join([str(seat.user) for seat in table.seats if seat.user and seat.ranked]),
            replicated=True,
        )
        if isinstance(reply, bytes):
            return Rejected(reply)
        claimed, log_lines = reply
        handovers = [
            Handover(
                Delivery(jobs[venue.decode()], lease),
                record,
                read_shown(shown),
                language and language.decode(),
            )
            for venue, shown, language in claimed
        ]
        return Committed(handovers, log_lines)

    async def has_applied(self, table_id: TableId, mark: int) -> bool:
        """Whether an action is stored and, under Sentinel, would survive a failover.

        It is one call, since a failover between reading and confirming would confirm nothing.
        """
        loaded = await self.load(table_id, replicated=True)
        return loaded is not None and loaded.record.has_applied(mark)

    async def remove(self, table_id: TableId, keep_copy: bool = False) -> None:
        await self._keys.run(_REMOVE, table_id, "", "", int(keep_copy))

    async def clear_away(self, loaded: Loaded, unless_owed: bool) -> bool:
        """False if it has changed since it was read, or with `unless_owed` has more to say."""
        table_id, messages = loaded.table.id, loaded.record.messages if unless_owed else ()
        jobs = " ".join(str(Job.at(table_id, each.key)) for each in messages)
        return bool(await self._keys.run(_REMOVE, table_id, loaded.revision, jobs, 0))

    async def successor(self, of: str) -> TableId | None:
        named = await self._keys.run(_SUCCESSOR, of)
        return TableId(named.decode()) if named else None

    async def set_aside(self, table_id: TableId, start: float) -> tuple[bool, float]:
        """Whether that is news, and since when it counts. Its players are owed word of it then."""
        fresh, since = await self._keys.run(_SET_ASIDE, table_id, start)
        return bool(fresh), float(since)

    async def note_erased(self, table_id: TableId, user: UserId) -> None:
        """For a table that is set aside, to be honoured when it resumes."""
        await self._keys.run(_NOTE_ERASED, table_id, user)

    async def in_chat(self, chat: ChatId) -> list[TableId]:
        """The chat's tables, with those that have ended but still have something to say."""
        return [table_id.decode() for table_id, _ in await self._keys.run(_IN_CHAT, chat)]

    async def at(self, place: ChatPlace) -> TableId | None:
        """The live table in a place; failing that, one that is set aside."""
        return (await self.occupancy(place)).table

    async def occupancy(self, place: ChatPlace) -> Occupancy:
        found = await self._keys.run(_IN_CHAT, place.chat)
        wanted = str(place.topic).encode()
        return Occupancy(
            next((table_id.decode() for table_id, topic in found if topic == wanted), None),
            chat_has_live=any(where != b"over" for _, where in found),
        )

    async def all_live(self) -> AsyncIterator[Listed]:
        """A few at a time, so that Redis serves the games in between."""
        seen = set()
        async for batch in self._keys.scan(_SOME_LIVE):
            for name, flat, aside in batch:
                if flat and name not in seen:
                    seen.add(name)
                    fields = dict(zip(flat[::2], flat[1::2], strict=True))
                    yield _listed(name.decode(), fields, bool(aside))

    async def of_person(self, user: UserId) -> list[TableId]:
        return await self._indexed(f"seated:{user}")

    async def left_by(self, user: UserId) -> list[TableId]:
        return await self._indexed(f"left:{user}")

    async def _indexed(self, index: str) -> list[TableId]:
        return sorted(table_id.decode() for table_id in await self._keys.run(_INDEXED, index))

    async def index_entry(self, table_id: TableId) -> IndexEntry | None:
        try:
            return msgspec.json.decode(await self._field(table_id, "home"), type=IndexEntry)
        except msgspec.DecodeError:
            return None

    async def addresses(self, table_id: TableId) -> list[Address]:
        """The bot's chats in which it is shown, even if it cannot be read."""
        return read_addresses(await self._field(table_id, "venues"))

    async def _field(self, table_id: TableId, name: str) -> bytes:
        try:
            return await self._keys.run(_FIELD, table_id, name) or b""
        except ScriptFailed:
            return b""


def _erased(fields: Fields) -> list[UserId]:
    marks = (name.partition(b":") for name in fields)
    return [UserId(int(user)) for kind, _, user in marks if kind == b"erased"]
