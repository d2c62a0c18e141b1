"""One bot's keys in Redis, and the Lua that its scripts share."""

import secrets
import time
from collections.abc import AsyncIterator
from typing import Any, Literal, NamedTuple

from tgbot.store.clock import Clock, SharedClock
from tgbot.store.formats import FORMAT, NewerFormat
from tgbot.store.redis.connection import Connection, Script, ScriptFailed

Argument = str | bytes | int | float


class Key(NamedTuple):
    """Its name follows `tgbot:<bot id>:`."""

    name: str
    type: Literal["string", "hash", "list", "set", "zset", "stream"]
    holds: str


SAVED_KEYS = (
    Key(
        "table:<id>",
        "hash",
        "format, game, rev, record, venues, news, applied, seal, home (its index entry), "
        "counted, noted, progress, erased:<user>, and what each venue has shown",
    ),
    Key("log:<id>", "list", "a game's opening, with the format, and then its commands"),
    Key("logs:<user>", "zset", "the logs that name a person"),
    Key("aside", "zset", "the tables that are set aside, and since when"),
    Key("tables:<chat>", "hash", "table id to its topic, or to 'side' or 'over'"),
    Key("seated:<user>", "set", "the live tables at which a person sits"),
    Key("left:<user>", "set", "the tables that they no longer play at, but that may yet count"),
    Key("live", "set", "all live tables"),
    Key("due", "zset", "when each table's clock is next looked at"),
    Key("clock", "hash", "the workers' shared clock, and what Redis's host said at that reading"),
    Key("pulse", "hash", "when a clock last ran, and when the last outage ended"),
    Key("owed", "zset", "the deliveries that wait"),
    Key("leases", "hash", "who is making them"),
    Key("since", "zset", "when each of them became owed"),
    Key("orders", "hash", "format, draining, the daily secret and a version"),
    Key("blocked", "set", "the ids that are shut out"),
    Key("finished:<day>", "hash", "the games finished on a day, by game"),
    Key("closed:<id>", "hash", "a table that could not be read, and that the operator has closed"),
    Key("mail:<chat>", "hash", "format, and the letters that wait"),
    Key("prefs:<chat>", "hash", "format and a chat's choices; never expires"),
    Key("standings:<chat>", "hash", "format and <game>:<user>; never expires"),
    Key("history:<user>", "zset", "a person's results of 30 days, each with the format"),
    Key("week:<chat>", "zset", "the same for a chat, of seven days"),
    Key("rivals:<user>", "hash", "format; <other>:name, :ahead, :behind, :level; never expires"),
    Key("progress:<user>", "hash", "format, <week>:<n>, cards, weak, day, streak; never expires"),
    Key("contest:<id>", "hash", "a competition: format, rev, record, ended, and what is shown"),
    Key("contests", "zset", "when each competition is next looked at"),
    Key("contests:<id>", "set", "a person's competitions, or a group's"),
    Key("contest_at:<chat>:<topic>", "string", "the contest that was last opened there"),
    Key("night_at:<chat>:<topic>", "string", "the same for a game night"),
    Key("booked", "hash", "the writes a second that are kept for each night under way"),
    Key("slot:<id>", "string", "the message of a contest that was opened before format 5"),
    Key("rematch:<id>", "string", "the successor of a finished game, or of a person's last link"),
    Key("alias:<chat>", "string", "the group whose allowance a chat's inline messages draw on"),
    Key("chats:<user>", "set", "the chats that keep a standing or a notice for a person"),
    Key("notify:<chat>", "set", "the people who wait for the next lobby"),
    Key("reachable:<user>", "string", "the person has opened the private chat"),
    Key("moved:<chat>", "string", "the supergroup that a group became"),
    Key("seen:<action>", "string", "a message that has been dealt with, or a refused press"),
    Key("ended:<chat>", "string", "the message of the game that last ended in a private chat"),
    Key("parted:<user>", "string", "when and how a person last parted from a table, for an hour"),
)

# These describe the running workers and their server, so a backup leaves them out.
UNSAVED_KEYS = (
    Key("changes", "stream", "the last minute's commits, for live pages"),
    Key("watched:<id>", "string", "a live page shows that table, so its commits are listed"),
    Key("workers", "zset", "each running worker's last heartbeat"),
    Key("doubts", "zset", "deliveries taken from a dead worker, and when each is checked again"),
    Key("load", "hash", "the writes a second that cannot be done without, as a moving average"),
    Key("load:pupils", "hash", "the same for contests"),
    Key("line", "zset", "who waits for the token's allowance, in their order"),
    Key("line:expected", "zset", "when each of them comes back"),
    Key("budget:<chat>", "string", "when a chat's allowance is whole again; also budget:all"),
    Key("queue:<chat>", "zset", "who waits for that allowance"),
    Key("queue:<chat>:until", "string", "when the first of them comes back"),
    Key("hold:<chat>", "string", "until when nothing is written there"),
    Key("hold:<chat>:new", "string", "until when no new message is sent there"),
    Key("tap:<user>", "string", "a person's last tap, for ten seconds"),
    Key("troubles", "hash", "format, and what the owner is or will be told of"),
    Key("upkeep", "hash", "format; the last look for trouble, daily backup and erasure"),
    Key("backup", "hash", "the backup under way, and the keys that have changed since it began"),
    Key("backup:<key>", "string", "a copy of such a key as it was then, of that key's type"),
    Key("restoring", "string", "a restore has not finished: the file with the data from before"),
)
_UNSAVED = sorted({key.name.partition(":")[0] for key in UNSAVED_KEYS})

# No backup takes as long as this. It bounds what one that was killed leaves behind.
_COPY_SECONDS = 6 * 3600

# While a backup runs, each key is copied before its first change. So the backup can take its
# time, and still holds everything as it was at one instant.
_COPY_BEFORE_WRITING = f"""
local function copy_once(key)
  local backup, name = prefix .. 'backup', key:sub(#prefix + 1)
  if not is_saved(name) or redis.call('HEXISTS', backup, name) == 1 then return end
  local life = redis.call('PTTL', key)
  redis.call('HSET', backup, name, life)
  if life == -2 then return end
  if redis.pcall('COPY', key, backup .. ':' .. name, 'REPLACE') == 1 then
    redis.call('EXPIRE', backup .. ':' .. name, {_COPY_SECONDS})
  else
    -- The backup fails, and not the move.
    redis.call('HSET', backup, '.spoilt', 1)
  end
end

-- The script below gets this `redis` in place of the server's. It must write only by `call`.
local redis = redis
if redis.call('HEXISTS', prefix .. 'backup', '.copying') == 1 then
  local server = redis
  local only_reads = ' EXISTS GET HEXISTS HGET HMGET SCARD SISMEMBER SMEMBERS TTL ZRANGE ZSCORE '
  redis = setmetatable({{}}, {{__index = server}})
  function redis.call(command, ...)
    for _, key in ipairs(only_reads:find(' ' .. command .. ' ', 1, true) and {{}} or {{...}}) do
      if type(key) == 'string' and key:sub(1, #prefix) == prefix then copy_once(key) end
    end
    return server.call(command, ...)
  end
end
"""

_START = f"""
local prefix, now = ARGV[1], tonumber(ARGV[2])
local function is_saved(name)
  return not (' {" ".join(_UNSAVED)} '):find(' ' .. name:match('^[^:]*') .. ' ', 1, true)
end
"""

_NEWER = "a later release wrote"
_HELPERS = f"""
local FORMAT, MONTH = {FORMAT}, 30 * 86400
local owed, leases = prefix .. 'owed', prefix .. 'leases'

local function known(key)
  return (tonumber(redis.call('HGET', key, 'format') or 0) or math.huge) <= FORMAT
end

-- Call it before the first write: an error undoes nothing.
local function must_know(key)
  if not known(key) then error('{_NEWER} ' .. key) end
end

-- A delivery under way is flagged with '!', so that its worker looks again before letting go.
local function owe(job, at)
  redis.call('ZADD', prefix .. 'since', 'LT', at, job)
  local lease = redis.call('HGET', leases, job)
  if not lease then
    redis.call('ZADD', owed, 'LT', at, job)
  elseif lease:sub(-1) ~= '!' then
    redis.call('HSET', leases, job, lease .. '!')
  end
end
"""


def _source(start: str, parameters: str, body: str) -> str:
    names = f"local {parameters} = unpack(ARGV, 3)\n" if parameters else ""
    return f"{start}{_HELPERS}{names}{body}"


def reads(parameters: str, body: str) -> Script:
    return Script(_source(f"#!lua flags=no-writes{_START}", parameters, body))


def writes(parameters: str, body: str) -> Script:
    """A script that a full Redis refuses before it starts, so it never stops halfway."""
    start = f"#!lua{_START}{_COPY_BEFORE_WRITING}"
    return Script(_source(start, parameters, body), needs_room=True)


def writes_even_if_full(parameters: str, body: str, can_wait: bool = False) -> Script:
    """A script that runs even in a full Redis: it finishes work, and so frees memory."""
    start = f"#!lua flags=allow-oom{_START}{_COPY_BEFORE_WRITING}"
    return Script(_source(start, parameters, body), can_wait=can_wait)


class Keyspace:
    def __init__(self, connection: Connection, bot_id: int, clock: Clock | None = None) -> None:
        """With no clock of its own, it only reads or moves data, and leaves the shared one be."""
        self.connection = connection
        self._prefix = f"tgbot:{bot_id}:"
        self.clock = SharedClock(connection, self._prefix + "clock", clock or time.time)
        self.clock.agreed = clock is None
        # This process's name, in its heartbeats and its leases.
        self.worker = secrets.token_hex(6)

    async def scan(self, script: Script, *arguments: Argument) -> AsyncIterator[Any]:
        """Run a script until it is through, so that Redis serves the games in between.

        It takes a cursor as its last parameter, and returns the next one and what it has found.
        """
        cursor = b"0"
        while True:
            cursor, found = await self.run(script, *arguments, cursor)
            yield found
            if cursor == b"0":
                return

    async def run_through(self, script: Script, *arguments: Argument) -> None:
        """The same, for a script that finds nothing."""
        async for _ in self.scan(script, *arguments):
            pass

    async def run(self, script: Script, *arguments: Argument, replicated: bool = False) -> Any:
        if not self.clock.agreed:
            await self.clock.agree()
        try:
            return await self.connection.run(
                script, self._prefix, self.clock(), *arguments, replicated=replicated
            )
        except ScriptFailed as error:
            if _NEWER in str(error):
                raise NewerFormat(str(error)) from None
            raise
