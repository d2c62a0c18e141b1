"""The versions of stored records, and how an older one is brought up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import msgspec

from tgbot.games import GAMES
from tgbot.store.connection import StoreUnavailable
from tgbot.store.records import AnyTable, Table

FORMAT = 1

# Each step turns the plain JSON of a table in one format into that of the next.
TABLE_UPGRADES: dict[int, Callable[[Any], Any]] = {}


class NewerFormat(StoreUnavailable):
    """Written by a later release, as during a rolling upgrade. It is left for that release."""


class DamagedTable(Exception):  # noqa: N818
    """A table whose record cannot be read, or whose rules or screens raise."""

    def __init__(self, table_id: str) -> None:
        super().__init__(f"table {table_id} is damaged")
        self.table_id = table_id


@contextmanager
def damaging(table_id: str) -> Iterator[None]:
    """A rule or a screen that raises would do so for ever, so it damages its table."""
    try:
        yield
    except Exception as error:
        raise DamagedTable(table_id) from error


@cache
def _decoder(game_name: str) -> msgspec.json.Decoder[AnyTable]:
    game = GAMES[game_name]
    generic: Any = Table
    return msgspec.json.Decoder(generic[game.state_type, game.event_type])


def open_table(table_id: str, version: bytes | None, game: bytes | None, record: bytes) -> AnyTable:
    try:
        stored_as = int(version or b"")
        if stored_as > FORMAT:
            raise NewerFormat(f"table {table_id} has format {stored_as}")
        for step in range(stored_as, FORMAT):
            record = msgspec.json.encode(TABLE_UPGRADES[step](msgspec.json.decode(record)))
        return _decoder((game or b"").decode()).decode(record)
    except (ValueError, KeyError, msgspec.DecodeError) as error:
        raise DamagedTable(table_id) from error
