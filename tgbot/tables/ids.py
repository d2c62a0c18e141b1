"""Ids, each with a type of its own, so that one cannot be passed for another."""

from hashlib import blake2b
from typing import NewType

UserId = NewType("UserId", int)
ChatId = NewType("ChatId", int)
TableId = NewType("TableId", str)
# Clockwise from 0.
SeatId = NewType("SeatId", int)

NOBODY = UserId(0)
NOWHERE = ChatId(0)
# Far beyond the 52 bits of a real chat's id.
_FOREIGN = -(2**60)


def private_chat_of(user: UserId) -> ChatId:
    return ChatId(user)


def foreign_chat(name: str) -> ChatId:
    """An id for a chat that the bot is not in, and knows only by an opaque name."""
    return ChatId(
        _FOREIGN - int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=7).digest())
    )


def is_foreign(chat: ChatId) -> bool:
    return chat <= _FOREIGN
