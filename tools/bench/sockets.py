"""What sockets that misbehave at the live table do to a press in the chat."""

import asyncio
import json
import resource
import sys
from itertools import chain
from pathlib import Path

from tests.support import pouring
from tests.support.pages import page_key
from tgbot.playground.telegram.mini_app import launch_data
from tools.bench.arena import Arena, progress
from tools.bench.contenders import Tgbot
from tools.bench.figures import Figure
from tools.bench.loads import press_at_rate
from tools.bench.processes import memory_of
from tools.bench.speed import p99

_SOCKETS = 8
_MEMORY_TO_SPARE = 200 * 10**6
# A name, what is poured, and whether a valid hello comes first.
_FLOODS = (
    ("pings", "pings", False),
    ("pings after a hello", "pings", True),
    ("nonsense", "nonsense", False),
    ("nothing", "nothing", False),
)


async def sockets(arena: Arena) -> list[Figure]:
    plan = arena.plan
    bot = await arena.new_bot(plan.few_tables, with_pages=True)
    cap = memory_of(bot.process.pid, "VmData") + _MEMORY_TO_SPARE
    resource.prlimit(bot.process.pid, resource.RLIMIT_DATA, (cap, cap))
    onlooker, key = bot.telegram.add_person("Eve"), page_key(bot.parties.pop().board)
    hello = json.dumps({"launch": launch_data(bot.telegram.token, onlooker, key), "table": key})

    async def presses(seed: int) -> list[float]:
        return await press_at_rate(bot, rate, plan.latency_seconds, seed)

    # A machine that is short of CPU anyway would hide what the sockets add.
    rate, quiet, beside = plan.presses_a_second // 4, [], {name: [] for name, *_ in _FLOODS}
    for number in range(plan.rounds):
        progress(f"sockets, round {number + 1} of {plan.rounds}")
        quiet.append(await presses(number))
        for name, kind, greets in _FLOODS:
            flood = await _start(bot, kind, plan.latency_seconds + 0.2, hello * greets)
            beside[name].append(await presses(number))
            if await flood.wait():
                raise RuntimeError(f"the sockets that pour {name} failed")
    await bot.check_moves()
    alone = p99([*chain(*quiet)])
    return [
        Figure("Press to answer, p99, with no sockets", alone, "ms", rounds=[*map(p99, quiet)]),
        *(
            Figure(
                f"The same beside {_SOCKETS} sockets of {name}",
                p99([*chain(*rounds)]) / alone,
                "×",
                at_most=3,
                rounds=[
                    p99(each) / p99(without) for each, without in zip(rounds, quiet, strict=True)
                ],
            )
            for name, rounds in beside.items()
        ),
    ]


async def _start(bot: Tgbot, kind: str, seconds: float, hello: str) -> asyncio.subprocess.Process:
    arguments = map(str, (bot.port, kind, _SOCKETS, seconds, hello))
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", pouring.__name__, *arguments),
        cwd=Path(__file__).parents[2],
        stdout=asyncio.subprocess.PIPE,
    )
    await process.stdout.readline()
    return process
