"""The operator's commands over many tables, and what they do to a game meanwhile."""

import asyncio
import os
import sys
import time
from statistics import median

from tools.bench.arena import Arena, progress
from tools.bench.contenders import Tgbot
from tools.bench.figures import Figure


async def _run(bot: Tgbot, command: str) -> tuple[float, float]:
    """The command's seconds, and the longest that a press waited for its answer during them."""
    settings = {"TGBOT_TOKEN": bot.telegram.token, "TGBOT_REDIS_URL": bot.redis.url}
    began, longest = time.monotonic(), 0.0
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tgbot", command),
        env=os.environ | settings,
        stdout=asyncio.subprocess.DEVNULL,
    )
    ended = asyncio.create_task(_ended_at(process))
    while not ended.done():
        press = await bot.play()
        longest = max(longest, press.answered_at - press.delivered_at)
    if process.returncode:
        raise RuntimeError(f"tgbot {command} failed")
    return ended.result() - began, longest


async def _ended_at(process: asyncio.subprocess.Process) -> float:
    await process.wait()
    return time.monotonic()


async def operator(arena: Arena) -> list[Figure]:
    plan, figures = arena.plan, []
    few, many = await arena.bot(plan.few_tables), await arena.bot(plan.many_tables)
    for command in ("tables", "stats"):
        progress(f"tgbot {command}")
        rounds = [
            (await _run(few, command), await _run(many, command))
            for _ in range(min(3, plan.rounds))
        ]
        ratio = median(large[0] / small[0] for small, large in rounds)
        sizes = f"{plan.many_tables:,} tables to {plan.few_tables:,}"
        longest = 1000 * max(large[1] for _, large in rounds)
        figures += [
            Figure(f"tgbot {command}: {sizes}", ratio, "×", at_most=12),
            Figure(f"tgbot {command}: the slowest press meanwhile", longest, "ms"),
        ]
    return figures
