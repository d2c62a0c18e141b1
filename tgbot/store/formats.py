"""The versions of stored records, and reading one without losing any of it."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from tgbot.tables.ids import TableId

FORMAT = 8

T = TypeVar("T")


class NewerFormat(Exception):  # noqa: N818
    """A later release wrote this record. It is left as it is, for that release."""


class BrokenTable(Exception):  # noqa: N818
    """A table whose record cannot be read, or whose rules or screens raise."""

    def __init__(self, table_id: TableId) -> None:
        super().__init__(f"table {table_id} cannot go on")
        self.table_id = table_id


class ForeignTable(BrokenTable):
    """A table with a format, a game or a field that this worker does not know."""


class breaks_only:  # noqa: N801
    """Whatever is raised in the block is this one table's trouble."""

    def __init__(self, table_id: TableId) -> None:
        self._table_id = table_id

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Exception):
            kind = ForeignTable if isinstance(error, NewerFormat) else BrokenTable
            raise kind(self._table_id) from error


def check_format(stamp: bytes | str | None, what: str) -> None:
    if stamp is not None and not (stamp.isdigit() and int(stamp) <= FORMAT):
        raise NewerFormat(f"the format of {what} is {stamp!r}, and this release knows {FORMAT}")


def read_whole(decoder: msgspec.json.Decoder[T], stored: bytes) -> T:
    """Raises NewerFormat if saving the value again would drop a field."""
    value = decoder.decode(stored)
    if msgspec.json.encode(value) != stored and _has_more(msgspec.json.decode(stored), value):
        raise NewerFormat(f"a stored {type(value).__name__} has a field that this release lacks")
    return value


def _has_more(written: object, value: object) -> bool:
    if isinstance(value, Struct):
        config, parts = value.__struct_config__, msgspec.structs.astuple(value)
        if isinstance(written, list):
            return _has_more(written[config.tag is not None :], parts)
        assert isinstance(written, dict)
        known = dict(zip(value.__struct_encode_fields__, parts, strict=True))
        return any(
            name not in known or _has_more(part, known[name])
            for name, part in written.items()
            if name != config.tag_field
        )
    if isinstance(written, list) and isinstance(value, tuple | list):
        return len(written) > len(value) or any(map(_has_more, written, value))
    return False
