"""What follows a stored change. A failure there must not be answered with "try again"."""

from contextlib import AbstractContextManager, suppress

from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable


def if_possible() -> AbstractContextManager[None]:
    return suppress(StoreUnavailable, NewerFormat)
