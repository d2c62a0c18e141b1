"""A turn's deadline, which the apps count down by themselves.

The clock starts only when a message is delivered, so screens leave the moment open until then.
"""

import re

from tgbot.caches import short_lived
from tgbot.i18n.words import Words
from tgbot.screens.screen import duration
from tgbot.tables.timing import HOUR, MINUTE

_OPEN = re.compile('<tg-time unix="1" format="([rT])">[^<]*</tg-time>')


def _moment(words: Words, unix: int, form: str, seconds: float) -> str:
    """Older apps show the text, which is the time left at the writing."""
    return f'<tg-time unix="{unix}" format="{form}">{duration(words, seconds)}</tg-time>'


@short_lived(256)
def deadline_line(words: Words, seconds: float, counts_down: bool = True) -> str:
    """An app words a countdown in its own language, so no word of ours stands beside one."""
    if counts_down:
        return "⏱ " + _moment(words, 1, "r", seconds)
    # Translators: {time} is a time of day, or in older apps a duration.
    return "⏱ " + words.say("Deadline: {time}", time=_moment(words, 1, "T", seconds))


def with_deadline(text: str, words: Words, now: float, left: float) -> str:
    unit = HOUR if left > 2 * HOUR else MINUTE if left > 2 * MINUTE else 1
    unix, seconds = int(now + left), round(left / unit) * unit
    return _OPEN.sub(lambda found: _moment(words, unix, found[1], seconds), text)
