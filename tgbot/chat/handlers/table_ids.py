"""Ids that come out the same each time, so that what must be opened once cannot be twice."""

import hmac
from base64 import urlsafe_b64encode

from tgbot.chat.handlers.request import Request
from tgbot.tables.ids import TableId


def own_table_id(secret: bytes, purpose: str) -> TableId:
    digest = hmac.digest(secret, purpose.encode(errors="replace"), "sha256")
    return TableId("L" + urlsafe_b64encode(digest)[:7].decode())


async def table_for(request: Request) -> TableId | None:
    """For a table that takes no place in a chat, which would keep a repeated update from opening
    another. None if this request's table has been dealt already.
    """
    store = request.front.store
    table_id = own_table_id(await store.learners.secret(), request.action)
    return None if await store.logs.read(table_id) else table_id
