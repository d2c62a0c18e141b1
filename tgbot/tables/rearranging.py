"""What can happen to a table's venues, and to the group that is its home. It takes no right."""

from msgspec import Struct
from msgspec.structs import replace

from tgbot.tables.homes import OfGroup, group_of
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import (
    GroupBoard,
    HandMessage,
    LivePage,
    PrivateMessage,
    SoloMessage,
    TableMessage,
    Venue,
)


class Attach(Struct, frozen=True):
    """Give a person their own message, unless they have one."""

    message: PrivateMessage


class Repost(Struct, frozen=True):
    """Post the message in this chat anew, even if that has failed before."""

    chat: ChatId
    only_if_shut: bool = False
    # In a private chat with topics: the one in which its owner now is.
    topic: int | None = None


class Ring(Struct, frozen=True):
    """Post this message anew, ringing, with the buttons to answer by."""

    key: str


class Lift(Struct, frozen=True):
    """Post the group's board anew, silently, in case talk has buried it."""


class ShowOptions(Struct, frozen=True):
    key: str
    shown: bool


class Attend(Struct, frozen=True):
    """A person plays. Their hand follows the game for as long as they play `there`."""

    user: UserId
    there: bool


class CatchUp(Struct, frozen=True):
    """A person has acted on a message that lags, so it can no longer wait."""

    user: UserId


class OpenPage(Struct, frozen=True):
    """A player has the live page open until then."""

    user: UserId
    until: float


class ClosePage(Struct, frozen=True):
    user: UserId


class Note(Struct, frozen=True):
    user: UserId
    text: str = ""
    page: int = 0


class OfferLanguages(Struct, frozen=True):
    user: UserId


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
    """The chat that the table is in has a new language."""

    language: str


class Relocate(Struct, frozen=True):
    old_chat: ChatId
    new_chat: ChatId


class Restart(Struct, frozen=True):
    """After an interruption: post the table anew everywhere, and give a fresh turn's time."""


VenueChange = (
    Attach
    | Repost
    | Ring
    | Lift
    | ShowOptions
    | Attend
    | CatchUp
    | OpenPage
    | ClosePage
    | Note
    | OfferLanguages
    | Retitle
    | Reopen
    | Shut
    | Translate
    | Relocate
    | Restart
)
_ForOnePerson = Attend | CatchUp | Note | OfferLanguages


def rearranged(record: TableRecord, change: VenueChange, now: float) -> TableRecord:
    if isinstance(change, _ForOnePerson):
        return _for_one_person(record, change, now)
    table, venues = record.table, record.venues
    match change:
        case Attach(message) if not record.venue_of(message.viewer):
            venues = (*venues, message)
        case OpenPage(user, until) if record.venue_of(user):
            venues = (*_without_page(venues, user), LivePage(user, until))
        case ClosePage(user):
            venues = _without_page(venues, user)
        case Restart():
            venues = record.messages
    if (group := group_of(table.home)) and (home := _moved(group, change)) != group:
        table = replace(table, home=home)
    venues = tuple(
        [
            each if isinstance(each, LivePage) else _changed(record, each, change, now)
            for each in venues
        ]
    )
    after = replace(record, table=table, venues=venues)
    if table.fixture and _has_lost_its_board(after) and not _has_lost_its_board(record):
        for hand in after.private_messages:
            after = rearranged(after, Ring(hand.key), now)
    return after


def _for_one_person(record: TableRecord, change: _ForOnePerson, now: float) -> TableRecord:
    own = record.venue_of(change.user) if change.user else None
    if own is None:
        return record
    changed: TableMessage
    match change:
        case Attend(_, there):
            changed = replace(_following(own, there), active=now)
        case CatchUp():
            changed = replace(own, missed_at=now)
        case Note(_, text, page):
            changed = replace(own, note=text, note_page=page)
        case OfferLanguages():
            changed = replace(own, languages_page=stamp_of(record.table).page)
    if changed == own:
        return record
    return replace(record, venues=tuple([changed if e is own else e for e in record.venues]))


def _has_lost_its_board(record: TableRecord) -> bool:
    return record.board is not None and record.board.shut


def _without_page(venues: tuple[Venue, ...], user: UserId) -> tuple[Venue, ...]:
    return tuple(
        each for each in venues if not (isinstance(each, LivePage) and each.viewer == user)
    )


def _moved(home: OfGroup, change: VenueChange) -> OfGroup:
    match change:
        case Retitle(name, 0):
            return replace(home, title=name)
        case Retitle(name, topic) if home.place.topic == topic:
            return replace(home, topic_name=name)
        case Translate(language):
            return replace(home, language=language)
        case Relocate(old_chat, new_chat) if home.place.chat == old_chat:
            return replace(home, place=ChatPlace(new_chat), former_chat=old_chat)
    return home


def _changed(
    record: TableRecord, venue: TableMessage, change: VenueChange, now: float
) -> TableMessage:
    here = venue.place.chat
    match change:
        case Repost(chat, only_if_shut) if chat == here and (venue.shut or not only_if_shut):
            if change.topic is not None and not venue.vital:
                venue = replace(venue, place=ChatPlace(chat, change.topic))
            return replace(_opened(venue, now), reposts=venue.reposts + 1)
        case Ring(key) if venue.key == key:
            venue = _following(venue, True)
            return replace(venue, reposts=venue.reposts + 1, call=venue.reposts + 1)
        case Lift() if isinstance(venue, GroupBoard):
            return replace(venue, reposts=venue.reposts + 1, lifts=venue.lifts + 1)
        case ShowOptions(key, shown) if venue.key == key:
            return replace(venue, options_at=stamp_of(record.table) if shown else None)
        case Reopen(chat) if chat == here:
            return replace(_opened(venue, now), rewrites=venue.rewrites + 1)
        case Shut(chat, version) if chat == here and version in (None, venue.version):
            return venue if venue.shut else replace(venue, shut=True, since=now)
        case Translate(language) if isinstance(venue, SoloMessage):
            return replace(venue, language=language)
        case Relocate(old_chat, new_chat) if old_chat == here:
            moved = replace(venue, place=ChatPlace(new_chat))
            return _changed(record, moved, Reopen(new_chat), now)
        case Restart() if not venue.shut:
            # An inline message cannot be posted anew, and may show anything by now.
            return replace(venue, since=now, reposts=venue.reposts + 1, rewrites=venue.rewrites + 1)
    return venue


def _following(venue: TableMessage, follows: bool) -> TableMessage:
    return replace(venue, follows=follows) if isinstance(venue, HandMessage) else venue


def _opened(venue: TableMessage, now: float) -> TableMessage:
    return replace(venue, shut=False, since=now) if venue.shut else venue


def without_leavers(record: TableRecord) -> TableRecord:
    """Without the venues of people who have left the lobby, and have no message left to mend."""
    leavers = {
        each.viewer
        for each in record.messages
        if each.viewer and not each.shown.message and record.table.seat_held_by(each.viewer) is None
    }
    return replace(
        record, venues=tuple(each for each in record.venues if each.viewer not in leavers)
    )
