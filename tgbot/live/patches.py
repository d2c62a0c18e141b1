"""What differs between two frames. `static/patches.js` applies it."""

from functools import lru_cache
from typing import Any

import msgspec


# The spectators of a table need the same patch, one after the other.
@lru_cache(maxsize=64)
def patch_between(before: bytes, after: bytes) -> bytes:
    changes = _changes(msgspec.json.decode(before), msgspec.json.decode(after))
    return msgspec.json.encode(["patch", changes])


def _changes(before: Any, after: Any) -> Any:
    """As a JSON merge patch, except that a list which has not shrunk is patched by its indexes."""
    if isinstance(before, list) and isinstance(after, list) and 0 < len(before) <= len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return after
    changed = {
        key: _changes(before.get(key), value)
        for key, value in after.items()
        if key not in before or before[key] != value
    }
    return changed | dict.fromkeys(before.keys() - after.keys())
