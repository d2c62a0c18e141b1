"""Posting a group's board again when later messages have buried it, as far as the bot can tell."""

from collections import OrderedDict
from contextlib import suppress

from tgbot.hosting.background import Tasks
from tgbot.hosting.runner import TableRunner
from tgbot.reception.limits import Limits
from tgbot.store.formats import BrokenTable
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.tables import TableStore
from tgbot.tables.ids import ChatId
from tgbot.tables.lifting import SCREEN_LINES, Ids, is_off_screen
from tgbot.tables.places import ChatPlace
from tgbot.tables.rearranging import Repost

_PLACES_REMEMBERED = 10_000


class Chatter:
    def __init__(
        self, store: TableStore, tables: TableRunner, limits: Limits, tasks: Tasks
    ) -> None:
        self._store = store
        self._tables = tables
        self._limits = limits
        self._tasks = tasks
        self._seen: OrderedDict[tuple[ChatId, int], tuple[tuple[int, int], ...]] = OrderedDict()

    def note(self, place: ChatPlace, message: int, lines: int, ids: Ids = Ids.THE_BOTS) -> None:
        """A message has appeared in a chat."""
        if place.private:
            return
        key = place.chat, place.topic
        self._seen[key] = (*self._seen.pop(key, ()), (message, lines))[-SCREEN_LINES:]
        if len(self._seen) > _PLACES_REMEMBERED:
            self._seen.popitem(last=False)
        self._tasks.start(self._repost_if_buried(place, ids))

    async def _repost_if_buried(self, place: ChatPlace, ids: Ids) -> None:
        with suppress(StoreUnavailable, BrokenTable):
            table_id = await self._store.at(place)
            if table_id is None:
                # A board that is posted later will be below all of these.
                self._seen.pop((place.chat, place.topic), None)
                return
            loaded = await self._store.load(table_id)
            board = loaded.record.board if loaded and loaded.aside_from is None else None
            if loaded is None or board is None or board.shut:
                return
            is_posted = board.shown.message and board.shown.reposts == board.reposts
            seen = self._seen.get((place.chat, place.topic), ())
            is_buried = is_posted and is_off_screen(board.shown.message, seen, ids)
            if is_buried and self._limits.may_repost_buried(place):
                await self._tables.rearrange([loaded.table.id], Repost(place.chat))
