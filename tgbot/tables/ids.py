"""Ids, each with a type of its own, so that one cannot be passed for another."""

from typing import NewType

UserId = NewType("UserId", int)
ChatId = NewType("ChatId", int)
TableId = NewType("TableId", str)
# Clockwise from 0.
SeatId = NewType("SeatId", int)

NOBODY = UserId(0)
NOWHERE = ChatId(0)


def private_chat_of(user: UserId) -> ChatId:
    return ChatId(user)
