"""The bot with a commit that reports success even when Redis refused it or was away.

A chaos run against this bot must fail. If it passed, it would prove nothing about the real one.
"""

import sys
from contextlib import suppress
from typing import Any
from unittest.mock import patch

from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.tables import Commit, Committed, Loaded, Rejected, TableStore
from tools.chaos.bot import run

_commit = TableStore.commit


async def hopeful_commit(
    store: TableStore, commit: Commit, base: Loaded | None, lease_seconds: float
) -> Any:
    # Lobbies are spared, so that there are games to spoil.
    if base is None or base.table.state is None:
        return await _commit(store, commit, base, lease_seconds)
    with suppress(StoreUnavailable):
        if not isinstance(stored := await _commit(store, commit, base, lease_seconds), Rejected):
            return stored
    return Committed([], 0)


if __name__ == "__main__":
    with patch.object(TableStore, "commit", hopeful_commit):
        sys.exit(run())
