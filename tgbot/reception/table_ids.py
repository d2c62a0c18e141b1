"""Ids that come out the same each time, so that what must be opened once cannot be twice."""

import hmac
from base64 import urlsafe_b64encode

from tgbot.reception.callers import Caller
from tgbot.store.store import Store
from tgbot.store.tables import Succession
from tgbot.tables.ids import TableId


class TableIds:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def last_of(self, series: str) -> Succession:
        """For opening the next of a series, of which two must not be opened at once."""
        name = await self.own_id(series)
        return Succession(name, await self._store.tables.successor(name))

    async def own_id(self, purpose: str) -> TableId:
        secret = await self._store.learners.secret()
        digest = hmac.digest(secret, purpose.encode(errors="replace"), "sha256")
        return TableId("L" + urlsafe_b64encode(digest)[:7].decode())

    async def id_for(self, caller: Caller) -> TableId | None:
        """For a table that takes no place, which would keep a repeated update from opening another.

        None if this action's table has been dealt already.
        """
        table_id = await self.own_id(caller.action)
        return None if await self._store.logs.opening(table_id) else table_id
