"""What a button or a command asks for, and how that is written in a button's 64 bytes.

Buttons stay in chats for ever, so a tag and the order of its fields never change. A new field
goes last, with a default. Each button carries its whole meaning: "rule on", never "toggle".
"""

import zlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tgbot.games.interface import Level
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.model import OfGame, UndoableAct

CheckedTableId = Annotated[TableId, Meta(pattern=r"^[A-Za-z0-9_-]{8}\Z")]
Count = Annotated[int, Meta(ge=0, le=10**6)]
TurnSeconds = Annotated[float, Meta(ge=0, le=7 * 86400)]

ANY_SEAT = -1


class AtTable(Struct, frozen=True, array_like=True, omit_defaults=True):
    table: CheckedTableId


class Join(AtTable, frozen=True, tag="j"):
    pass


class Leave(AtTable, frozen=True, tag="l"):
    pass


class AddComputer(AtTable, frozen=True, tag="c"):
    level: Level


class RemoveComputer(AtTable, frozen=True, tag="C"):
    pass


class Begin(AtTable, frozen=True, tag="b"):
    pass


class Play(AtTable, frozen=True, tag="m"):
    """A move as seen at a page and move count. A button that shows one seat's cards names it."""

    page: Count
    moves: Count
    move: OfGame
    seat: int = ANY_SEAT


class Prefer(AtTable, frozen=True, tag="p"):
    """A move that is a standing wish, and so counts at any moment of the game."""

    move: OfGame


class Pause(AtTable, frozen=True, tag="P"):
    on: bool


class ShowOptions(AtTable, frozen=True, tag="S"):
    """Turn a lobby to its options, or unfold an inline board's menu; or undo that."""

    shown: bool


class Glance(AtTable, frozen=True, tag="h"):
    """The presser's hand, in a pop-up."""


class Browse(AtTable, frozen=True, tag="w"):
    leaf: Count


class ComeBack(AtTable, frozen=True, tag="a"):
    pass


class Stop(AtTable, frozen=True, tag="s"):
    pass


class PostBoard(AtTable, frozen=True, tag="B"):
    pass


class SendHand(AtTable, frozen=True, tag="H"):
    pass


class ShowActions(AtTable, frozen=True, tag="M"):
    pass


class Accept(AtTable, frozen=True, tag="J"):
    code: str


class SetLink(AtTable, frozen=True, tag="k"):
    """Withdraw the link, or make a new one."""

    on: bool


class TableClock(AtTable, frozen=True, tag="t"):
    seconds: TurnSeconds


class TableRule(AtTable, frozen=True, tag="u"):
    rule: str
    on: bool


class Unseat(AtTable, frozen=True, tag="U"):
    """`mark` tells a table's people apart without giving their ids away."""

    mark: int


class Undo(AtTable, frozen=True, tag="z"):
    act: UndoableAct
    # Who sent the command, unless that was an anonymous admin.
    user: UserId = NOBODY


def mark_of(table: TableId, user: UserId) -> int:
    return zlib.crc32(f"{table}{user}".encode()) % 10**6


class InChat(Struct, frozen=True, array_like=True, omit_defaults=True):
    pass


Menu = Literal[
    "greeting",
    "help",
    "games",
    "languages",
    "rules",
    "settings",
    "top",
    "me",
    "privacy",
    "invite",
    "daily",
    "contest",
    "night",
    "week",
    "status",
]


class Show(InChat, frozen=True, tag="v"):
    menu: Menu
    game: str = ""
    # Whether it takes the place of the message that was pressed.
    in_place: bool = False


class Open(InChat, frozen=True, tag="o"):
    game: str


class Learn(InChat, frozen=True, tag="G"):
    """With no game, it asks which."""

    game: str = ""


class Invite(InChat, frozen=True, tag="i"):
    game: str


class Rematch(InChat, frozen=True, tag="g"):
    """With a `game`, it still opens a lobby where it is pressed once the game's log is gone."""

    table: CheckedTableId
    game: str = ""


class OpenHere(InChat, frozen=True, tag="O"):
    """On an inline message: open a table on it, or join the one that is there."""

    game: str
    language: str


class SetContest(InChat, frozen=True, tag="K"):
    """A number of deals, or with 0 whether differences are worked out."""

    contest: CheckedTableId
    deals: Count
    differences: bool = True


class OpenToAll(InChat, frozen=True, tag="X"):
    """Whether a group's contest admits people from outside the group."""

    contest: CheckedTableId
    on: bool


class CountContest(InChat, frozen=True, tag="N"):
    """No longer sent."""

    contest: CheckedTableId


class ShowContest(InChat, frozen=True, tag="W"):
    """Its opener is shown the pupils' progress, or the report. Anyone else gets the count."""

    contest: CheckedTableId
    in_place: bool = False


class TakePart(InChat, frozen=True, tag="Q"):
    contest: CheckedTableId


class EndContest(InChat, frozen=True, tag="E"):
    contest: CheckedTableId


class AnotherTable(InChat, frozen=True, tag="d"):
    """A seat at a side table of this group: one that waits for players, or a new one."""

    game: str


class JoinNight(InChat, frozen=True, tag="nj"):
    night: CheckedTableId
    # That of its link, for someone who has not entered yet.
    code: str = ""


class LeaveNight(InChat, frozen=True, tag="nl"):
    night: CheckedTableId


class BeginNight(InChat, frozen=True, tag="nb"):
    night: CheckedTableId
    # Even if its time is still far off.
    is_sure: bool = False


class EndNight(InChat, frozen=True, tag="ne"):
    night: CheckedTableId


class NightProgress(InChat, frozen=True, tag="np"):
    night: CheckedTableId


class FollowNight(InChat, frozen=True, tag="nf"):
    """On the live page: to the presser's table, or else to the final."""

    night: CheckedTableId


NightPanel = Literal["options", "rules", "days", "hours", "zones"]
# As `date.toordinal` gives it.
Day = Annotated[int, Meta(ge=700_000, le=800_000)]


class ShowNight(InChat, frozen=True, tag="nv"):
    """One of its organiser's panels. That of hours is for a `day`."""

    night: CheckedTableId
    panel: NightPanel
    in_place: bool = True
    day: Day | None = None
    weekly: bool = False


NightSetting = Literal["game", "rule", "rounds", "minutes", "zone", "weekly"]


class SetNight(InChat, frozen=True, tag="ns"):
    """A switch is on with a `number` other than 0."""

    night: CheckedTableId
    setting: NightSetting
    name: str = ""
    number: Count = 0


class TimeNight(InChat, frozen=True, tag="nt"):
    night: CheckedTableId
    day: Day
    minute: Annotated[int, Meta(ge=0, lt=24 * 60)]
    # It is to become weekly too.
    weekly: bool = False


class SetReminders(InChat, frozen=True, tag="nr"):
    on: bool


class Review(InChat, frozen=True, tag="V"):
    table: CheckedTableId


class History(InChat, frozen=True, tag="Y"):
    leaf: Count = 0
    in_place: bool = False


class UndoEnd(InChat, frozen=True, tag="Z"):
    contest: CheckedTableId


class RematchHere(InChat, frozen=True, tag="r"):
    """No longer sent. It names no table, and so carries the seating itself."""

    game: str
    # These two count only on an inline message. Elsewhere a rematch takes the chat's settings.
    turn_seconds: TurnSeconds
    rules: Count
    marks: str
    leader: Count


class SetLanguage(InChat, frozen=True, tag="L"):
    code: str
    # It was pressed on a table's own message or page, which must stay.
    at_table: bool = False


class SetTurn(InChat, frozen=True, tag="T"):
    seconds: TurnSeconds


class SetRule(InChat, frozen=True, tag="R"):
    rule: str
    on: bool


class SetAdminsOnly(InChat, frozen=True, tag="A"):
    on: bool


class Notify(InChat, frozen=True, tag="n"):
    pass


class Erase(InChat, frozen=True, tag="e"):
    pass


Act = Literal["stop", "leave", "erase", "unseat", "contest", "night"]


class Confirmation(InChat, frozen=True, tag="y"):
    """The answer to a question that was put to `user`, such as by a pressed Stop.

    With NOBODY it was put to an anonymous admin, and anyone with the right may answer.
    """

    user: UserId
    act: Act
    yes: bool
    table: CheckedTableId | None
    mark: int = 0
    # It only says which table a typed command was for, and so can be undone as that can.
    was_typed: bool = False


Intent = (
    Join
    | Leave
    | AddComputer
    | RemoveComputer
    | Begin
    | Play
    | Prefer
    | Pause
    | ShowOptions
    | Learn
    | Glance
    | Browse
    | ComeBack
    | Stop
    | PostBoard
    | SendHand
    | ShowActions
    | Accept
    | SetLink
    | TableClock
    | TableRule
    | Unseat
    | Invite
    | Undo
    | UndoEnd
    | RematchHere
    | OpenHere
    | SetContest
    | OpenToAll
    | CountContest
    | ShowContest
    | TakePart
    | EndContest
    | AnotherTable
    | JoinNight
    | LeaveNight
    | BeginNight
    | EndNight
    | NightProgress
    | FollowNight
    | ShowNight
    | SetNight
    | TimeNight
    | SetReminders
    | Review
    | History
    | Show
    | Open
    | Rematch
    | SetLanguage
    | SetTurn
    | SetRule
    | SetAdminsOnly
    | Notify
    | Erase
    | Confirmation
)

_DECODER: msgspec.json.Decoder[Intent] = msgspec.json.Decoder(Intent)


def button_data(intent: Intent) -> str:
    """A JSON array without its brackets."""
    return msgspec.json.encode(intent)[1:-1].decode()


def read_button(data: str) -> Intent | None:
    """Anyone can send any data, so all of it is checked."""
    try:
        return _DECODER.decode(f"[{data}]")
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
