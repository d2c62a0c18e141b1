"""`tgbot run` for players who stand still while the other contenders have their rounds.

All its waits for a person are stretched, so it sees people who answer in good time. The double-tap
guard, which lifted rates would switch off, is given as the first argument.
"""

import sys

from tgbot.launch import run_bot, run_loop
from tgbot.logs import configure_logging
from tgbot.service import Tuning
from tgbot.settings import load_settings
from tgbot.tables.timing import Timing
from tools.bench.plan import STRETCH

_WAITS = ("slow_turn", "attention", "lift", "lifting_ends")


def main() -> None:
    settings = load_settings()
    configure_logging(settings.log_level, settings.log_format, settings.secrets())
    waits = {name: STRETCH * getattr(Timing, name) for name in _WAITS}
    timing = Timing(default_turn=settings.turn_seconds, **waits)
    run_loop(run_bot(settings, Tuning(timing, tap_guard=float(sys.argv[1]))))


if __name__ == "__main__":
    main()
