"""What differs between two frames. `static/patches.js` applies it."""

import zlib
from functools import lru_cache
from typing import Any

import msgspec


class Patcher:
    """Turns one socket's frames into what is sent: the first whole, and the rest as patches."""

    def __init__(self) -> None:
        # Compressed, since it is the largest thing that an idle page holds.
        self._last = b""

    def message_for(self, frame: bytes) -> bytes:
        message, self._last = _step(self._last, frame)
        return message


# Spectators take the same steps, one page after the other, so a whole playback must fit.
@lru_cache(maxsize=64)
def _step(packed_before: bytes, frame: bytes) -> tuple[bytes, bytes]:
    """What to send, and what to keep."""
    packed = zlib.compress(frame, level=1)
    if not packed_before:
        return frame, packed
    before, after = map(msgspec.json.decode, (zlib.decompress(packed_before), frame))
    return msgspec.json.encode([_changes(before, after)]), packed


def _changes(before: Any, after: Any) -> Any:
    """The changes to an old value's parts, by position; or else the new value.

    An object's parts are counted in the order of their names. A list may grow.
    """
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        before, after = ([each[name] for name in sorted(each)] for each in (before, after))
    elif not (isinstance(before, list) and isinstance(after, list) and len(before) <= len(after)):
        # Wrapped, or it would be taken for changes.
        return [after] if isinstance(after, dict | list) else after
    return {
        at: _changes(before[at] if at < len(before) else None, part)
        for at, part in enumerate(after)
        if at >= len(before) or part != before[at]
    }
