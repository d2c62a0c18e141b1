"""One bot's keys in Redis, and the Lua that its scripts share.

Every key begins with `tgbot:<bot id>:`.

    table:<id>        hash: format, game, rev, record, venues, news, applied, home (its index
                      entry), counted, noted, erased:<user>, and what each venue has shown
    log:<id>          list: a game's opening, with the format, and then its commands
    logs:<user>       sorted set: the logs that name a person
    aside             sorted set: the tables that are set aside, and since when
    tables:<chat>     hash: table id to its topic, or to "over"
    seated:<user>     set of the live tables at which a person sits
    left:<user>       set of the tables that they no longer play at, but that may yet count
    live              set of all live tables
    due               sorted set: when each table's clock is next looked at
    clock             hash: the workers' shared clock, and what Redis's host said at that reading
    pulse             hash: when a clock last ran, and when the last outage ended
    changes           stream: the last minute's commits, for live pages; not backed up
    owed, leases      sorted set and hash: deliveries waiting, and who is making them
    since             sorted set: when each of those deliveries became owed
    workers           sorted set: each running worker's last heartbeat
    orders, blocked   hash: format, draining, the daily secret and a version; the ids shut out
    load              hash: the tables' writes a second, as a moving average
    finished:<day>    hash: the games finished on a day, by game
    closed:<id>       a table that could not be read, and that the operator has closed
    mail:<chat>       hash: format, and the letters that wait
    budget:<chat>     when a chat's allowance is whole again; also budget:all
    queue:<chat>      sorted set: who waits for that allowance; :until, when the first comes back
    hold:<chat>       until when nothing is sent there
    prefs:<chat>      hash: format and a chat's choices; never expires
    standings:<chat>  hash: format and <game>:<user>; never expires
    history:<user>    sorted set: a person's results of 30 days, each with the format
    week:<chat>       the same for a chat, of seven days
    rivals:<user>     hash: format, and <other>:name, :ahead, :behind and :level; never expires
    progress:<user>   hash: format, <week>:<count>, cards, weak, day and streak; never expires
    contest:<id>      hash: format, the contest, its counters, pupil:<user> and marks:<user>
    contests          sorted set: when each contest is next looked at; :<user>, a person's set
    contest_at:<chat>:<topic>  the contest that was last opened there
    slot:<name>       the message that letters to one slot are written into
    rematch:<id>      the table that a finished game's rematch has opened
    alias:<chat>      the group whose allowance a chat's inline messages draw on
    chats:<user>      set of the chats that keep a standing or a notice for a person
    notify:<chat>     set of people who wait for the next lobby
    reachable:<user>  the person has opened the private chat
    moved:<chat>      the supergroup that a group became
    seen:<action>     a message that has been dealt with, or a press that was refused
    tap:<user>        a person's last tap, for ten seconds
    ended:<chat>      the message of the game that last ended in a private chat
"""

import time
from typing import Any

from tgbot.store.clock import Clock, SharedClock
from tgbot.store.formats import FORMAT, NewerFormat
from tgbot.store.redis.connection import Connection, Script, ScriptFailed

Argument = str | bytes | int | float

_NEWER = "a later release wrote"
_PRELUDE = f"""
local prefix, now = ARGV[1], tonumber(ARGV[2])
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


def _script(flags: str, parameters: str, body: str) -> Script:
    names = f"local {parameters} = unpack(ARGV, 3)\n" if parameters else ""
    return Script(f"#!lua{flags}{_PRELUDE}{names}{body}")


def reads(parameters: str, body: str) -> Script:
    return _script(" flags=no-writes", parameters, body)


def writes(parameters: str, body: str) -> Script:
    """A script that a full Redis refuses before it starts, so it never stops halfway."""
    return _script("", parameters, body)


def writes_even_if_full(parameters: str, body: str) -> Script:
    """A script that runs even in a full Redis: it finishes work, and so frees memory."""
    return _script(" flags=allow-oom", parameters, body)


class Keyspace:
    def __init__(self, connection: Connection, bot_id: int, clock: Clock | None = None) -> None:
        """With no clock of its own, it only reads or moves data, and leaves the shared one be."""
        self._connection = connection
        self._prefix = f"tgbot:{bot_id}:"
        self.clock = SharedClock(connection, self._prefix + "clock", clock or time.time)
        self.clock.agreed = clock is None

    async def run(self, script: Script, *arguments: Argument, replicated: bool = False) -> Any:
        if not self.clock.agreed:
            await self.clock.agree()
        try:
            return await self._connection.run(
                script, self._prefix, self.clock(), *arguments, replicated=replicated
            )
        except ScriptFailed as error:
            if _NEWER in str(error):
                raise NewerFormat(str(error)) from None
            raise
