"""Bots that keep no state: each answers a press and edits the pressed message.

Each is written as its library's manual would have it, runs on uvloop as tgbot does, logs nothing,
and builds its keyboard once.
"""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

# Long, so that a busy machine slows a baseline down instead of failing it.
TIMEOUT_SECONDS = 60
POLL_SECONDS = 25
ANSWER = "پیشنهاد شما: ۱۲"


class Brief(NamedTuple):
    """Where the stand-in is, and a real board to send."""

    api_url: str
    token: str
    html: str
    keyboard: dict[str, Any]

    def text_for(self, press_id: str) -> str:
        """Telegram refuses an edit that changes nothing."""
        return f"{self.html} {press_id[-6:]}"


def read_brief() -> Brief:
    return Brief(*json.loads(Path(sys.argv[1]).read_bytes()))
