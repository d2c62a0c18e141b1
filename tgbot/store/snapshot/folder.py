"""A folder of dated backups."""

import time
from calendar import timegm
from contextlib import suppress
from pathlib import Path

from tgbot.store.disk import cause_of
from tgbot.store.snapshot.file import DRAFT_PREFIX, SnapshotError
from tgbot.store.snapshot.taking import take_snapshot

# A draft that nothing has been written to for so long was left by a backup that was killed.
_ABANDONED_SECONDS = 3600


class BackupFolder:
    def __init__(self, path: Path, bot_id: int) -> None:
        self.path = path
        self._bot_id = bot_id
        self._name = f"tgbot-{bot_id}-%Y%m%d-%H%M%S.backup"

    def dates(self) -> dict[Path, float]:
        """By their names, which survive copying. The latest first."""
        found: dict[Path, float] = {}
        with suppress(OSError):
            for file in sorted(self.path.iterdir(), reverse=True):
                with suppress(ValueError):
                    found[file] = timegm(time.strptime(file.name, self._name))
        return found

    async def add(self, url: str, keep: int, spare: float = 0, alone: bool = False) -> Path:
        """Once it is safe, only the last `keep` stay, and any from the last `spare` seconds."""
        file = self.path / time.strftime(self._name, time.gmtime())
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._drop_abandoned_drafts()
            await take_snapshot(url, self._bot_id, file, alone=alone)
            # Never the new one, whatever the clock said when the others were named.
            older = [each for each in self.dates().items() if each[0] != file]
            for surplus, date in older[keep - 1 :]:
                if not 0 <= time.time() - date < spare:
                    surplus.unlink(missing_ok=True)
        except OSError as error:
            raise SnapshotError(f"{self.path} cannot be used: {cause_of(error)}.") from None
        return file

    def _drop_abandoned_drafts(self) -> None:
        for draft in self.path.glob(f"{DRAFT_PREFIX}*"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()
