"""The processes that are measured. CPU time is read from /proc, so this needs Linux."""

import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_CHECKOUT = Path(__file__).parents[2]


def memory_of(pid: int, figure: str) -> int:
    """In bytes. `figure` is a line of the process's status, such as VmRSS."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return 1024 * int(dict(line.split(":", 1) for line in lines)[figure].split()[0])


def cpu_seconds(pid: int) -> float:
    """User and system time of all its threads and children, running or ended."""
    ticks: dict[int, int] = {}
    children = defaultdict(list)
    for process in (int(each.name) for each in Path("/proc").iterdir() if each.name.isdigit()):
        with suppress(OSError):
            fields = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()
            ticks[process] = sum(map(int, fields[11:15]))
            children[int(fields[1])].append(process)

    def with_children(process: int) -> int:
        return ticks[process] + sum(map(with_children, children[process]))

    return with_children(pid) / os.sysconf("SC_CLK_TCK")


@contextmanager
def python_process(
    name: str, arguments: Sequence[str], folder: Path, settings: Mapping[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a module of this checkout, away from the user's `.env`, settings and proxies."""
    inherited = {
        variable: value
        for variable, value in os.environ.items()
        if not variable.startswith("TGBOT_") and not variable.lower().endswith("_proxy")
    }
    log = folder / "output.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", *arguments],
            cwd=folder,
            env={**inherited, "PYTHONPATH": str(_CHECKOUT), **settings},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        if complaints := log.read_text():
            print(f"{name} logged:\n{complaints[-3000:]}", file=sys.stderr)
