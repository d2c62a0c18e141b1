"""A backup's file: gzipped MessagePack, `{format, bot_id, entries}`, written and read as a stream.

Values are copied by their contents, not by DUMP, whose format is tied to the server's release.
"""

import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import AsyncIterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import msgpack
import msgspec

from tgbot.store.disk import cause_of, flush_folder
from tgbot.store.formats import FORMAT

DRAFT_PREFIX = ".tgbot-"
_ARRAY_OF_ANY_LENGTH = b"\xdd"
# The least that Redis spends on a key, and on each item in it.
_KEY_BYTES, _ITEM_BYTES = 48, 2


class SnapshotError(Exception):
    """A snapshot cannot be taken or put back. The text says why."""


class Piece(msgspec.Struct, array_like=True):
    """A key's contents, or some of them. Unless it `continues`, it replaces any earlier piece."""

    key: bytes
    type: bytes
    # What was left, not a date: however old the snapshot, its keys come back together.
    life_milliseconds: int
    items: list[bytes]
    continues: int = 0

    def __post_init__(self) -> None:
        if self.type not in (b"string", b"hash", b"list", b"set", b"zset"):
            raise ValueError("no such type of key")

    @property
    def size(self) -> int:
        """A low estimate of its bytes in Redis."""
        in_items = sum(map(len, self.items)) + _ITEM_BYTES * len(self.items)
        return _KEY_BYTES + len(self.key) + in_items


async def write_file(path: Path, bot_id: int, batches: AsyncIterable[list[Piece]]) -> None:
    """An older file of this name stays whole until the new one is. Only the owner can read it."""
    try:
        with _replacing(path) as output:
            output.write(_heading(bot_id, 0))
            count, encoder = 0, msgspec.msgpack.Encoder()
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=output) as entries:
                async for batch in batches:
                    entries.write(b"".join(map(encoder.encode, batch)))
                    count += len(batch)
            if not count:
                raise SnapshotError(f"This Redis holds nothing for bot {bot_id}.")
            output.seek(0)
            output.write(_heading(bot_id, count))
    except OSError as error:
        raise SnapshotError(f"{path} cannot be written: {cause_of(error)}.") from None


def _heading(bot_id: int, count: int) -> bytes:
    """A gzip member of its own, of the same length for any count, which is known only last."""
    up_to_the_entries = msgpack.packb({"format": FORMAT, "bot_id": bot_id, "entries": []})[:-1]
    heading = up_to_the_entries + _ARRAY_OF_ANY_LENGTH + count.to_bytes(4)
    return gzip.compress(heading, compresslevel=0)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():
        raise SnapshotError(f"{path} is not an ordinary file.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(output)
        Path(draft).replace(path)
        flush_folder(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


class Backup:
    """A file that has been read to its end and found whole. Raises SnapshotError."""

    def __init__(self, path: Path, source: IO[bytes], bot_id: int) -> None:
        self.path = path
        self._source = source
        self._bot_id = bot_id
        self.size = sum(piece.size for piece in self.pieces())

    def pieces(self) -> Iterator[Piece]:
        self._source.seek(0)
        try:
            with gzip.GzipFile(fileobj=self._source, mode="rb") as unzipped:
                stream = msgpack.Unpacker(unzipped, raw=True, max_buffer_size=0)
                for _ in range(self._read_heading(stream)):
                    yield msgspec.convert(stream.unpack(), Piece)
                # Only at the end does gzip compare its checksum.
                if stream.read_bytes(1):
                    raise ValueError("there is more after the last entry")
        except (
            gzip.BadGzipFile,
            EOFError,
            zlib.error,
            msgpack.UnpackException,
            msgspec.ValidationError,
            ValueError,
        ):
            raise SnapshotError("This is not a whole file from `tgbot backup`.") from None
        except OSError as error:
            raise SnapshotError(f"The backup cannot be read: {cause_of(error)}.") from None

    def _read_heading(self, stream: msgpack.Unpacker) -> int:
        """Gives the count of the entries that follow."""
        stream.read_map_header()
        if _number_called(b"format", stream) > FORMAT:
            raise SnapshotError("A later release of tgbot made this backup. Restore it with that.")
        if (bot_id := _number_called(b"bot_id", stream)) != self._bot_id:
            raise SnapshotError(f"This is a backup of bot {bot_id}, not of bot {self._bot_id}.")
        stream.skip()
        return int(stream.read_array_header())


def _number_called(name: bytes, stream: msgpack.Unpacker) -> int:
    if stream.unpack() != name or not isinstance(number := stream.unpack(), int):
        raise ValueError(name)
    return number


@contextmanager
def open_backup(path: Path, bot_id: int) -> Iterator[Backup]:
    with ExitStack() as stack:
        if path.is_dir():
            raise SnapshotError(f"{path} is a folder. Name one of the backups in it.")
        try:
            source: IO[bytes] = stack.enter_context(path.open("rb"))
            if not source.seekable():
                # A pipe, which could not be read a second time.
                pipe, source = source, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, source)
        except OSError as error:
            raise SnapshotError(f"{path} cannot be read: {cause_of(error)}.") from None
        yield Backup(path.absolute(), source, bot_id)
