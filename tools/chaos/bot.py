"""The bot, with a change for a run in which scripts stand for people.

With the rates lifted it would trust a move that is typed in the very second in which a new auction
is shown.
"""

import sys
from unittest.mock import patch

from tgbot.__main__ import run as run_command
from tgbot.reception.limits import Limits


def run() -> int:
    with patch.object(Limits, "serves_people", lambda *_: True):
        return run_command()


if __name__ == "__main__":
    sys.exit(run())
