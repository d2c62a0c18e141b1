"""Every record that Redis stored, read from its append-only files and not from the bot."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import hiredis

from tgbot.store.table_fields import read_record
from tgbot.tables.record import TableRecord

# A rewrite would fold the history into one snapshot.
KEEP_HISTORY = ("--auto-aof-rewrite-percentage", "0")


class Journal:
    def __init__(self) -> None:
        # Held open, since a deposed primary deletes its file when it becomes a replica.
        self._files: list[BinaryIO] = []

    def follow(self, folder: Path) -> None:
        """Note the folder of the server that is now the primary."""
        newest = max(folder.glob("*/*.incr.aof"), key=lambda path: int(path.name.split(".")[-3]))
        if not self._files or self._files[-1].name != str(newest):
            self._files.append(newest.open("rb"))

    def close(self) -> None:
        for file in self._files:
            file.close()

    def histories(self) -> Iterator[list[TableRecord]]:
        """Each table's records in order. What a failover took back is left out."""
        stored: defaultdict[str, list[dict[bytes, bytes]]] = defaultdict(list)
        for name, *arguments in self._commands():
            if name.upper() == b"HSET" and b":table:" in arguments[0]:
                fields = dict(zip(arguments[1::2], arguments[2::2], strict=True))
                if b"record" in fields:
                    history = stored[arguments[0].decode().rpartition(":")[2]]
                    history[int(fields[b"rev"]) - 1 :] = [fields]
        for table_id, history in stored.items():
            yield [read_record(table_id, fields) for fields in history]

    def _commands(self) -> Iterator[list[bytes]]:
        for file in self._files:
            reader = hiredis.Reader()
            file.seek(0)
            while chunk := file.read(2**16):
                reader.feed(chunk)
                yield from iter(reader.gets, False)
