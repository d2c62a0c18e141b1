"""Measures tgbot's speed beside stock PTB, aiogram and bare aiohttp."""

import argparse
import asyncio
import importlib.util
import os
import platform
import signal
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import uvloop

from tools.bench import speed
from tools.bench.arena import Arena
from tools.bench.backups import backups
from tools.bench.figures import Figure, tabulate
from tools.bench.live import live
from tools.bench.operating import operator
from tools.bench.plan import FULL, QUICK, Plan
from tools.bench.profiling import profile
from tools.bench.sockets import sockets
from tools.bench.whole_games import whole_games

PARTS = {
    "cpu": speed.cpu,
    "latency": speed.latency,
    "idle": speed.idle,
    "operator": operator,
    "live": live,
    "sockets": sockets,
    "backups": backups,
    "games": whole_games,
}


async def measure(plan: Plan, parts: Sequence[str]) -> list[Figure]:
    async with AsyncExitStack() as stack:
        arena = Arena(plan, stack)
        return [figure for part in parts for figure in await PARTS[part](arena)]


async def _run(plan: Plan, parts: Sequence[str], profile_file: Path | None) -> None:
    # Unwinding ends the bots and servers, which a plain death would leave running.
    this_task = asyncio.current_task()
    assert this_task is not None
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, this_task.cancel)
    print(
        f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start, "
        f"Python {platform.python_version()}",
        flush=True,
    )
    if parts:
        print(f"\n{tabulate(await measure(plan, parts))}", flush=True)
    if profile_file:
        async with AsyncExitStack() as stack:
            print(f"\n{await profile(Arena(plan, stack), profile_file)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument(
        "--only", action="append", choices=PARTS, help="run this part; may be given again"
    )
    parser.add_argument("--quick", action="store_true", help="fewer tables and rounds")
    parser.add_argument(
        "--profile",
        type=lambda text: Path(text).absolute(),
        metavar="FILE",
        help="profile the bot under the CPU load; other parts run only if named",
    )
    options = parser.parse_args()
    parts = options.only or ([] if options.profile else list(PARTS))
    if sys.platform != "linux":
        parser.error("CPU time is read from /proc, so this needs Linux")
    if "cpu" in parts and importlib.util.find_spec("aiogram") is None:
        parser.error("aiogram is not installed; `make bench` installs it")
    if options.profile and (options.profile.is_dir() or not options.profile.parent.is_dir()):
        parser.error("--profile needs the name of a file in a folder that exists")
    try:
        uvloop.run(_run(QUICK if options.quick else FULL, parts, options.profile))
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit("Stopped.")


if __name__ == "__main__":
    main()
