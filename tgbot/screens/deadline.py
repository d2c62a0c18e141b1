"""A turn's deadline, which the apps count down by themselves.

The clock starts only when a message is delivered, so screens leave the moment open until then.
"""

import re

from tgbot.i18n.words import Words
from tgbot.screens.screen import duration
from tgbot.tables.timing import HOUR, MINUTE

_OPEN = re.compile('<tg-time unix="1" format="r">[^<]*</tg-time>')


def _moment(words: Words, unix: int, seconds: float) -> str:
    """Older apps show the text, which is the time left at the writing."""
    return f'<tg-time unix="{unix}" format="r">{duration(words, seconds)}</tg-time>'


def deadline_line(words: Words, seconds: float) -> str:
    # Translators: {time} is a duration, or in newer apps a countdown such as "in 40 seconds".
    return "⏱ " + words.say("Deadline: {time}", time=_moment(words, 1, seconds))


def with_deadline(text: str, words: Words, now: float, left: float) -> str:
    unit = HOUR if left > 2 * HOUR else MINUTE if left > 2 * MINUTE else 1
    return _OPEN.sub(lambda _: _moment(words, int(now + left), round(left / unit) * unit), text)
