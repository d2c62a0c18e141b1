"""What differs between two frames. `static/patches.js` applies it."""

from functools import lru_cache
from typing import Any

import msgspec


# The spectators of a table need the same patch, one after the other.
@lru_cache(maxsize=64)
def patch_between(before: bytes, after: bytes) -> bytes:
    changes = _changes(msgspec.json.decode(before), msgspec.json.decode(after))
    return msgspec.json.encode([changes])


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
