"""Leaving messages that belong to no table, for delivery to send."""

from typing import TypedDict, Unpack

from tgbot.chat.api import Content
from tgbot.hosting.background import Alarm
from tgbot.metrics import Metrics
from tgbot.screens import notices
from tgbot.screens.screen import Screen, Voice
from tgbot.store.mail import Letter
from tgbot.store.store import Store
from tgbot.tables.ids import ChatId, TableId
from tgbot.tables.timing import DAY, Timing
from tgbot.tables.venues import Place


class Traits(TypedDict, total=False):
    """See `Letter`."""

    asker: str
    alone: bool
    rings: bool
    bulk: bool
    slot: str
    picture: str
    file_name: str


class Letters:
    def __init__(self, store: Store, timing: Timing, deliveries: Alarm, metrics: Metrics) -> None:
        self._metrics = metrics
        self._store = store
        self._timing = timing
        self._deliveries = deliveries

    async def post(
        self,
        place: Place,
        subject: str,
        screen: Screen,
        *,
        replaces: int = 0,
        reply_to: int = 0,
        pause: float = 0,
        life: float | None = None,
        once: bool = False,
        **traits: Unpack[Traits],
    ) -> bool:
        """One on the same subject that still waits gives way."""
        content, due = Content.of(screen), self._store.clock() + pause
        letter = Letter(
            due=due,
            expires=due + (life or self._timing.reply_life),
            text=content.text,
            keyboard=content.keyboard,
            topic=place.topic,
            replaces=replaces,
            reply_to=reply_to or place.thread,
            **traits,
        )
        return await self._post(place.chat, subject, letter, once)

    async def post_command_menu(self, chat: ChatId, pause: float = 0) -> None:
        due = self._store.clock() + pause
        await self._post(chat, "commands", Letter(due=due, expires=due + DAY, sets_menu=True))

    async def tell_set_aside(self, table_id: TableId, place: Place, voice: Voice) -> None:
        screen = voice.screen([voice.words.say(notices.TABLE_SET_ASIDE)])
        await self.post(place, f"aside:{table_id}", screen, life=DAY, once=True)

    async def _post(self, chat: ChatId, subject: str, letter: Letter, once: bool = False) -> bool:
        posted = await self._store.mail.post(chat, subject, letter, once)
        self._deliveries.set(letter.due)
        if not posted and not once:
            self._metrics.dropped("reply")
        return posted
