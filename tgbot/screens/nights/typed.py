"""Reading what follows /night: a game, a city for the time zone, and a day and time."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from tgbot.i18n._times import When, read_when
from tgbot.i18n._zones import find_zone
from tgbot.screens.titles import find_game

_LONGEST = 100
_WORDS_IN_A_NAME = 3


class TypedNight(NamedTuple):
    game: str
    time_zone: str
    when: When


def read_night(text: str, time_zone: str, now_in: Callable[[str], datetime]) -> TypedNight | None:
    """Each part may be left out. None if something cannot be read."""
    if len(text) > _LONGEST:
        return None
    words = text.split()
    game, zone = _take(words, find_game), _take(words, find_zone)
    when = read_when(" ".join(words), now_in(zone or time_zone))
    return when and TypedNight(game, zone, when)


def _take(words: list[str], find: Callable[[str], str | None]) -> str:
    """The longest run of words that is a name is taken out."""
    for length in range(_WORDS_IN_A_NAME, 0, -1):
        for start in range(len(words) - length + 1):
            if found := find(" ".join(words[start : start + length]).strip(",،")):
                del words[start : start + length]
                return found
    return ""
