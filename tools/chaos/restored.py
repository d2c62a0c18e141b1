"""The backup from the middle of the run, restored on a new Redis and played to its end."""

import asyncio
import signal
import time
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from tests.support.finishing import finish_table
from tests.support.redis_server import RedisServer, wait_until
from tgbot.playground.telegram import StandIn
from tgbot.tables.log import LogDoesNotReplay, replay
from tgbot.tables.model import Ending
from tools.chaos import audit
from tools.chaos.audit import Breach, Findings
from tools.chaos.groupless import Class
from tools.chaos.stored import Stored
from tools.chaos.workers import hire

_TABLES_AT_ONCE = 10


async def play_restored(
    backup: Path, telegram: StandIn, classes: Sequence[Class], patience: float, findings: Findings
) -> None:
    folder = backup.parent / "restored"
    async with AsyncExitStack() as stack:
        server = stack.enter_context(RedisServer(folder / "redis"))
        (worker,) = hire(1, "tools.chaos.bot", telegram, server.url, folder)
        if why_not := await worker.command("restore", backup):
            findings.breach(Breach.NOT_RESTORED, why_not)
            return
        stored = Stored(server, telegram.bot.id)
        tables = stored.redis.smembers(stored.prefix + "live")
        reopened = [each for each in classes if _has_a_contest(stored, each.teacher.id)]
        findings.restored.update({"tables": len(tables), "contests": len(reopened)})
        findings.restored["nights"] = len(stored.nights_under_way())
        stack.push_async_callback(worker.stop, signal.SIGKILL)
        await worker.start()

        # The players share this process with the stand-in, which must stay free to answer.
        few_at_once = asyncio.Semaphore(_TABLES_AT_ONCE)

        async def finish(table_id: str) -> None:
            try:
                async with few_at_once:
                    await finish_table(telegram, stored.redis, stored.prefix, table_id, patience)
            except TimeoutError:
                findings.breach(Breach.STUCK, f"table {table_id}, after the restore")

        await asyncio.gather(*map(finish, tables))
        # A night opens its further rounds.
        tried, last_opened = set(tables), time.monotonic()
        while (nights := stored.nights_under_way()) and time.monotonic() < last_opened + patience:
            if fresh := stored.redis.smembers(stored.prefix + "live") - tried:
                await asyncio.gather(*map(finish, fresh))
                tried, last_opened = tried | fresh, time.monotonic()
            await asyncio.sleep(0.2)
        for night in nights:
            findings.breach(Breach.STUCK, f"night {night}, after the restore")
        try:
            async with asyncio.timeout(patience):
                await asyncio.gather(*(each.end_restored() for each in reopened))
        except TimeoutError:
            findings.breach(Breach.STUCK, "a contest, after the restore")
        with suppress(TimeoutError):
            await asyncio.to_thread(wait_until, lambda: not stored.left_over(), "tidy", patience)
        await worker.stop(signal.SIGTERM)
        findings.logged_errors += worker.logged_errors()
        _audit(stored, tables, findings)


def _has_a_contest(stored: Stored, teacher: int) -> bool:
    contest = stored.redis.get(f"{stored.prefix}contest_at:{teacher}:0")
    return stored.redis.hget(f"{stored.prefix}contest:{contest}", "ended") == "0"


def _audit(stored: Stored, were_live: set[str], findings: Findings) -> None:
    """Each game counts once, whether it ended before the backup, during it or after the restore."""
    finished = {}
    for table_id in stored.names("log:"):
        try:
            table = deque(replay(stored.log(table_id)), maxlen=1)[0].table
        except LogDoesNotReplay:
            findings.breach(Breach.MISLOGGED, f"table {table_id}, after the restore")
        else:
            if table.ending is Ending.FINISHED:
                finished[table_id] = table
    findings.restored["tables finished"] = len(were_live & finished.keys())
    for table_id in were_live - finished.keys():
        findings.breach(Breach.STUCK, f"table {table_id} has no result, after the restore")
    counted, before = {}, findings.standings
    for chat in stored.names("standings:"):
        counted |= stored.standings(chat)
    audit.check_standings(finished.values(), counted, findings)
    findings.restored["standings"], findings.standings = findings.standings - before, before
    for name in stored.left_over():
        findings.breach(Breach.LEFT_OVER, f"{name}, after the restore")
