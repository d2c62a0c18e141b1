"""A backup each day. A child process of low priority makes it, so that no press waits for it."""

import asyncio
import logging
import subprocess
import sys
import time
from contextlib import suppress
from math import inf
from pathlib import Path

import msgspec

from tgbot.metrics import Metrics
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.snapshot import daily
from tgbot.store.snapshot.folder import BackupFolder
from tgbot.store.store import Store
from tgbot.tables.timing import DAY, HOUR, MINUTE, Timing

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 15 * MINUTE
_PATIENCE, _STOPPING_SECONDS = 2 * HOUR, 5


class DailyBackups:
    def __init__(
        self, store: Store, timing: Timing, metrics: Metrics, url: str, bot_id: int
    ) -> None:
        self._store = store
        self._timing = timing
        self._metrics = metrics
        self._url = url
        self._bot_id = bot_id
        # Why they fail, while they do.
        self.failure = ""

    async def run(self, path: Path) -> None:
        """It goes by the files that are there, so restarts make no more than one a day."""
        folder, failures = BackupFolder(path, self._bot_id), 0
        first_pause = self._timing.first_backup
        await asyncio.sleep(first_pause)
        while True:
            error = await self._make(folder) if await _age_of_latest(folder) >= DAY else ""
            failures = failures + 1 if error else 0
            # One failure may be only a blink of Redis.
            self.failure = error if failures > 1 else ""
            if error:
                self._metrics.error("backup")
                log.error("The daily backup failed: %s", error)
            with suppress(StoreUnavailable):
                made_at = self._store.clock() - await _age_of_latest(folder)
                await self._store.upkeep.note_backup(max(0, made_at))
            pause = first_pause * 2 ** min(failures - 1, 16) if failures else 12 * first_pause
            await asyncio.sleep(min(pause, _LONGEST_PAUSE))

    async def _make(self, folder: BackupFolder) -> str:
        """Gives why it failed, if it did."""
        order = daily.Order(self._url, self._bot_id, str(folder.path))
        try:
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", daily.__name__),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            return f"Its process could not start: {error}"
        try:
            async with asyncio.timeout(_PATIENCE):
                output, _ = await child.communicate(msgspec.json.encode(order))
        except TimeoutError:
            return "It had not finished after two hours."
        finally:
            if child.returncode is None:
                child.terminate()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_STOPPING_SECONDS):
                        await child.wait()
        last_line = output.decode(errors="replace").strip().rpartition("\n")[2]
        if child.returncode:
            return last_line or f"Its process ended with status {child.returncode}."
        log.info("Made the daily backup", extra={"file": last_line})
        return ""


async def _age_of_latest(folder: BackupFolder) -> float:
    """One that a wrong clock has dated ahead does not count."""
    ages = (time.time() - date for date in (await asyncio.to_thread(folder.dates)).values())
    return min((age for age in ages if age >= 0), default=inf)
