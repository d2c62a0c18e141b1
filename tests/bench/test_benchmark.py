"""The benchmark still runs against the bot. Nothing here depends on how fast the machine is."""

import subprocess
import sys
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from tools.bench.__main__ import PARTS, measure
from tools.bench.arena import Arena
from tools.bench.figures import Figure, tabulate
from tools.bench.plan import Plan
from tools.bench.processes import cpu_seconds
from tools.bench.profiling import profile, summary

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")

TINY = Plan(
    few_tables=20,
    many_tables=40,
    in_flight=8,
    presses_a_second=40,
    rounds=1,
    speed_rounds=1,
    cpu_seconds=0.5,
    latency_seconds=0.5,
    idle_seconds=0.1,
    profile_seconds=1,
    whole_games=1,
    pages=40,
    finished_games=100,
    api_delay=0.001,
    tap_guard=0.01,
    baselines=("stock PTB", "bare aiohttp"),
)


# It starts some twenty processes.
@pytest.mark.timeout(900)
async def test_every_part_gives_its_figures():
    figures = await measure(TINY, list(PARTS))

    judged = [figure for figure in figures if figure.verdict]
    *timed, live_table, finished_game, messages = judged
    assert [figure.name for figure in timed] == [
        "CPU: tgbot to stock PTB",
        "CPU: tgbot to bare aiohttp",
        "CPU: 40 tables to 20",
        "Press to answer, p99: tgbot, 20 tables",
        "Press to answer, p99: tgbot, 40 tables",
        "Press to answer, p99: tgbot to bare aiohttp",
        "Press to answer, p99: 40 tables to 20",
        "Idle CPU: tgbot, 40 tables",
        "tgbot tables: 40 tables to 20",
        "tgbot stats: 40 tables to 20",
        "40 pages: the one to the other",
        "40 pages: memory to that of a tenth as many",
        "The same beside 8 sockets of pings",
        "The same beside 8 sockets of pings after a hello",
        "The same beside 8 sockets of nonsense",
        "The same beside 8 sockets of nothing",
        "100 games: Redis's longest call in a backup",
        "100 games: Redis's longest call in an erasure",
        "100 games: Redis's memory in a backup, to before",
        "Memory of backup: 100 games to 10",
        "Memory of restore: 100 games to 10",
        "The same with --replace",
        "100 games: logs missing in a Redis of Compose's size",
    ]
    assert timed[-1].value == 0
    # One game says nothing of the targets, which are for the mean of many.
    assert live_table.value > finished_game.value > 0
    assert messages.at_most / 2 < messages.value <= messages.at_most


async def test_a_profile_finds_the_bots_own_code(tmp_path):
    file = tmp_path / "bot.folded"
    async with AsyncExitStack() as stack:
        report = await profile(Arena(TINY, stack), file)

    assert "tgbot.chat." in file.read_text()
    assert "ms per move" in report


async def test_a_press_that_stored_no_move_stops_the_run():
    async with AsyncExitStack() as stack:
        bot = await Arena(replace(TINY, cpu_seconds=0.1), stack).bot(10)
        await bot.check_moves()
        bot.moves_seen += 1
        with pytest.raises(RuntimeError, match="moves were pressed"):
            await bot.check_moves()


def test_cpu_counts_a_child_that_still_runs():
    burn = "import time\nwhile time.process_time() < 0.5: pass\nprint(flush=True)\ninput()"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {burn!r}])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", parent], **pipes) as process:
        process.stdout.readline()
        assert cpu_seconds(process.pid) > 0.4
        process.communicate(b"\n")


def test_a_sample_belongs_to_its_innermost_known_layer():
    folded = "tgbot.chat.api:call;aiohttp.client:send;asyncio.tasks:wait 600000\nuvloop:run 100000"

    rows = [line.split("|")[1:-1] for line in summary(folded, 1, 2).splitlines()[2:5]]

    assert [[cell.strip() for cell in row] for row in rows] == [
        ["HTTP client", "60.0%", "1.200"],
        ["result pictures, and the profiler itself", "30.0%", "0.600"],
        ["event loop and sockets", "10.0%", "0.200"],
    ]


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [
        (Figure("ratio", 1.0, at_most=1.0), "met"),
        (Figure("ratio", 1.001, at_most=1.0), "MISSED"),
        (Figure("time", 24.9, "ms", under=25), "met"),
        (Figure("time", 25, "ms", under=25), "MISSED"),
        (Figure("for comparison", 3), ""),
    ],
)
def test_a_figure_is_printed_with_its_verdict(figure, verdict):
    assert tabulate([figure]).splitlines()[-1].split("|")[-2].strip() == verdict
