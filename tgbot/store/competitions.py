"""Reading a competition, and the one compare-and-set that changes it.

Its keys are named for the contest, which was the first kind of competition.
"""

from dataclasses import dataclass

import msgspec
from msgspec.json import Decoder

from tgbot.store.budgets import Rates
from tgbot.store.formats import read_whole
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.store.load import LOAD
from tgbot.store.table_fields import read_shown
from tgbot.store.tables import Rejected
from tgbot.store.upgrades import Fields, competition_from_contest
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.rounds import tables_needed
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.places import ChatPlace
from tgbot.tables.venues import Shown

_COMPETITION = Decoder(Competition)
# In writes a second: for each move, one to its maker and one to whoever is next. Those who only
# watch get what is left over.
_A_NIGHTS_TABLE = 0.6

_KEYS = """
local key, due = prefix .. 'contest:' .. id, prefix .. 'contests'
local job, bookings = 'poster:' .. id .. ':0', prefix .. 'booked'
-- Before format 5 it had no revision, so a digest of its fields stands for one.
local function revision()
  local rev = redis.call('HGET', key, 'rev')
  if rev or redis.call('EXISTS', key) == 0 then return tonumber(rev or 0) end
  return -1 - tonumber(redis.sha1hex(table.concat(redis.call('HGETALL', key), ' ')):sub(1, 7), 16)
end
"""

_LOAD = reads(
    "id",
    _KEYS
    + """
must_know(key)
return {redis.call('HGETALL', key), revision(), redis.call('GET', prefix .. 'slot:' .. id) or 0}
""",
)

_COMMIT = writes(
    "id, rev, record, ended, place, must_be_free, due_at, is_news, listed, unlisted, "
    "booking, most_load",
    _KEYS
    + LOAD
    + """
if revision() ~= tonumber(rev) then return 'conflict' end
local here = prefix .. place
local other = redis.call('GET', here) or id
local is_taken = other ~= id and redis.call('HGET', prefix .. 'contest:' .. other, 'ended') == '0'
if is_taken and must_be_free == '1' then return 'place_taken' end
local booked = tonumber(redis.call('HGET', bookings, id) or 0)
if tonumber(booking) > booked then
  if booked == 0 and redis.call('HGET', prefix .. 'orders', 'draining') == '1' then
    return 'draining'
  end
  if load_to_expect() + booking - booked > tonumber(most_load) then return 'busy' end
end
redis.call('HSET', bookings, id, booking)
redis.call('EXPIRE', bookings, MONTH)
if tonumber(booking) == 0 then redis.call('HDEL', bookings, id) end
if not is_taken and ended == '0' then redis.call('SET', here, id, 'EX', MONTH) end

for _, field in ipairs(tonumber(rev) < 0 and redis.call('HKEYS', key) or {}) do
  if field ~= 'shown' then redis.call('HDEL', key, field) end
end
redis.call('HSET', key, 'format', FORMAT, 'rev', math.max(0, rev) + 1, 'record', record,
  'ended', ended)
redis.call('EXPIRE', key, MONTH)
redis.call('ZADD', due, due_at, id)
if is_news == '1' then owe(job, now) end
for owner in listed:gmatch('%S+') do
  redis.call('SADD', due .. ':' .. owner, id)
  redis.call('EXPIRE', due .. ':' .. owner, MONTH)
end
for owner in unlisted:gmatch('%S+') do redis.call('SREM', due .. ':' .. owner, id) end
""",
)

_POSTPONE = writes_even_if_full(
    "id, rev, at",
    _KEYS + "if revision() == tonumber(rev) then redis.call('ZADD', due, at, id) end",
)

_REMOVE = writes_even_if_full(
    "id, rev, unlisted",
    _KEYS
    + """
if revision() ~= tonumber(rev) or redis.call('ZSCORE', owed, job) then return 0 end
for owner in unlisted:gmatch('%S+') do redis.call('SREM', due .. ':' .. owner, id) end
redis.call('DEL', key, prefix .. 'slot:' .. id)
redis.call('ZREM', due, id)
return 1
""",
)

_SET_ASIDE = writes_even_if_full(
    "id, again_at",
    _KEYS
    + """
redis.call('HDEL', bookings, id)
if redis.call('EXISTS', key) == 0 then return redis.call('ZREM', due, id) end
redis.call('HSET', key, 'ended', 1)
redis.call('ZADD', due, again_at, id)
""",
)

_SHOW = writes_even_if_full("id", _KEYS + "owe(job, now)")

# Its message may have been rewritten since, or deleted, so a new one is posted.
_SHOW_ALL_AGAIN = writes(
    "cursor",
    """
local batch = redis.call('ZSCAN', prefix .. 'contests', cursor, 'COUNT', 200)
for at = 1, #batch[2], 2 do
  local id = batch[2][at]
  if redis.call('HGET', prefix .. 'contest:' .. id, 'ended') == '0' then
    redis.call('DEL', prefix .. 'slot:' .. id)
    redis.call('HDEL', prefix .. 'contest:' .. id, 'shown')
    owe('poster:' .. id .. ':0', now)
  end
end
return {batch[1], 0}
""",
)

_AT = reads("place", "return redis.call('GET', prefix .. place)")
_LISTED = reads("owner", "return redis.call('SMEMBERS', prefix .. 'contests:' .. owner)")
_UNLIST = writes("user", "redis.call('DEL', prefix .. 'contests:' .. user)")
_BOOKED = reads("", "return redis.call('HLEN', prefix .. 'booked')")
_COUNT = reads("", "return redis.call('ZCARD', prefix .. 'contests')")


class BrokenCompetition(Exception):  # noqa: N818
    """Its record cannot be read."""


@dataclass(slots=True)
class Held:
    """A competition, read at one instant."""

    competition: Competition
    # Below 0 while it is stored in a format before 5.
    revision: int
    shown: Shown


class CompetitionStore:
    def __init__(self, keys: Keyspace, rates: Rates) -> None:
        self._keys = keys
        self._rates = rates

    async def load(self, competition_id: TableId) -> Held | None:
        """Raises NewerFormat and BrokenCompetition."""
        flat, revision, earlier_message = await self._keys.run(_LOAD, competition_id)
        if not flat:
            return None
        fields: Fields = dict(zip(flat[::2], flat[1::2], strict=True))
        try:
            record = fields[b"record"] if revision > 0 else competition_from_contest(fields)
            competition = read_whole(_COMPETITION, record)
        except (msgspec.DecodeError, KeyError, ValueError, TypeError) as error:
            raise BrokenCompetition(competition_id) from error
        first_chat = competition.former_chat or competition.place.chat
        shown = read_shown(fields.get(b"shown"))
        shown = shown if shown.chat else Shown(first_chat, int(earlier_message))
        return Held(competition, revision, shown)

    async def commit(
        self, after: Competition, base: Held | None, due: float, is_news: bool
    ) -> Rejected | None:
        """A night that needs more tables than it has booked is refused unless all have room."""
        before, tables = base.competition if base else None, 0
        if after.is_night:
            tables = tables_needed(after)
        was_open = before is not None and before.closing is None
        had, has = _owners(before) if before else set(), _owners(after)
        # The lists must last as long as it does: past its end, and while a night is put off.
        is_listed = base and base.revision > 0 and was_open == (after.closing is None)
        is_listed = is_listed and not (after.is_night and after.night.awaits_its_time)
        reply = await self._keys.run(
            _COMMIT,
            after.id,
            base.revision if base else 0,
            msgspec.json.encode(after),
            int(after.closing is not None),
            _name(after.place, after.is_night),
            int(after.closing is None and not was_open),
            due,
            int(is_news),
            " ".join(has - had if is_listed else has),
            " ".join(had - has),
            tables * _A_NIGHTS_TABLE / self._rates.second,
            self._rates.most_load,
            replicated=True,
        )
        return Rejected(reply) if reply else None

    async def postpone(self, held: Held, until: float) -> None:
        """Set when it is next looked at, unless a later commit has done so."""
        await self._keys.run(_POSTPONE, held.competition.id, held.revision, until)

    async def clear_away(self, held: Held) -> bool:
        """False if it has changed since it was read, or has more to say."""
        competition, owners = held.competition, " ".join(_owners(held.competition))
        return bool(await self._keys.run(_REMOVE, competition.id, held.revision, owners))

    async def set_aside(self, competition_id: TableId, until: float) -> None:
        """It frees its place, and whatever is stored of it stays. One that is gone is forgotten."""
        await self._keys.run(_SET_ASIDE, competition_id, until)

    async def show(self, competition_id: TableId) -> None:
        await self._keys.run(_SHOW, competition_id)

    async def show_all_again(self) -> None:
        await self._keys.run_through(_SHOW_ALL_AGAIN)

    async def last_at(self, place: ChatPlace, of_nights: bool = False) -> TableId | None:
        found = await self._keys.run(_AT, _name(place, of_nights))
        return TableId(found.decode()) if found else None

    async def listed_for(self, owner: int) -> list[TableId]:
        """A person's or a group's. Some may be gone."""
        return sorted(each.decode() for each in await self._keys.run(_LISTED, owner))

    async def unlist(self, user: UserId) -> None:
        await self._keys.run(_UNLIST, user)

    async def nights_under_way(self) -> int:
        return int(await self._keys.run(_BOOKED))

    async def count(self) -> int:
        return int(await self._keys.run(_COUNT))


def _owners(competition: Competition) -> set[str]:
    group = [] if competition.place.private else [competition.place.chat]
    ender = competition.closing.undo_by if competition.closing else None
    regulars = competition.night.regulars if competition.is_night else ()
    return {str(each) for each in (*competition.people, *regulars, *group, ender) if each}


def _name(place: ChatPlace, of_nights: bool) -> str:
    """A place has room for one of each kind."""
    return f"{'night' if of_nights else 'contest'}_at:{place.chat}:{place.topic}"
