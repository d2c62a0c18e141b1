"""Where the `tgbot` command starts. A signal may come during the second that importing takes."""

import os
import signal
import sys


def run() -> int:
    # A server that is told to stop has done as it was told. Any other command has failed.
    serves = sys.argv[1:2] in (["run"], ["playground"])
    numbers = (signal.SIGINT, signal.SIGTERM)
    usual = [signal.signal(number, lambda *_: os._exit(0 if serves else 1)) for number in numbers]
    from tgbot.cli import main

    for number, handler in zip(numbers, usual, strict=True) if not serves else ():
        signal.signal(number, handler)
    return main()


if __name__ == "__main__":
    sys.exit(run())
