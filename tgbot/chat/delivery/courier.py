"""The parts that deliveries work with."""

import logging
from collections.abc import Collection
from dataclasses import dataclass

from tgbot.chat.api import Api
from tgbot.chat.chatter import Chatter
from tgbot.chat.letters import Letters
from tgbot.chat.painter import Painter
from tgbot.hosting.background import Tasks
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.reception.membership import Membership
from tgbot.screens.voices import Voices
from tgbot.store.store import Store
from tgbot.tables.ids import ChatId
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Courier:
    api: Api
    store: Store
    tables: TableRunner
    competitions: CompetitionRunner
    membership: Membership
    letters: Letters
    voice: Voices
    timing: Timing
    metrics: Metrics
    tasks: Tasks
    painter: Painter
    chatter: Chatter
    owners: Collection[int]

    def now(self) -> float:
        return self.store.clock()

    def delete(self, chat: ChatId, message: int) -> None:
        """Only tidiness depends on it, so nobody waits for it."""
        self.tasks.start(self.api.delete(chat, message))

    async def painted(self, svg: str) -> bytes | None:
        """A picture only adds to words, so one that cannot be had is left out."""
        try:
            return await self.painter.paint(svg)
        except OSError:
            self.metrics.error("picture")
            self.metrics.dropped("picture")
            log.exception("Could not paint a picture")
            return None
