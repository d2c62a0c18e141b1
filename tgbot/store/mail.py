"""Letters that wait for a chat's allowance."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from tgbot.store.formats import read_whole
from tgbot.store.keyspace import Keyspace, reads, writes, writes_even_if_full
from tgbot.tables.ids import ChatId

LETTERS_PER_CHAT = 30
GREETING = "greeting"

_POST = writes(
    "chat, subject, letter, due, life, once",
    f"""
local box = prefix .. 'mail:' .. chat
must_know(box)
if redis.call('HLEN', box) > {LETTERS_PER_CHAT} and redis.call('HEXISTS', box, subject) == 0 then
  return 0
end
if once == '1'
  and not redis.call('SET', prefix .. 'seen:' .. chat .. ':' .. subject, 1, 'NX', 'EX', life) then
  return 0
end
redis.call('HSET', box, 'format', FORMAT, subject, letter)
if redis.call('TTL', box) < tonumber(life) then redis.call('EXPIRE', box, life) end
owe('mail::' .. chat, due)
return 1
""",
)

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


_SLOT = reads("slot", "return redis.call('GET', prefix .. 'slot:' .. slot) or 0")
_FILL_SLOT = writes_even_if_full(
    "slot, message", "redis.call('SET', prefix .. 'slot:' .. slot, message, 'EX', MONTH)"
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
    # One of many that nobody waits for.
    bulk: bool = False
    # Letters to one slot share a message: the first is sent, and the rest edit it.
    slot: str = ""
    # Instead of a message: a picture in SVG, or with a name a file whose content is `text`.
    picture: str = ""
    file_name: str = ""
    # Instead of a message: set the chat's command menu in its language.
    sets_menu: bool = False


_LETTER = msgspec.json.Decoder(Letter)


class Waiting(NamedTuple):
    subject: bytes
    stored: bytes
    letter: Letter


class MailStore:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    async def post(self, chat: ChatId, subject: str, letter: Letter, once: bool = False) -> bool:
        """A letter replaces one on the same subject that is still waiting.

        With `once`, further letters on the subject are dropped for as long as this one would live.
        """
        life = int(letter.expires - self._keys.clock()) + 1
        return bool(
            await self._keys.run(
                _POST, chat, subject, msgspec.json.encode(letter), letter.due, life, int(once)
            )
        )

    async def waiting(self, chat: ChatId) -> list[Waiting]:
        """Oldest first. Raises NewerFormat."""
        flat = await self._keys.run(_WAITING, chat)
        letters = [
            Waiting(subject, stored, _letter(stored))
            for subject, stored in zip(flat[::2], flat[1::2], strict=True)
            if subject != b"format"
        ]
        return sorted(letters, key=lambda each: each.letter.due)

    async def in_slot(self, slot: str) -> int:
        return int(await self._keys.run(_SLOT, slot))

    async def fill_slot(self, slot: str, message: int) -> None:
        await self._keys.run(_FILL_SLOT, slot, message)

    async def discard(self, chat: ChatId, waiting: Waiting) -> None:
        """Unless it has been replaced meanwhile."""
        await self._keys.run(_DISCARD, chat, waiting.subject, waiting.stored)


def _letter(stored: bytes) -> Letter:
    try:
        return read_whole(_LETTER, stored)
    except msgspec.DecodeError:
        return Letter(due=0, expires=0)
