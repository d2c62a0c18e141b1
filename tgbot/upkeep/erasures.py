"""Taking what people have erased off Redis's disk too."""

import asyncio
import logging
from contextlib import suppress

from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.tables.timing import HOUR, Timing

log = logging.getLogger(__name__)


async def rewrite_after_erasures(store: Store, timing: Timing) -> None:
    """Once an hour at most, since anyone can erase, and a rewrite costs as much as all the data."""
    while True:
        await asyncio.sleep(5 * timing.watch)
        with suppress(StoreUnavailable):
            if claim := await store.upkeep.claim_rewrite(pause=HOUR):
                try:
                    await store.upkeep.rewrite(claim)
                except StoreUnavailable as error:
                    log.warning(
                        "What someone has erased is still in Redis's append-only file, since "
                        "BGREWRITEAOF failed: %s",
                        error,
                    )
