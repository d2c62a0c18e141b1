"""The private server's append-only files: mending a torn end, and telling it from worse."""

import logging
import re
import shutil
import time
from pathlib import Path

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


def ends_cleanly(data_dir: Path) -> bool:
    """A quick look, which spares a sound server the reading of every byte."""
    for path in _files(data_dir)[-1:]:
        if path.exists() and (size := path.stat().st_size):
            with path.open("rb") as file:
                file.seek(max(0, size - 6))
                return file.read().upper() == b"EXEC\r\n"
    return True


def mend(data_dir: Path) -> bool:
    """Cut off a write that never finished. True if there was one. Raises DamagedData."""
    files = _files(data_dir)
    for path in files:
        if not path.exists():
            raise DamagedData(path, "is missing")
        if path.suffix != ".aof":
            continue
        data = path.read_bytes()
        whole, stopped = _sound_part(data)
        if whole == len(data):
            continue
        is_begun_or_blank = data[stopped : stopped + 1] in (b"", b"*", b"\0")
        if path != files[-1] or not is_begun_or_blank or _ANOTHER_COMMAND.search(data, stopped + 1):
            raise DamagedData(path, f"cannot be read from byte {stopped} of {len(data)}")
        copy = data_dir / f"torn-{_moment()}-{path.name}"
        shutil.copy2(path, copy)
        with path.open("r+b") as file:
            file.truncate(whole)
        log.warning(
            "The private Redis's data ended in an unfinished write, as after a power cut. "
            "Its last %d bytes are dropped; the file as it was is kept as %s",
            len(data) - whole,
            copy,
        )
        return True
    return False


def move_aside(data_dir: Path) -> Path:
    return (data_dir / FOLDER).rename(data_dir / f"damaged-{_moment()}")


def _moment() -> str:
    return time.strftime("%Y%m%d-%H%M%S", time.gmtime())


def _sound_part(data: bytes) -> tuple[int, int]:
    """Where the last whole transaction ends, and where the last whole command does."""
    whole = at = 0
    in_transaction = False
    while command := _command_at(data, at):
        name, at = command
        in_transaction = name == b"MULTI" or (in_transaction and name != b"EXEC")
        whole = whole if in_transaction else at
    return whole, at


def _command_at(data: bytes, at: int) -> tuple[bytes, int] | None:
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
