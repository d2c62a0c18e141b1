"""What is kept of those who learn: their weeks, their level, and their daily streak."""

import secrets
from typing import NamedTuple

import msgspec

from tgbot.games.lessons import Progress
from tgbot.store.keyspace import Keyspace, reads, writes
from tgbot.store.tables import Loaded
from tgbot.tables.ids import UserId

WEEKS_KEPT = 12

_READ = reads(
    "user",
    """
local key = prefix .. 'progress:' .. user
must_know(key)
return redis.call('HGETALL', key)
""",
)

_NOTE = writes(
    "id, rev, week, notes, earlier, totals, is_last",
    f"""
local table_key, people = prefix .. 'table:' .. id, cjson.decode(notes)
local stored = redis.call('HMGET', table_key, 'rev', 'noted', 'progress')
if stored[2] then return 1 end
if stored[1] ~= rev or (stored[3] or '{{}}') ~= earlier then return 0 end
for _, one in ipairs(people) do must_know(prefix .. 'progress:' .. one.user) end
for _, one in ipairs(people) do
  local key = prefix .. 'progress:' .. one.user
  redis.call('HSET', key, 'format', FORMAT, unpack(one.fields))
  for at, count in ipairs(one.progress) do redis.call('HINCRBY', key, week .. ':' .. at, count) end
  for _, field in ipairs(redis.call('HKEYS', key)) do
    if tonumber(field:match('^(%d+):') or 'inf') <= week - {WEEKS_KEPT} then
      redis.call('HDEL', key, field)
    end
  end
end
redis.call('HSET', table_key, 'progress', totals)
if is_last == '1' then redis.call('HSET', table_key, 'noted', 1) end
return 1
""",
)

_SECRET = writes(
    "fresh",
    """
redis.call('HSETNX', prefix .. 'orders', 'secret', fresh)
return redis.call('HGET', prefix .. 'orders', 'secret')
""",
)


class Learner(NamedTuple):
    weeks: dict[int, Progress]
    cards: int
    weak: tuple[str, ...]
    # The last daily puzzle that they finished, and the streak that it made.
    day: int
    streak: int


class ProgressNote(NamedTuple):
    user: UserId
    progress: Progress
    # Those of `Learner`'s other fields that change.
    fields: dict[str, object]


class LearnerStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def read(self, user: UserId) -> Learner:
        flat = await self._keys.run(_READ, user)
        fields = dict(zip(map(bytes.decode, flat[::2]), map(bytes.decode, flat[1::2]), strict=True))
        weeks = {
            int(week): Progress(*(int(fields[f"{week}:{at}"]) for at in (1, 2, 3, 4)))
            for week in {name.partition(":")[0] for name in fields if ":" in name}
        }
        weak = tuple(fields.get("weak", "").split())
        day, streak = int(fields.get("day", 0)), int(fields.get("streak", 0))
        return Learner(weeks, int(fields.get("cards", 2)), weak, day, streak)

    async def note(self, loaded: Loaded, week: int, notes: list[ProgressNote]) -> bool:
        """Add what is new since its last note. False if the table has changed since it was read."""
        written = [
            {
                "user": str(note.user),
                "progress": note.progress - loaded.noted.get(note.user, Progress()),
                "fields": [str(part) for pair in note.fields.items() for part in pair],
            }
            for note in notes
        ]
        totals = {note.user: note.progress for note in notes}
        encoded = map(msgspec.json.encode, (written, loaded.noted, totals))
        table_id, is_last = loaded.table.id, int(loaded.table.ending is not None)
        return bool(await self._keys.run(_NOTE, table_id, loaded.revision, week, *encoded, is_last))

    async def secret(self) -> bytes:
        """This installation's own, made at first use. The daily deals come from it."""
        stored: bytes = await self._keys.run(_SECRET, secrets.token_hex(32), replicated=True)
        return stored
