"""The benchmark's bot with a sampling profiler: SIGUSR1 starts it, SIGUSR2 writes the file named.

Sampling does not inflate small functions as cProfile does. Each line of the file is a stack and
its microseconds of CPU: the "folded" format that speedscope and flamegraph.pl read.
"""

import gc
import signal
import sys
import time
from collections import Counter
from pathlib import Path
from types import FrameType

from tools.bench import bot

COLLECTOR = "gc:collect"
_INTERVAL = 0.002


class Sampler:
    """Of the main thread alone."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._microseconds: Counter[str] = Counter()
        self._since = self._collecting_since = 0

    def start(self, *_: object) -> None:
        signal.signal(signal.SIGPROF, self._sample)
        gc.callbacks.append(self._time_collection)
        self._wind_up()

    def stop(self, *_: object) -> None:
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        gc.callbacks.remove(self._time_collection)
        draft = self._file.with_name(f"{self._file.name}.part")
        draft.write_text("".join(f"{stack} {each}\n" for stack, each in self._microseconds.items()))
        draft.replace(self._file)

    def _wind_up(self) -> None:
        self._since = time.thread_time_ns()
        signal.setitimer(signal.ITIMER_PROF, _INTERVAL)

    def _time_collection(self, phase: str, _: object) -> None:
        """Or else a collection would be blamed on whichever function set it off."""
        if phase == "start":
            self._collecting_since = time.thread_time_ns()
            return
        spent = time.thread_time_ns() - self._collecting_since
        self._microseconds[COLLECTOR] += spent // 1000
        self._since += spent

    def _sample(self, _: int, frame: FrameType | None) -> None:
        spent = (time.thread_time_ns() - self._since) // 1000
        if frame and frame.f_code is self._time_collection.__code__:
            # The collection is not booked yet, so this sample would count it twice.
            signal.setitimer(signal.ITIMER_PROF, _INTERVAL)
            return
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
    sampler = Sampler(Path(sys.argv.pop(1)))
    signal.signal(signal.SIGUSR1, sampler.start)
    signal.signal(signal.SIGUSR2, sampler.stop)
    bot.main()
