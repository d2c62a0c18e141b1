"""What is stored. A change that an older record would not survive needs a step in `formats`."""

from enum import StrEnum
from typing import Any, Generic

from msgspec import Struct

from tgbot.games.interface import EventT, Level, StateT


class Place(Struct, frozen=True, array_like=True):
    """A chat, and in a forum its topic. General has no topic."""

    chat: int
    topic: int = 0

    @property
    def private(self) -> bool:
        return self.chat > 0


class Options(Struct, frozen=True):
    """How a table plays. A turn of 0 seconds has no clock."""

    turn_seconds: float
    rules: tuple[str, ...] = ()


class Presence(StrEnum):
    PRESENT = "present"
    AWAY = "away"
    LEFT = "left"


class Seat(Struct, frozen=True, omit_defaults=True):
    """A person, or with no user a computer. `level` also serves when a computer stands in."""

    user: int | None = None
    name: str = ""
    level: Level = Level.MEDIUM
    presence: Presence = Presence.PRESENT
    # False once Telegram has refused this seat's hand, until its owner gets in touch.
    reachable: bool = True
    ranked: bool = True
    missed_turns: int = 0
    # The table's move count just after this seat's last move. Older buttons no longer count.
    moved_at: int = 0
    # Raised to have the hand sent again.
    hand_posts: int = 0
    # Which part of a long list of choices the hand shows.
    hand_leaf: int = 0

    @property
    def playing(self) -> bool:
        """Whether a person makes this seat's moves."""
        return self.user is not None and self.presence is Presence.PRESENT


class Ending(StrEnum):
    FINISHED = "finished"
    STOPPED = "stopped"
    DESERTED = "deserted"
    EXPIRED = "expired"


class Began(Struct, frozen=True, tag="began"):
    pass


class PageClosed(Struct, Generic[EventT], frozen=True, tag="page_closed"):
    event: EventT


class Nudge(Struct, frozen=True, tag="nudge"):
    moves: int


class StandIn(Struct, frozen=True, tag="stand_in"):
    """A computer has taken over a person's seat."""

    seat: int


class StopAsked(Struct, frozen=True, tag="stop_asked"):
    name: str


class Ended(Struct, frozen=True, tag="ended"):
    pass


class Picture(Struct, frozen=True, tag="picture"):
    pass


Announcement = Began | PageClosed[Any] | Nudge | StandIn | StopAsked | Ended | Picture


class Lineup(Struct, frozen=True, array_like=True):
    """The seats of an earlier game, in short marks that fit a button, and who led it."""

    marks: str
    leader: int


class Table(Struct, Generic[StateT, EventT], frozen=True, omit_defaults=True, kw_only=True):
    """A lobby (no state yet), a game, or an ended one that has announcements to make."""

    id: str
    game: str
    place: Place
    language: str
    options: Options
    seats: tuple[Seat, ...]
    title: str = ""
    former_chat: int = 0
    previous: Lineup | None = None
    barred: tuple[int, ...] = ()
    leader: int = 0
    state: StateT | None = None
    ending: Ending | None = None
    moves: int = 0
    # When the lobby last changed, the last move was made, or play paused or resumed.
    # Turns, a computer's pause and expiry are all timed from it.
    touched: float = 0
    nudged_at_move: int = -1
    stop_votes: tuple[tuple[int, float], ...] = ()
    # Telegram refuses the bot's messages in this place.
    silenced: bool = False
    # Raised to have the board posted anew, or to have it written even if it seems up to date.
    board_posts: int = 0
    board_checks: int = 0
    # The announcements not yet known to be delivered, and how many came before them.
    outbox: tuple[
        Began | PageClosed[EventT] | Nudge | StandIn | StopAsked | Ended | Picture, ...
    ] = ()
    outbox_start: int = 0
    # Fingerprints of the latest actions, so that a repeated one is recognised.
    applied: tuple[int, ...] = ()

    def seat_of(self, user: int) -> int | None:
        """A person's seat, unless they have given it up."""
        for number, seat in enumerate(self.seats):
            if seat.user == user and seat.presence is not Presence.LEFT:
                return number
        return None


AnyTable = Table[Any, Any]


class Home(Struct, frozen=True):
    """Where a table is and who sits there. Kept apart, to outlive a damaged record.

    Ids are strings because Lua would round them.
    """

    chat: str
    topic: str
    language: str
    live: bool
    people: tuple[str, ...]
    # Those who no longer play here, but whose result may yet be counted.
    former: tuple[str, ...]


class Stamp(Struct, frozen=True, order=True, array_like=True):
    """The moment of a game that a message shows. The lobby is page 0."""

    page: int
    moves: int


class Shown(Struct, frozen=True, omit_defaults=True):
    """What was last delivered of a board or a hand."""

    chat: int = 0
    message: int = 0
    # Of the message's content. 0 when that is uncertain.
    digest: int = 0
    posts: int = 0
    stamp: Stamp = Stamp(-1, 0)
    # When this stamp was first delivered, and when its nudge was.
    at: float = 0
    nudged: float = 0
    # The first message of this page, and its date by Telegram's clock.
    first_message: int = 0
    first_date: int = 0
    announced: int = 0
    failures: int = 0


class Letter(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A message that belongs to no table: a greeting, a menu, a reply to a command."""

    due: float
    expires: float
    text: str = ""
    keyboard: str = ""
    topic: int = 0
    replaces: int = 0
    reply_to: int = 0
    # Instead of a message: set the chat's command menu in its language.
    sets_menu: bool = False


class Preferences(Struct, frozen=True):
    """A group's choices, or in a private chat a person's. None means not chosen."""

    language: str | None = None
    turn_seconds: float | None = None
    admins_only: bool = False
    rules: frozenset[str] = frozenset()

    def turn_or(self, default: float) -> float:
        return default if self.turn_seconds is None else self.turn_seconds


class Standing(Struct, frozen=True):
    """One person's record at one game in one chat."""

    name: str
    mu: float
    sigma: float
    games: int = 0
    wins: int = 0
