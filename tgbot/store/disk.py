"""How much room there is on the disk that holds a folder."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

_PLENTY = 10**9
_TRIAL_BYTES = 256 * 1024


class Disk(NamedTuple):
    """In bytes."""

    free: int
    total: int

    def is_nearly_full(self, margin: float = 1) -> bool:
        """Under a tenth of a small disk is left, or under a gigabyte of a large one."""
        return self.free < margin * min(self.total / 10, _PLENTY)


def nearest_existing(folder: Path) -> Path:
    return next(filter(os.path.exists, (folder, *folder.parents)), folder)


def disk_of(folder: Path) -> Disk | None:
    """The folder need not exist yet. None if that cannot be found out."""
    try:
        usage = shutil.disk_usage(nearest_existing(folder))
    except OSError:
        return None
    return Disk(usage.free, usage.total)


def why_unwritable(folder: Path) -> str | None:
    """By trying, since a quota does not show in the disk's free space."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(os.urandom(_TRIAL_BYTES))
    except OSError as error:
        return f"nothing can be written in {folder}: {cause_of(error)}"
    return None


def cause_of(error: OSError) -> str:
    """Such as "no space left on device"."""
    return (error.strerror or str(error)).lower()


def megabytes(count: int) -> int:
    return round(count / 10**6)


def flush_folder(folder: Path) -> None:
    """A new file's name survives a power cut only after this. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
