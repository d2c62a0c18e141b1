"""Keeping a group's board in sight while people talk. Privacy mode hides that talk from the bot.

So when a mover does not answer, the board is lifted: posted anew, at the bottom. In a supergroup,
the new message's id then shows how much was said in between. While it shows talk, lifting goes on.
"""

from collections.abc import Iterable
from enum import Enum, auto
from math import inf

from msgspec.structs import replace

from tgbot.tables.ids import SeatId
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import MINUTE, Timing
from tgbot.tables.venues import GroupBoard, Shown

# So many lifts in a row may find no talk. A quiet group gets no more in a whole game.
_IDLE_LIFTS = 3
# A phone's screen. A message takes its own lines, and two more for its frame.
SCREEN_LINES = 21
_FRAME_LINES = 2
# Fewer push only the board's text out of sight, which is enough to explain a silent mover.
_BURYING_MESSAGES = 4
# Fewer still, since talk comes in bursts.
_MESSAGES_BETWEEN_POSTS = 1.5
_SLOWING = 1.4


class Ids(Enum):
    """Whose messages a chat's ids count."""

    # A basic group's run through all of the bot's chats.
    THE_BOTS = auto()
    # Talk may have been in another topic, so only a mover who does not answer is served.
    ALL_TOPICS = auto()
    THIS_CHAT = auto()

    @classmethod
    def at(cls, place: ChatPlace, chat_type: str, is_forum: bool) -> "Ids":
        if chat_type != "supergroup":
            return cls.THE_BOTS
        return cls.ALL_TOPICS if is_forum or place.thread else cls.THIS_CHAT


def is_off_screen(board: int, seen: Iterable[tuple[int, int]], ids: Ids) -> bool:
    """By the messages that the bot has seen, each an id and its lines, and the gaps between."""
    later = {message: lines for message, lines in seen if message > board}
    hidden = max(later) - board - len(later) if later and ids is Ids.THIS_CHAT else 0
    return sum(later.values()) + hidden + _FRAME_LINES * (len(later) + hidden) >= SCREEN_LINES


def after_posting(board: GroupBoard, message: int, ids: Ids, now: float) -> Shown:
    """The board has just been posted as `message`."""
    before = board.shown
    shown = replace(before, message=message, posted=now, buried_at=0)
    said = message - before.message - 1 if before.message and ids is not Ids.THE_BOTS else 0
    # Once talk is known, the board is posted so often that few messages lie between two posts.
    is_talk = said >= (1 if before.buried_at else _BURYING_MESSAGES)
    if ids is Ids.THIS_CHAT and before.posted and (is_talk or before.buried_at):
        since = now - before.posted
        lasts = since * _MESSAGES_BETWEEN_POSTS / said if said else inf
        # A lull slows the posts only step by step, since talk may go on at any moment.
        lasts = min(lasts, since * _SLOWING)
        shown = replace(shown, buried_at=now + lasts if lasts < MINUTE else 0)
    return replace(shown, lifts_at_talk=board.lifts) if is_talk else shown


def is_buried(shown: Shown, now: float) -> bool:
    """Then the next edit is better made as a new message, which costs the group the same."""
    return 0 < shown.buried_at <= now


def board_to_lift(record: TableRecord, mover: SeatId) -> GroupBoard | None:
    """If the mover plays by it."""
    board, user = record.board, record.table.seats[mover].user
    own = record.venue_of(user)
    if (own and own.follows and not own.shut) or record.is_on_page(user):
        return None
    if isinstance(board, GroupBoard) and board.lifts - board.shown.lifts_at_talk < _IDLE_LIFTS:
        return board
    return None


def is_up_to_date(record: TableRecord, board: GroupBoard) -> bool:
    return (board.shown.stamp, board.shown.reposts) == (stamp_of(record.table), board.reposts)


def lift_time(
    record: TableRecord, board: GroupBoard, mover: SeatId, timing: Timing, resumed: float
) -> float | None:
    """None if it has been posted in this turn already, and no talk has shown."""
    shown, own = board.shown, record.venue_of(record.table.seats[mover].user)
    if shown.posted > shown.at and not shown.buried_at:
        return None
    # Someone who is placing cards can see the board, and would lose a tap.
    last_seen = max(shown.at, shown.posted, own.active if own else 0, resumed)
    return max(last_seen + timing.lift, shown.buried_at if shown.posted > shown.at else 0)
