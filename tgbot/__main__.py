"""Where the `tgbot` command starts. A signal may come during the second that importing takes."""

import gc
import os
import signal
import sys


def run() -> int:
    # A server that is told to stop has done as it was told. Any other command has failed.
    serves = sys.argv[1:2] in (["run"], ["playground"])
    numbers = (signal.SIGINT, signal.SIGTERM)
    for number in numbers:
        signal.signal(number, lambda *_: os._exit(0 if serves else 1))
    # The networks are too small to share out, and idle threads would only take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing leaves little garbage, and looking for it took a third of the start.
    gc.disable()
    from tgbot.cli import main

    gc.freeze()
    gc.enable()
    if not serves:
        # All unwind, so that a restore puts the old data back, and a backup clears up.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        # Under nohup it is ignored, and stays so.
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    return main()


if __name__ == "__main__":
    sys.exit(run())
