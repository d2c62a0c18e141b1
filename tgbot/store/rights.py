"""Finding out whether a Redis user may do all that the bot does."""

from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import Connection, Script

# With its flags, a server that would refuse a write refuses the whole script.
_DENIED = Script(
    """#!lua
local prefix = ARGV[1]
local denied = {}
for at = 3, #ARGV do
  local command, key = ARGV[at], prefix .. 'clock'
  local allowed = false
  -- Servers differ in whether they mind the count of arguments here.
  for count = 0, 4 do
    local arguments = {unpack({key, '1', '1', '1'}, 1, count)}
    local fits, answer = pcall(redis.acl_check_cmd, command, unpack(arguments))
    if fits and (count > 0 or command == 'TIME') then allowed = answer break end
  end
  if not allowed then denied[#denied + 1] = command end
end
return denied
""",
)


async def denied_commands(connection: Connection, bot_id: int) -> list[str]:
    """Those of the bot's commands that this user may not run on the bot's keys."""
    keys = Keyspace(connection, bot_id)
    denied = await keys.run(_DENIED, *sorted(Script.commands), replicated=True)
    return [command.decode() for command in denied]
