"""The places where a table is shown. What each kind looks like is its front's business."""

from msgspec import Struct, field
from msgspec.structs import replace

from tgbot.tables.commands import Actor, Role
from tgbot.tables.ids import NOBODY, NOWHERE, ChatId, UserId
from tgbot.tables.model import AnyTable, Stamp

# The key of the venue where the table was opened.
BOARD = "board"


class Place(Struct, frozen=True, array_like=True):
    """A chat, and in a forum its topic. General has no topic."""

    chat: ChatId
    topic: int = 0
    # Under a channel's post, only a reply to this message, or to one like it, shows in the thread.
    thread: int = 0

    @property
    def private(self) -> bool:
        return self.chat > 0


class Shown(Struct, frozen=True, omit_defaults=True):
    """How far delivery to a venue has got. Only the worker that is delivering writes it."""

    chat: ChatId = NOWHERE
    message: int = 0
    # Of the message's content. 0 when that is uncertain.
    digest: int = 0
    reposts: int = field(default=0, name="posts")
    stamp: Stamp = Stamp(-1, 0)
    # When this stamp was first delivered, and when the message last rang.
    at: float = 0
    nudged: float = 0
    # When the first write of this page was begun, and that write's date by Telegram's clock.
    page_at: float = 0
    first_date: int = 0
    announced: int = 0
    failures: int = 0


NOTHING_SHOWN = Shown()


class Venue(Struct, frozen=True, omit_defaults=True, kw_only=True):
    key: str
    kind: str
    place: Place
    # A viewer's own choice of language comes before this, and the board's after it.
    language: str = ""
    title: str = ""
    topic_name: str = ""
    former_chat: ChatId = NOWHERE
    # The front's own name for a message that is in no chat of the bot's.
    handle: str = ""
    # The one person who sees it, if it is not for everyone.
    viewer: UserId = NOBODY
    # It shows every move, and so can start a turn's clock. Otherwise only its viewer's hand.
    follows: bool = False
    announces: bool = False
    # The table pauses while a vital venue is shut.
    vital: bool = False
    # It takes no messages. `since` is when it was last shut or reopened.
    shut: bool = False
    since: float = 0
    # Raised to have its message posted anew, or written although it seems up to date.
    reposts: int = 0
    rewrites: int = 0
    # The repost that is to ring, as a call to whoever must act.
    call: int = 0
    # When its viewer last made a move, here or elsewhere.
    active: float = 0
    # Until when its viewer is taken to have the live page open, or 0.
    on_page: float = 0
    # The answer to its viewer's last typed move. It is shown while that page lasts.
    note: str = ""
    note_page: int = 0
    shown: Shown = NOTHING_SHOWN

    @property
    def version(self) -> int:
        """Rises whenever there is cause to try a failed write again."""
        return self.reposts + self.rewrites

    @property
    def owes_call(self) -> bool:
        return not self.shut and self.shown.reposts < self.call

    def is_in(self, chat: ChatId) -> bool:
        return chat != NOWHERE and chat in (self.place.chat, self.former_chat)


Venues = tuple[Venue, ...]


def as_seen_from(venues: Venues, actor: Actor) -> Actor:
    """Everyone is the admin of their own private chat, but not of the groups they play in."""
    if actor.role not in (Role.MEMBER, Role.ADMIN):
        return actor
    inside = any(venue.key == BOARD and venue.is_in(actor.room) for venue in venues)
    return actor if inside else replace(actor, role=Role.OUTSIDER)


def silenced(venues: Venues) -> bool:
    return any(venue.vital and venue.shut for venue in venues)


def left_for_page(venues: Venues, venue: Venue, table: AnyTable) -> bool:
    """Whether all who play by this venue are on the live page, so that it need not keep up."""
    if table.state is None or table.ending:
        return False
    if venue.viewer:
        return bool(venue.on_page)
    on_page = {each.viewer for each in venues if each.on_page}
    return bool(on_page) and all(seat.user in on_page for seat in table.seats if seat.playing)


def in_use(venues: Venues, table: AnyTable) -> Venues:
    """Without those of people who have left the lobby, and have no message left to mend."""
    return tuple(
        venue
        for venue in venues
        if venue.key == BOARD or venue.shown.message or table.seat_held_by(venue.viewer) is not None
    )


class Attach(Struct, frozen=True):
    venue: Venue


class Repost(Struct, frozen=True):
    """Post the message in this chat anew, even if that has failed before."""

    chat: ChatId
    only_if_shut: bool = False
    # In a private chat with topics: the one in which its owner now is.
    topic: int | None = None


class Call(Struct, frozen=True):
    """Post this venue's message anew, ringing, with the buttons to answer by."""

    key: str


class Attend(Struct, frozen=True):
    """A person plays. Their own venue follows the game for as long as they play `there`."""

    user: UserId
    there: bool


class Watch(Struct, frozen=True):
    """A person has the live page open until then. With 0, they no longer have."""

    user: UserId
    until: float


class Note(Struct, frozen=True):
    chat: ChatId
    text: str = ""
    page: int = 0


class Retitle(Struct, frozen=True):
    """A group has a new name, or this topic of it has."""

    name: str
    topic: int = 0


class Reopen(Struct, frozen=True):
    """Write the message in this chat afresh, and carry on if it had been refused."""

    chat: ChatId


class Shut(Struct, frozen=True):
    """With a `version`, only if there has been no cause since then to try again."""

    chat: ChatId
    version: int | None = None


class Translate(Struct, frozen=True):
    language: str


class Relocate(Struct, frozen=True):
    old_chat: ChatId
    new_chat: ChatId


class Restart(Struct, frozen=True):
    """After an interruption: post the table anew everywhere, and give a fresh turn's time."""


VenueChange = (
    Attach
    | Repost
    | Call
    | Attend
    | Watch
    | Note
    | Retitle
    | Reopen
    | Shut
    | Translate
    | Relocate
    | Restart
)


def rearranged(venues: Venues, change: VenueChange, now: float) -> Venues:
    if isinstance(change, Attach):
        known = any(venue.key == change.venue.key for venue in venues)
        return venues if known else (*venues, change.venue)
    return tuple(_changed(venue, change, now) for venue in venues)


def _changed(venue: Venue, change: VenueChange, now: float) -> Venue:
    match change:
        case Repost(chat, only_if_shut) if venue.is_in(chat) and (venue.shut or not only_if_shut):
            if change.topic is not None and venue.key != BOARD:
                venue = replace(venue, place=Place(chat, change.topic))
            return replace(_opened(venue, now), reposts=venue.reposts + 1)
        case Call(key) if venue.key == key:
            return replace(venue, follows=True, reposts=venue.reposts + 1, call=venue.reposts + 1)
        case Attend(user, there) if venue.viewer == user:
            return replace(venue, follows=there or venue.announces, active=now)
        case Watch(user, until) if venue.viewer == user:
            return replace(venue, on_page=until)
        case Note(chat, text, page) if venue.is_in(chat):
            return replace(venue, note=text, note_page=page)
        case Retitle(name, 0) if venue.key == BOARD:
            return replace(venue, title=name)
        case Retitle(name, topic) if venue.key == BOARD and venue.place.topic == topic:
            return replace(venue, topic_name=name)
        case Reopen(chat) if venue.is_in(chat):
            return replace(_opened(venue, now), rewrites=venue.rewrites + 1)
        case Shut(chat, version) if venue.place.chat == chat and version in (None, venue.version):
            return venue if venue.shut else replace(venue, shut=True, since=now)
        case Translate(language):
            return replace(venue, language=language)
        case Relocate(old_chat, new_chat) if venue.place.chat == old_chat:
            moved = replace(venue, place=Place(new_chat), former_chat=old_chat)
            return _changed(moved, Reopen(new_chat), now)
        case Restart() if not venue.shut:
            # An inline message cannot be posted anew, and may show anything by now.
            again = {"reposts": venue.reposts + 1, "rewrites": venue.rewrites + 1}
            return replace(venue, since=now, on_page=0, **again)
    return venue


def _opened(venue: Venue, now: float) -> Venue:
    return replace(venue, shut=False, since=now) if venue.shut else venue
