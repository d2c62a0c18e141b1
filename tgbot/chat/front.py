"""The parts that handlers and deliveries work with."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

from tgbot.chat.api import Api
from tgbot.chat.chatter import Chatter
from tgbot.chat.drawing import Voices
from tgbot.chat.identity import Identity
from tgbot.chat.letters import Letters
from tgbot.chat.limits import Limits
from tgbot.chat.painter import Painter
from tgbot.hosting.background import Tasks
from tgbot.hosting.reviewer import Reviewer
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.store.formats import BrokenTable
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.tables.commands import Actor, Role, StepAway
from tgbot.tables.ids import ChatId
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import Timing
from tgbot.tables.venues import Attend, Place, Relocate, Repost, Shut, Venue

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class ChatFront:
    api: Api
    store: Store
    tables: TableRunner
    letters: Letters
    voice: Voices
    limits: Limits
    identity: Identity
    timing: Timing
    metrics: Metrics
    tasks: Tasks
    painter: Painter
    reviewer: Reviewer
    chatter: Chatter
    new_seed: Callable[[], int]
    owners: Collection[int]

    def now(self) -> float:
        return self.store.clock()

    def notice_message(
        self, place: Place, message: int, lines: int, ids_count: bool = False
    ) -> None:
        """A message has appeared in a chat. If that buries a board, it is posted again."""
        if not place.private:
            self.chatter.note(place, message, lines)
            self.tasks.start(self._dig_out(place, ids_count))

    async def _dig_out(self, place: Place, ids_count: bool) -> None:
        with suppress(StoreUnavailable, BrokenTable):
            table_id = await self.store.tables.at(place)
            loaded = table_id and await self.store.tables.load(table_id)
            if not loaded or loaded.aside_from is not None:
                return
            board = loaded.record.board
            is_posted = board.shown.message and board.shown.reposts == board.reposts
            is_buried = is_posted and self.chatter.buries(place, board.shown.message, ids_count)
            if is_buried and not board.shut and self.limits.may_dig_out(place):
                await self.tables.rearrange([loaded.table.id], Repost(place.chat))

    async def painted(self, svg: str) -> bytes | None:
        """A picture only adds to words, so one that cannot be had is left out."""
        try:
            return await self.painter.paint(svg)
        except (EOFError, OSError):
            self.metrics.error("picture")
            self.metrics.dropped("picture")
            log.exception("Could not paint a picture")
            return None

    async def lose_venue(self, record: TableRecord, venue: Venue) -> None:
        """A venue that shows the whole table takes no more messages."""
        table, shut = record.table, Shut(venue.place.chat, venue.version)
        if venue.vital:
            await self.tables.rearrange([table.id], shut)
        elif venue.viewer:
            await self.store.chats.set_reachable(venue.viewer, False)
            await self.tables.execute_all(
                [table.id], Actor(Role.OUTSIDER, venue.viewer), StepAway()
            )
            await self.tables.rearrange([table.id], shut)
        else:
            in_private = [Attend(seat.user, there=True) for seat in table.seats if seat.user]
            await self.tables.rearrange([table.id], shut, *in_private)

    async def move_chat(self, old_chat: ChatId, new_chat: ChatId) -> None:
        """A group has become a supergroup. Any of several signs may say so first."""
        await self.store.chats.move(old_chat, new_chat)
        table_ids = await self.store.tables.in_chat(old_chat)
        await self.tables.rearrange(table_ids, Relocate(old_chat, new_chat))
        await self.letters.post_command_menu(new_chat)
