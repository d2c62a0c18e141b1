"""How deep a group's board lies under later messages, as far as the bot can tell."""

from collections import OrderedDict, deque

from tgbot.tables.ids import ChatId
from tgbot.tables.venues import Place

# About a phone's screen. A message takes its own lines, and two more for its frame.
_BURYING_LINES = 21
_FRAME_LINES = 2
_PLACES_REMEMBERED = 10_000


class Chatter:
    def __init__(self) -> None:
        self._seen: OrderedDict[tuple[ChatId, int], deque[tuple[int, int]]] = OrderedDict()

    def note(self, place: Place, message: int, lines: int) -> None:
        key = place.chat, place.topic
        self._seen.setdefault(key, deque(maxlen=_BURYING_LINES)).append((message, lines))
        self._seen.move_to_end(key)
        if len(self._seen) > _PLACES_REMEMBERED:
            self._seen.popitem(last=False)

    def buries(self, place: Place, board: int, ids_count: bool) -> bool:
        """Privacy mode hides most talk. Where the ids count one chat's messages, gaps show it."""
        seen = {
            id_: lines
            for id_, lines in self._seen.get((place.chat, place.topic), ())
            if id_ > board
        }
        hidden = max(seen) - board - len(seen) if seen and ids_count else 0
        depth = sum(seen.values()) + hidden + _FRAME_LINES * (len(seen) + hidden)
        return depth >= _BURYING_LINES
