"""Where the bot's CPU goes under the CPU load."""

import signal
from collections import Counter
from pathlib import Path

from tools.bench.arena import Arena, progress
from tools.bench.figures import markdown_table
from tools.bench.loads import keep_in_flight
from tools.bench.plan import PATIENCE
from tools.bench.sampled_bot import COLLECTOR

_UNSAMPLED = "result pictures, and the profiler itself"
_LOOP = "event loop and sockets"
# A sample belongs to the innermost frame whose name begins like one of these.
_AREAS = {
    "garbage collection": (COLLECTOR,),
    "HTTP client": ("aiohttp", "yarl", "multidict", "tgbot.chat.transport", "tgbot.chat.direct"),
    "PTB": ("telegram",),
    "screens and words": ("tgbot.screens", "tgbot.i18n", "babel"),
    "store and Redis client": ("tgbot.store", "redis"),
    "rules and tables": ("tgbot.games", "tgbot.tables", "tgbot.hosting", "openskill"),
    "metrics": ("prometheus_client", "tgbot.metrics"),
    "handlers and delivery": ("tgbot.chat",),
}
_FUNCTIONS_SHOWN = 15


async def profile(arena: Arena, file: Path) -> str:
    """Write the profile to `file`, and return its summary."""
    plan = arena.plan
    file.write_text("")  # noqa: ASYNC240
    bot = await arena.new_bot(plan.few_tables, ("tools.bench.sampled_bot", str(file)))
    progress("profiling")
    began = bot.cpu_seconds()
    bot.process.send_signal(signal.SIGUSR1)
    cost = await keep_in_flight(bot, plan.in_flight, plan.profile_seconds)
    seconds = bot.cpu_seconds() - began
    bot.process.send_signal(signal.SIGUSR2)
    return summary(await bot.telegram.until(file.read_text, PATIENCE), seconds, cost.bot)


def summary(folded: str, seconds: float, ms_per_move: float) -> str:
    """`seconds` is all the CPU that the bot used, in other threads and processes too."""
    areas: Counter[str] = Counter()
    functions: Counter[str] = Counter()
    for line in folded.splitlines():
        stack, _, microseconds = line.rpartition(" ")
        frames = stack.split(";")
        areas[_area_of(frames)] += int(microseconds)
        functions[frames[-1]] += int(microseconds)
    in_all = max(round(seconds * 1e6), areas.total())
    areas[_UNSAMPLED] = in_all - areas.total()

    def table(heading: str, spent: Counter[str]) -> str:
        shares = [(name, each / in_all) for name, each in spent.most_common(_FUNCTIONS_SHOWN)]
        return markdown_table(
            (heading, "share", "ms per move"),
            *((name, f"{share:.1%}", f"{share * ms_per_move:.3f}") for name, share in shares),
        )

    return f"{table('where', areas)}\n\n{table('innermost function', functions)}"


def _area_of(frames: list[str]) -> str:
    for frame in reversed(frames):
        for area, beginnings in _AREAS.items():
            if frame.startswith(beginnings):
                return area
    return _LOOP
