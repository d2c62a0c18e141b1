"""The bot with a commit that reports success even when Redis refused it or was away.

A chaos run against this bot must fail. If it passed, it would prove nothing about the real one.
"""

import sys
from contextlib import suppress
from typing import Any
from unittest.mock import patch

from tgbot.cli import main
from tgbot.store.connection import StoreUnavailable
from tgbot.store.records import AnyTable
from tgbot.store.tables import Committed, Loaded, Rejected, TableStore

_commit = TableStore.commit


async def hopeful_commit(
    store: TableStore, table: AnyTable, base: Loaded | None, *rest: Any, **options: Any
) -> Committed | Rejected:
    # Lobbies are spared, so that there are games to spoil.
    if base is None or base.table.state is None:
        return await _commit(store, table, base, *rest, **options)
    with suppress(StoreUnavailable):
        if isinstance(stored := await _commit(store, table, base, *rest, **options), Committed):
            return stored
    return Committed([], base.board)


if __name__ == "__main__":
    with patch.object(TableStore, "commit", hopeful_commit):
        sys.exit(main())
