"""Backing up, restoring and erasing among very many finished games."""

import asyncio
import os
import shlex
import sys
import tempfile
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import yaml
from redis import Redis

from tests.support.redis_server import RedisServer
from tgbot.admin.access import console
from tgbot.settings import Settings
from tools.bench.arena import Arena, progress
from tools.bench.contenders import Tgbot
from tools.bench.figures import Figure
from tools.bench.finished_games import KEENEST, seed_finished_games
from tools.bench.processes import memory_of

_COMPOSE = Path(__file__).parents[2] / "deploy/compose.yaml"
_LOOK_SECONDS = 0.02
_PLAYERS_MEANWHILE = 4


class Run(NamedTuple):
    """Memory is in bytes."""

    backup_blocks: float
    erasure_blocks: float
    redis_before: int
    redis_growth: float
    backup_memory: int
    restore_memory: int
    replace_memory: int
    logs_missing: int
    backup_seconds: float
    restore_seconds: float


async def backups(arena: Arena) -> list[Figure]:
    games = arena.plan.finished_games
    few, many = await _measure(arena, games // 10), await _measure(arena, games)
    name, growth = f"{games:,} games", f"{games:,} games to {games // 10:,}"
    return [
        Figure(f"{name}: Redis's memory", many.redis_before / 1e6, "MB"),
        Figure(f"{name}: Redis's longest call in a backup", many.backup_blocks, "ms", 50),
        Figure(f"{name}: Redis's longest call in an erasure", many.erasure_blocks, "ms", 50),
        Figure(f"{name}: Redis's memory in a backup, to before", many.redis_growth, "×", 1.2),
        Figure(f"{name}: memory of backup", many.backup_memory / 1e6, "MB"),
        Figure(f"Memory of backup: {growth}", many.backup_memory / few.backup_memory, "×", 1.5),
        Figure(f"Memory of restore: {growth}", many.restore_memory / few.restore_memory, "×", 1.5),
        Figure("The same with --replace", many.replace_memory / few.replace_memory, "×", 1.5),
        Figure(f"{name}: logs missing in a Redis of Compose's size", many.logs_missing, at_most=0),
        Figure(f"{name}: a backup takes", many.backup_seconds, "s"),
        Figure(f"{name}: a restore takes", many.restore_seconds, "s"),
    ]


async def _measure(arena: Arena, games: int) -> Run:
    bot, clock = await arena.new_bot(arena.plan.few_tables), asyncio.get_running_loop().time
    redis, prefix = bot.redis.client(), f"tgbot:{bot.telegram.bot.id}:"
    # A rewrite of Redis's own would be taken for the backup's doing.
    redis.config_set("auto-aof-rewrite-percentage", 0)
    progress(f"storing {games:,} finished games")
    await asyncio.to_thread(seed_finished_games, redis, prefix, games)
    settings = Settings(token=bot.telegram.token, redis_url=bot.redis.url)
    with tempfile.TemporaryDirectory(prefix="tgbot-bench-") as folder:
        file = Path(folder, "backup")
        progress("backing up")
        before, began = redis.info("memory"), clock()
        backing_up = asyncio.ensure_future(_peak_of(settings, "backup", file))
        backup_blocks, growth = await _watch(bot, redis, backing_up)
        backup_seconds = clock() - began

        progress("erasing")
        async with console(settings) as opened:
            erasure_blocks, _ = await _watch(bot, redis, opened.tables.erase(KEENEST))
        bot.process.kill()
        bot.redis.kill()

        progress("restoring")
        _, *options = shlex.split(
            yaml.safe_load(_COMPOSE.read_text())["services"]["redis"]["command"]
        )
        with RedisServer(Path(folder, "redis"), *options) as target:
            settings, began = Settings(token=settings.token, redis_url=target.url), clock()
            restore_memory = await _peak_of(settings, "restore", file)
            restore_seconds = clock() - began
            replace_memory = await _peak_of(settings, "restore", file, "--replace")
            names = {f"{prefix}log:g{number:07}".encode() for number in range(games)}
            missing = len(names - set(target.client().keys(f"{prefix}log:*")))
            # If it were killed, the child that rewrites its file would write on into the folder.
            target.stop()
    return Run(
        backup_blocks=backup_blocks,
        erasure_blocks=erasure_blocks,
        redis_before=before["used_memory"],
        redis_growth=growth,
        backup_memory=backing_up.result(),
        restore_memory=restore_memory,
        replace_memory=replace_memory,
        logs_missing=missing,
        backup_seconds=backup_seconds,
        restore_seconds=restore_seconds,
    )


async def _watch(bot: Tgbot, redis: Redis, work: Awaitable[object]) -> tuple[float, float]:
    """Redis's longest call in ms, and its greatest growth, while the work and some games go on."""
    redis.config_set("slowlog-log-slower-than", 500, "slowlog-max-len", 10**6)
    redis.slowlog_reset()
    before, growth, task = redis.info("memory"), 1.0, asyncio.ensure_future(work)

    async def play() -> None:
        while not task.done():
            await bot.play()

    playing = asyncio.gather(*(play() for _ in range(_PLAYERS_MEANWHILE)))
    while not task.done():
        now = redis.info("memory")
        growth = max(growth, *(now[of] / before[of] for of in ("used_memory", "used_memory_rss")))
        await asyncio.wait([task], timeout=_LOOK_SECONDS)
    await asyncio.gather(playing, task)
    return max((call["duration"] for call in redis.slowlog_get(-1)), default=0) / 1000, growth


async def _peak_of(settings: Settings, *arguments: str | Path) -> int:
    """The most memory that this `tgbot` command ever held."""
    inherited = {name: text for name, text in os.environ.items() if "TGBOT_" not in name}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tgbot", *arguments),
        env=inherited | {"TGBOT_TOKEN": settings.token, "TGBOT_REDIS_URL": settings.redis_url},
        cwd=Path(arguments[1]).parent,
        stdout=asyncio.subprocess.DEVNULL,
    )
    peak = 0
    while process.returncode is None:
        with suppress(OSError, KeyError):
            peak = memory_of(process.pid, "VmHWM")
        await asyncio.sleep(_LOOK_SECONDS)
    if process.returncode:
        raise RuntimeError(f"tgbot {arguments[0]} failed")
    return peak
