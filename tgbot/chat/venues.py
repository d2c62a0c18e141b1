"""The kinds of venue that Telegram's chats offer."""

from enum import StrEnum

from tgbot.tables.ids import NOWHERE, UserId, private_chat_of
from tgbot.tables.venues import BOARD, Place, Venue


class Kind(StrEnum):
    # A group's message, which everyone sees.
    BOARD = "board"
    # A hand at a group's table, in its owner's private chat.
    HAND = "hand"
    # One message in a private chat, with the board and the hand.
    PRIVATE = "private"
    # A message that someone has posted through the bot, in any chat. It can only be edited.
    INLINE = "inline"
    # Where a table by link was opened: nowhere that anyone sees.
    LINK = "link"


def group_board(place: Place, language: str, title: str, topic_name: str = "") -> Venue:
    return Venue(
        key=BOARD,
        kind=Kind.BOARD,
        place=place,
        language=language,
        title=title,
        topic_name=topic_name,
        follows=True,
        announces=True,
        vital=True,
    )


def private_hand(user: UserId) -> Venue:
    return Venue(
        key=f"hand:{user}", kind=Kind.HAND, place=Place(private_chat_of(user)), viewer=user
    )


def solo_message(user: UserId, place: Place, language: str) -> Venue:
    return Venue(
        key=BOARD,
        kind=Kind.PRIVATE,
        place=place,
        language=language,
        viewer=user,
        follows=True,
        announces=True,
        vital=True,
    )


def inline_message(place: Place, handle: str, language: str) -> Venue:
    return Venue(
        key=BOARD, kind=Kind.INLINE, place=place, handle=handle, language=language, follows=True
    )


def link() -> Venue:
    return Venue(key=BOARD, kind=Kind.LINK, place=Place(NOWHERE))


def guest_message(user: UserId, place: Place, language: str) -> Venue:
    """A seat's own message at a table by link. Nobody's trouble with theirs stops the others."""
    return Venue(
        key=f"hand:{user}",
        kind=Kind.PRIVATE,
        place=place,
        language=language,
        viewer=user,
        follows=True,
        announces=True,
    )
