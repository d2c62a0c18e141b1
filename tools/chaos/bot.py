"""The bot, with two changes for a run in which scripts stand for people.

With the rates lifted it would trust a move that is typed in the very second in which a new auction
is shown. And it would keep each ended contest for two minutes, in case that is undone.
"""

import sys
from unittest.mock import patch

from tgbot.__main__ import run as run_command
from tgbot.reception import contests
from tgbot.reception.limits import Limits


def run() -> int:
    with (
        patch.object(Limits, "serves_people", lambda *_: True),
        patch.object(contests, "UNDO_SECONDS", 3),
    ):
        return run_command()


if __name__ == "__main__":
    sys.exit(run())
