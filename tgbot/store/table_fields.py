"""A table's record as the fields of its hash, and back."""

import secrets
import zlib
from functools import cache

import msgspec
from msgspec import Struct
from msgspec.json import Decoder
from msgspec.structs import replace

from tgbot.games import GAMES, LESSON, game_named
from tgbot.store import formats
from tgbot.store.formats import NewerFormat, breaks_only, read_whole
from tgbot.store.upgrades import TABLE_UPGRADES, Fields
from tgbot.tables.events import News
from tgbot.tables.homes import NO_PLACE, is_side_table, language_of, whereabouts
from tgbot.tables.ids import NOBODY, ChatId, TableId, UserId, is_foreign
from tgbot.tables.model import AnyTable, OfGame, Presence, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import NOTHING_SHOWN, LivePage, Shown, Venues

_VENUES: Decoder[Venues] = Decoder(Venues)
_SHOWN = Decoder(Shown)
_APPLIED = Decoder(bytes)
_OWN_SEAL = secrets.randbits(32)


class IndexEntry(Struct, frozen=True):
    """Under which chat and people a table is found. Kept apart, to outlive a damaged record.

    It is stored in the field `home`, which older workers read. A table's own home is in `record`.
    Ids are strings because Lua would round them.
    """

    chat: str
    topic: str
    language: str
    live: bool
    people: tuple[str, ...]
    # Those who no longer play here, but whose result may yet be counted.
    former: tuple[str, ...]
    # Its board takes no writes, so it does not count among the tables that its chat may have.
    silent: bool = False
    # It is listed under its group, but does not take the place.
    side: bool = False

    @property
    def place(self) -> ChatPlace:
        return ChatPlace(ChatId(int(self.chat)), int(self.topic))


def index_entry(record: TableRecord) -> IndexEntry:
    live, home, board = record.table.ending is None, record.table.home, record.board
    people: list[str] = []
    former: list[str] = []
    for seat in record.table.seats:
        if seat.user and live and seat.presence is not Presence.LEFT:
            people.append(str(seat.user))
        elif seat.user and seat.ranked:
            former.append(str(seat.user))
    place = whereabouts(home)
    return IndexEntry(
        str(place.chat),
        str(place.topic),
        language_of(home) or next((each.language for each in record.private_messages), ""),
        live,
        tuple(people),
        tuple(former),
        silent=bool(board and board.shut),
        side=is_side_table(home),
    )


def written(record: TableRecord) -> tuple[bytes, ...]:
    """The fields record, venues, news, applied and seal. What each venue has shown has its own."""
    encode = msgspec.json.encode
    venues = [*[replace(each, shown=NOTHING_SHOWN) for each in record.messages], *record.pages]
    parts = encode(record.table), encode(venues), encode(record.news)
    return *parts, encode(record.applied), _seal(*parts)


def _seal(*parts: bytes) -> bytes:
    """By this a process knows its own writing, which can have no field that it does not know."""
    return b"%x" % zlib.crc32(b"".join(parts), _OWN_SEAL)


@cache
def _decoders(game: str) -> tuple[Decoder[AnyTable], Decoder[News[OfGame]]]:
    table: OfGame = Table
    news: OfGame = News
    return Decoder(table[game_named(game).state_type]), Decoder(news[game_named(game).event_type])


def read_record(table_id: TableId, fields: Fields) -> TableRecord:
    """Raises BrokenTable."""
    with breaks_only(table_id):
        stored_as, name = int(fields[b"format"]), fields[b"game"].decode()
        formats.check_format(fields[b"format"], "the table")
        if name not in GAMES and name != LESSON.name:
            raise NewerFormat(f"this worker has no game called {name!r}")
        for step in range(stored_as, formats.FORMAT):
            fields = TABLE_UPGRADES[step](fields)
        table, news = _decoders(name)
        is_own = fields.get(b"seal") == _seal(fields[b"record"], fields[b"venues"], fields[b"news"])
        read = Decoder.decode if is_own else read_whole
        return TableRecord(
            read(table, fields[b"record"]),
            _with_shown(read(_VENUES, fields[b"venues"]), fields),
            read(news, fields[b"news"]),
            _APPLIED.decode(fields[b"applied"]),
        )


class Address(Struct, frozen=True):
    """What a venue has had in every format."""

    place: ChatPlace = NO_PLACE
    viewer: UserId = NOBODY
    language: str = ""


def read_addresses(stored: bytes) -> list[Address]:
    """As far as they can be read, even of a table that cannot."""
    try:
        found = msgspec.json.decode(stored, type=list[Address])
    except msgspec.DecodeError:
        return []
    return [each for each in found if each.place.chat and not is_foreign(each.place.chat)]


def _with_shown(venues: Venues, fields: Fields) -> Venues:
    return tuple(
        [
            venue
            if isinstance(venue, LivePage)
            else replace(venue, shown=read_shown(fields.get(venue.key.encode())))
            for venue in venues
        ]
    )


def read_shown(stored: bytes | None) -> Shown:
    """Losing this record costs only a message posted again, so a damaged one counts as none."""
    try:
        return _SHOWN.decode(stored) if stored else NOTHING_SHOWN
    except msgspec.DecodeError:
        return NOTHING_SHOWN
