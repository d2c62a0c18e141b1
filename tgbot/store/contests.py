"""Contests, from their opening until their report has been posted."""

from typing import NamedTuple

import msgspec
from msgspec.json import Decoder
from msgspec.structs import replace

from tgbot.games.lessons import Mark
from tgbot.store.formats import read_whole
from tgbot.store.jobs import Claimed
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.tables.contests import MOST_PUPILS, Contest, Pupil
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.places import ChatPlace

_CONTEST, _PUPIL, _MARKS = Decoder(Contest), Decoder(Pupil), Decoder(tuple[Mark, ...])

_KEYS = """
local key, due = prefix .. 'contest:' .. id, prefix .. 'contests'
local function involve(user)
  redis.call('SADD', prefix .. 'contests:' .. user, id)
  redis.call('EXPIRE', prefix .. 'contests:' .. user, MONTH)
end
"""

_OPEN = writes(
    "id, place, opener, contest",
    _KEYS
    + """
local here = prefix .. 'contest_at:' .. place
local other = redis.call('GET', here)
if other and redis.call('HGET', prefix .. 'contest:' .. other, 'ended') == '0' then return 0 end
redis.call('SET', here, id, 'EX', MONTH)
redis.call('HSET', key, 'format', FORMAT, 'contest', contest, 'opener', opener, 'ended', 0,
  'joined', 0, 'updates', 0, 'quiet_until', 0)
redis.call('EXPIRE', key, MONTH)
redis.call('ZADD', due, now, id)
involve(opener)
return 1
""",
)

_AT = reads("place", "return redis.call('GET', prefix .. 'contest_at:' .. place)")
_READ = reads("id", _KEYS + "must_know(key)\nreturn redis.call('HGETALL', key)")

_CHANGE = writes(
    "id, contest",
    _KEYS
    + """
if redis.call('HGET', key, 'joined') ~= '0' then return 0 end
redis.call('HSET', key, 'contest', contest, 'updates', 0, 'quiet_until', 0)
redis.call('ZADD', due, now, id)
return 1
""",
)

_JOIN = writes(
    "id, user, pupil",
    _KEYS
    + f"""
if redis.call('HGET', key, 'ended') ~= '0' then return 0 end
if redis.call('HEXISTS', key, 'pupil:' .. user) == 1 then return 1 end
if tonumber(redis.call('HGET', key, 'joined')) >= {MOST_PUPILS} then return 0 end
redis.call('HSET', key, 'pupil:' .. user, pupil)
redis.call('HINCRBY', key, 'joined', 1)
redis.call('ZADD', due, 'LT', redis.call('HGET', key, 'quiet_until'), id)
involve(user)
return 1
""",
)

_END = writes(
    "id, undo_by, undo_until",
    _KEYS
    + """
if redis.call('HGET', key, 'ended') ~= '0' then return end
redis.call('HSET', key, 'ended', 1, 'undo_by', undo_by, 'undo_until', undo_until)
redis.call('ZADD', due, now, id)
""",
)

_NOTE_REPORTED = writes_even_if_full(
    "id, undo_until",
    _KEYS
    + """
if redis.call('HGET', key, 'ended') ~= '1' then return end
redis.call('HSET', key, 'reported', 1)
redis.call('ZADD', due, undo_until, id)
""",
)

_REOPEN = writes(
    "id, place",
    _KEYS
    + """
if redis.call('HEXISTS', key, 'reported') == 0 then return 1 end
local here = prefix .. 'contest_at:' .. place
local other = redis.call('GET', here)
if other and redis.call('HGET', prefix .. 'contest:' .. other, 'ended') == '0' then return 0 end
redis.call('SET', here, id, 'EX', MONTH)
redis.call('HDEL', key, 'reported', 'undo_by', 'undo_until')
redis.call('HSET', key, 'ended', 0, 'updates', 0, 'quiet_until', 0)
redis.call('HINCRBY', key, 'reopenings', 1)
redis.call('DEL', prefix .. 'slot:' .. id)
redis.call('ZADD', due, now, id)
return 1
""",
)

_CLAIM = writes_even_if_full(
    "most, lease_seconds",
    """
local due = prefix .. 'contests'
local claimed = redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
for _, id in ipairs(claimed) do redis.call('ZADD', due, now + lease_seconds, id) end
return claimed
""",
)

# It is looked at again soon only if it has changed since it was read.
_POSTPONE = writes_even_if_full(
    "id, fields, updated, quiet_until, closes",
    _KEYS
    + """
if redis.call('EXISTS', key) == 0 then return end
redis.call('HSET', key, 'quiet_until', quiet_until)
redis.call('HINCRBY', key, 'updates', updated)
local changed = redis.call('HLEN', key) ~= tonumber(fields)
local ended = redis.call('HGET', key, 'ended') == '1'
redis.call('ZADD', due, ended and now or changed and math.min(quiet_until, closes) or closes, id)
""",
)

# Its message may have been rewritten since, or deleted, so a new one is posted.
_SHOW_AGAIN = writes(
    "cursor",
    """
local due = prefix .. 'contests'
local batch = redis.call('ZSCAN', due, cursor, 'COUNT', 200)
for at = 1, #batch[2], 2 do
  local id = batch[2][at]
  if redis.call('HGET', prefix .. 'contest:' .. id, 'ended') == '0' then
    redis.call('DEL', prefix .. 'slot:' .. id)
    redis.call('HSET', prefix .. 'contest:' .. id, 'updates', 0, 'quiet_until', 0)
  end
  redis.call('ZADD', due, now, id)
end
return {batch[1], 0}
""",
)

_COUNT = reads("", "return redis.call('ZCARD', prefix .. 'contests')")

_REMOVE = writes_even_if_full(
    "id",
    _KEYS
    + """
if redis.call('HGET', key, 'ended') == '0' then return end
redis.call('DEL', key)
redis.call('ZREM', due, id)
""",
)

_ERASE_SOME = writes(
    "user",
    """
local ids = redis.call('SPOP', prefix .. 'contests:' .. user, 200)
for _, id in ipairs(ids) do
  local key = prefix .. 'contest:' .. id
  redis.call('HDEL', key, 'pupil:' .. user, 'marks:' .. user)
  if redis.call('HGET', key, 'opener') == user then
    redis.call('HSET', key, 'ended', 1, 'opener', 0, 'undo_until', 0)
    redis.call('ZADD', prefix .. 'contests', now, id)
  end
end
return #ids
""",
)


class StoredContest(NamedTuple):
    """A contest as it stands. Only a pupil whose table has ended has their marks here."""

    contest: Contest
    pupils: dict[UserId, Pupil]
    ended: bool
    # False once its opener has erased their data.
    has_opener: bool
    # How often its message has been written.
    updates: int
    fields: int
    # Who may undo its end, NOBODY for any admin; and until when.
    undo_by: UserId
    undo_until: float
    # Its end has been carried out, and it is kept only so that this can be undone.
    reported: bool
    reopenings: int

    @property
    def finished(self) -> int:
        return sum(len(pupil.marks) == self.contest.deals for pupil in self.pupils.values())


class ContestStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def open(self, contest: Contest) -> bool:
        """False if its place has one already."""
        arguments = contest.id, _name(contest.place), contest.opener, msgspec.json.encode(contest)
        return bool(await self._keys.run(_OPEN, *arguments, replicated=True))

    async def at(self, place: ChatPlace) -> StoredContest | None:
        contest_id = await self._keys.run(_AT, _name(place))
        stored = await self.read(contest_id.decode()) if contest_id else None
        return stored if stored and not stored.ended else None

    async def read(self, contest_id: TableId) -> StoredContest | None:
        flat = await self._keys.run(_READ, contest_id)
        fields = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
        if not fields:
            return None
        pupils = {}
        for name, value in fields.items():
            if (user := name.removeprefix("pupil:")) != name:
                marks = _MARKS.decode(fields.get(f"marks:{user}", b"[]"))
                id_ = UserId(int(user))
                pupils[id_] = replace(read_whole(_PUPIL, value), marks=marks, user=id_)
        return StoredContest(
            contest=read_whole(_CONTEST, fields["contest"]),
            pupils=pupils,
            ended=fields["ended"] == b"1",
            has_opener=fields["opener"] != b"0",
            updates=int(fields["updates"]),
            fields=len(fields),
            undo_by=UserId(int(fields.get("undo_by", 0))),
            undo_until=float(fields.get("undo_until", 0)),
            reported="reported" in fields,
            reopenings=int(fields.get("reopenings", 0)),
        )

    async def change(self, contest: Contest) -> bool:
        """False once someone has joined."""
        return bool(await self._keys.run(_CHANGE, contest.id, msgspec.json.encode(contest)))

    async def join(self, contest_id: TableId, user: UserId, pupil: Pupil) -> bool:
        written = msgspec.json.encode(pupil)
        return bool(await self._keys.run(_JOIN, contest_id, user, written, replicated=True))

    async def end(self, contest_id: TableId, undo_by: UserId = NOBODY, until: float = 0) -> None:
        await self._keys.run(_END, contest_id, undo_by, until, replicated=True)

    async def note_reported(self, stored: StoredContest) -> None:
        await self._keys.run(_NOTE_REPORTED, stored.contest.id, stored.undo_until)

    async def reopen(self, contest: Contest) -> bool:
        """False if another has taken its place."""
        return bool(
            await self._keys.run(_REOPEN, contest.id, _name(contest.place), replicated=True)
        )

    async def claim(self, most: int, lease_seconds: float) -> Claimed[TableId]:
        claimed = await self._keys.run(_CLAIM, most, lease_seconds)
        return Claimed([each.decode() for each in claimed], float("inf"))

    async def postpone(self, stored: StoredContest, updated: bool, quiet_until: float) -> None:
        contest = stored.contest
        await self._keys.run(
            _POSTPONE, contest.id, stored.fields, int(updated), quiet_until, contest.closes
        )

    async def remove(self, contest_id: TableId) -> None:
        await self._keys.run(_REMOVE, contest_id)

    async def erase(self, user: UserId) -> None:
        """A contest that they opened ends, with no report."""
        while await self._keys.run(_ERASE_SOME, user):
            pass

    async def count(self) -> int:
        return int(await self._keys.run(_COUNT))

    async def show_all_again(self) -> None:
        await self._keys.run_through(_SHOW_AGAIN)


def _name(place: ChatPlace) -> str:
    return f"{place.chat}:{place.topic}"
