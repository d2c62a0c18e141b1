"""The private server's append-only files: mending a torn end, and telling it from worse."""

import logging
import os
import re
import shutil
import time
from mmap import ACCESS_READ, mmap
from pathlib import Path

from tgbot.store.disk import cause_of, flush_folder
from tgbot.store.server.program import PrivateRedisError

FOLDER = "appendonlydir"

_COMMAND = re.compile(rb"\*(\d{1,9})\r\n")
_ARGUMENT = re.compile(rb"\$(\d{1,10})\r\n")
_ANOTHER_COMMAND = re.compile(rb"\*\d+\r\n\$\d+\r\n[A-Za-z]+\r\n")
_LISTED = re.compile(r"^file (\S+) seq \d+ type [bi]", re.MULTILINE)

log = logging.getLogger(__name__)


class DamagedData(PrivateRedisError):  # noqa: N818
    def __init__(self, path: Path, what: str) -> None:
        super().__init__(
            f"The private Redis's data is damaged: {path} {what}. Nothing was changed. "
            "Run `tgbot restore FILE` with your latest backup: it moves the damaged data aside. "
            "With no backup, copy the folder, then run `redis-check-aof --fix` on the manifest "
            "in it, which discards all that follows the damage."
        )


def _files(data_dir: Path) -> list[Path]:
    folder = data_dir / FOLDER
    manifest = folder / "appendonly.aof.manifest"
    if not manifest.exists():
        return []
    names = _LISTED.findall(manifest.read_text(errors="replace"))
    if not names:
        raise DamagedData(manifest, "lists no files")
    return [folder / name for name in names]


class HeldFiles:
    """The files that a running server writes to. One that is deleted or replaced takes its writes
    with it. They are held open, so that a new file cannot get an old one's identity.
    """

    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._held: dict[Path, int] = {}

    def are_lost(self) -> bool:
        try:
            listed = _files(self._data_dir)
            self._release(but=(wanted := [self._data_dir / FOLDER, *listed]))
            # A rewrite deletes files too, but only after it has listed the new ones.
            is_whole = bool(listed) and all(map(self._is_the_same, wanted))
            return not is_whole and listed == _files(self._data_dir)
        except (FileNotFoundError, DamagedData):
            return True
        except OSError:
            return False  # Such as too many open files, which says nothing of these.

    def forget(self) -> None:
        self._release(but=[])

    def _is_the_same(self, path: Path) -> bool:
        try:
            if path not in self._held:
                self._held[path] = os.open(path, os.O_RDONLY)
            return os.path.samestat(path.stat(), os.fstat(self._held[path]))
        except FileNotFoundError:
            return False

    def _release(self, but: list[Path]) -> None:
        for path in self._held.keys() - but:
            os.close(self._held.pop(path))


def mend(data_dir: Path) -> bool:
    """Cut off a write that never finished. True if there was one. Raises DamagedData."""
    files = _files(data_dir)
    for path in files:
        if not path.exists():
            raise DamagedData(path, "is missing")
        if path.suffix == ".aof" and (size := path.stat().st_size):
            whole = _whole_length(path, is_last=path == files[-1])
            if whole < size:
                _cut(path, whole, copy=data_dir / f"torn-{_moment()}-{path.name}")
                return True
    return False


def _whole_length(path: Path, is_last: bool) -> int:
    """Only the last file may end in an unfinished write."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        whole, stopped = _sound_part(data)
        is_begun_or_blank = data[stopped : stopped + 1] in (b"", b"*", b"\0")
        is_torn = is_last and is_begun_or_blank and not _ANOTHER_COMMAND.search(data, stopped + 1)
        if whole < len(data) and not is_torn:
            raise DamagedData(path, f"cannot be read from byte {stopped} of {len(data)}")
    return whole


def _cut(path: Path, length: int, copy: Path) -> None:
    try:
        shutil.copy2(path, copy)
        with copy.open("r+b") as file:
            os.fsync(file)
        flush_folder(copy.parent)
    except OSError as error:
        copy.unlink(missing_ok=True)
        raise PrivateRedisError(
            f"The private Redis's data ends in an unfinished write. To cut that off, a copy of "
            f"{path} must be kept, which failed: {cause_of(error)}. Nothing was changed."
        ) from None
    os.truncate(path, length)
    log.warning(
        "The private Redis's data ended in an unfinished write, as after a power cut. "
        "Its last %d bytes are dropped; the file as it was is kept as %s",
        copy.stat().st_size - length,
        copy,
    )


def move_aside(data_dir: Path) -> Path:
    return (data_dir / FOLDER).rename(data_dir / f"damaged-{_moment()}")


def move_back(aside: Path) -> None:
    shutil.rmtree(aside.parent / FOLDER, ignore_errors=True)
    aside.rename(aside.parent / FOLDER)


def _moment() -> str:
    return time.strftime("%Y%m%d-%H%M%S", time.gmtime())


def _sound_part(data: mmap) -> tuple[int, int]:
    """Where the last whole transaction ends, and where the last whole command does."""
    whole = at = 0
    in_transaction = False
    while command := _command_at(data, at):
        name, at = command
        in_transaction = name == b"MULTI" or (in_transaction and name != b"EXEC")
        whole = whole if in_transaction else at
    return whole, at


def _command_at(data: mmap, at: int) -> tuple[bytes, int] | None:
    """Its name, and where it ends."""
    header, name = _COMMAND.match(data, at), b""
    if header is None:
        return None
    at = header.end()
    for _ in range(int(header[1])):
        argument = _ARGUMENT.match(data, at)
        if argument is None:
            return None
        end = argument.end() + int(argument[1])
        if data[end : end + 2] != b"\r\n":
            return None
        name, at = name or data[argument.end() : end].upper(), end + 2
    return name, at
