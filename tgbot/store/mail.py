"""Letters that wait for a chat's allowance."""

from enum import Enum
from typing import NamedTuple

import msgspec
from msgspec import Struct

from tgbot.store.formats import read_whole
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.tables.ids import ChatId

LETTERS_PER_CHAT = 30
GREETING = "greeting"
# It begins the subject of a letter that must arrive, which no mailbox is too full for.
_MUST_ARRIVE = "!"

_POSTING = f"""
local box, replies = prefix .. 'mail:' .. chat, 0
must_know(box)
if field == subject and redis.call('HEXISTS', box, field) == 0 then
  for _, other in ipairs(redis.call('HKEYS', box)) do
    if other ~= 'format' and other:sub(1, 1) ~= '{_MUST_ARRIVE}' then replies = replies + 1 end
  end
  if replies >= {LETTERS_PER_CHAT} then return 'full' end
end
if once == '1'
  and not redis.call('SET', prefix .. 'seen:' .. chat .. ':' .. subject, 1, 'NX', 'EX', life) then
  return 'repeated'
end
redis.call('HSET', box, 'format', FORMAT, field, letter)
if redis.call('TTL', box) < tonumber(life) then redis.call('EXPIRE', box, life) end
owe('mail::' .. chat, due)
return 'stored'
"""
_POST = writes("chat, subject, field, letter, due, life, once", _POSTING)
# The owner must hear that Redis is full.
_POST_EVEN_IF_FULL = writes_even_if_full("chat, subject, field, letter, due, life, once", _POSTING)

_COUNT = reads("chat", "return math.max(0, redis.call('HLEN', prefix .. 'mail:' .. chat) - 1)")

_WAITING = reads(
    "chat",
    """
local box = prefix .. 'mail:' .. chat
must_know(box)
return redis.call('HGETALL', box)
""",
)

_DISCARD = writes_even_if_full(
    "chat, subject, letter",
    """
local box = prefix .. 'mail:' .. chat
if redis.call('HGET', box, subject) == letter then redis.call('HDEL', box, subject) end
if redis.call('HLEN', box) == 1 then redis.call('DEL', box) end
""",
)


class Letter(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A message that belongs to no table: a greeting, a menu, a reply to a command."""

    due: float
    expires: float
    text: str = ""
    keyboard: str = ""
    topic: int = 0
    replaces: int = 0
    reply_to: int = 0
    # Whom it answers, in HTML, for when it must share a message with other replies.
    asker: str = ""
    alone: bool = False
    rings: bool = False
    # It is deleted after so many seconds, if its worker lives that long.
    vanishes: float = 0
    # One of many that nobody waits for.
    bulk: bool = False
    # Only before format 5: the contest whose message this was to be.
    slot: str = ""
    # Instead of a message: a picture in SVG, or a file. Before format 5 a file was in `text`.
    picture: str = ""
    file_name: str = ""
    file: bytes = b""
    # Instead of a message: this contest's report.
    report_of: str = ""
    # Instead of a message: set the chat's command menu in its language.
    sets_menu: bool = False


_LETTER = msgspec.json.Decoder(Letter)


class Posted(Enum):
    STORED = b"stored"
    # It was to be posted only once, and has been before.
    REPEATED = b"repeated"
    FULL = b"full"


class Waiting(NamedTuple):
    field: bytes
    stored: bytes
    letter: Letter

    @property
    def subject(self) -> str:
        return self.field.decode().removeprefix(_MUST_ARRIVE)

    @property
    def must_arrive(self) -> bool:
        return self.field.decode() != self.subject


class MailStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def post(
        self,
        chat: ChatId,
        subject: str,
        letter: Letter,
        once: bool = False,
        must_arrive: bool = False,
    ) -> Posted:
        """A letter replaces one on the same subject that is still waiting.

        With `once`, further letters on the subject are dropped for as long as this one would live.
        One that `must_arrive` is never refused, so its caller must bound how many there can be.
        """
        life, written = int(letter.expires - self._keys.clock()) + 1, msgspec.json.encode(letter)
        script = _POST_EVEN_IF_FULL if must_arrive else _POST
        field = _MUST_ARRIVE + subject if must_arrive else subject
        arguments = chat, subject, field, written, letter.due, life, int(once)
        # What is posted only once may be the last trace of what it was made from.
        return Posted(await self._keys.run(script, *arguments, replicated=must_arrive and once))

    async def count(self, chat: ChatId) -> int:
        return int(await self._keys.run(_COUNT, chat))

    async def waiting(self, chat: ChatId) -> list[Waiting]:
        """Oldest first. Raises NewerFormat."""
        flat = await self._keys.run(_WAITING, chat)
        letters = [
            Waiting(subject, stored, _letter(stored))
            for subject, stored in zip(flat[::2], flat[1::2], strict=True)
            if subject != b"format"
        ]
        return sorted(letters, key=lambda each: each.letter.due)

    async def discard(self, chat: ChatId, waiting: Waiting) -> None:
        """Unless it has been replaced meanwhile."""
        await self._keys.run(_DISCARD, chat, waiting.field, waiting.stored)


def _letter(stored: bytes) -> Letter:
    try:
        return read_whole(_LETTER, stored)
    except msgspec.DecodeError:
        return Letter(due=0, expires=0)
