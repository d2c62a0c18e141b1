"""The parts that handlers and deliveries work with."""

from collections.abc import Callable
from dataclasses import dataclass

from tgbot.chat.api import Api
from tgbot.chat.drawing import Voices
from tgbot.chat.identity import Identity
from tgbot.chat.letters import Letters
from tgbot.chat.limits import Limits
from tgbot.chat.painter import Painter
from tgbot.hosting.background import Tasks
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.store.store import Store
from tgbot.tables.ids import ChatId
from tgbot.tables.timing import Timing
from tgbot.tables.venues import Relocate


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
    new_seed: Callable[[], int]

    def now(self) -> float:
        return self.store.clock()

    async def move_chat(self, old_chat: ChatId, new_chat: ChatId) -> None:
        """A group has become a supergroup. Any of several signs may say so first."""
        await self.store.chats.move(old_chat, new_chat)
        table_ids = await self.store.tables.in_chat(old_chat)
        await self.tables.rearrange(table_ids, Relocate(old_chat, new_chat))
        await self.letters.post_command_menu(new_chat)
