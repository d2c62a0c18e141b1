"""Having Redis write its append-only file afresh, from what it holds now."""

import asyncio

from tgbot.store.redis.connection import Connection, StoreUnavailable

_LOOK_SECONDS = 0.1


async def rewrite_journal(connection: Connection) -> None:
    """Returns once the new file has replaced the old. Raises StoreUnavailable."""
    # One that is under way began too early to count.
    if (await _once_idle(connection))["aof_enabled"] == "1":
        await connection.command("BGREWRITEAOF")
        if (await _once_idle(connection))["aof_last_bgrewrite_status"] != "ok":
            raise StoreUnavailable("the rewrite failed, and Redis's own log says why")


async def _once_idle(connection: Connection) -> dict[str, str]:
    while info := await connection.info("persistence"):
        if info["aof_rewrite_in_progress"] == info["aof_rewrite_scheduled"] == "0":
            return info
        await asyncio.sleep(_LOOK_SECONDS)
    raise StoreUnavailable("the server does not allow INFO")
