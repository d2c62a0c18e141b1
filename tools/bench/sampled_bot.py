"""`tgbot run` with a sampling profiler: SIGUSR1 starts it, SIGUSR2 writes the file named.

Sampling does not inflate small functions as cProfile does. Each line of the file is a stack and
its microseconds of CPU: the "folded" format that speedscope and flamegraph.pl read.
"""

import signal
import sys
import time
from collections import Counter
from pathlib import Path
from types import FrameType

from tgbot import cli

_INTERVAL = 0.002


class Sampler:
    """Of the main thread alone."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._microseconds: Counter[str] = Counter()
        self._since = 0

    def start(self, *_: object) -> None:
        signal.signal(signal.SIGPROF, self._sample)
        self._wind_up()

    def stop(self, *_: object) -> None:
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        draft = self._file.with_name(f"{self._file.name}.part")
        draft.write_text("".join(f"{stack} {each}\n" for stack, each in self._microseconds.items()))
        draft.replace(self._file)

    def _wind_up(self) -> None:
        self._since = time.thread_time_ns()
        signal.setitimer(signal.ITIMER_PROF, _INTERVAL)

    def _sample(self, _: int, frame: FrameType | None) -> None:
        spent = (time.thread_time_ns() - self._since) // 1000
        # Python takes signals on entering a function, so the time was spent in its caller.
        if frame and frame.f_back and frame.f_lineno == frame.f_code.co_firstlineno:
            frame = frame.f_back
        names = []
        while frame:
            names.append(f"{frame.f_globals.get('__name__')}:{frame.f_code.co_qualname}")
            frame = frame.f_back
        self._microseconds[";".join(reversed(names))] += spent
        self._wind_up()


if __name__ == "__main__":
    sampler = Sampler(Path(sys.argv[1]))
    signal.signal(signal.SIGUSR1, sampler.start)
    signal.signal(signal.SIGUSR2, sampler.stop)
    sys.exit(cli.main(["run"]))
