"""Leaving messages that belong to no table, for delivery to send."""

import logging
from typing import TypedDict, Unpack

from tgbot.buckets import once_a_minute
from tgbot.chat.api import Content
from tgbot.hosting.background import Alarm
from tgbot.metrics import Metrics
from tgbot.screens import notices
from tgbot.screens.screen import Screen, Voice
from tgbot.store.mail import GREETING, Letter, Posted
from tgbot.store.store import Store
from tgbot.tables.competitions.model import KEPT_SECONDS, Competition
from tgbot.tables.ids import ChatId, TableId
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY, HOUR, Timing

log = logging.getLogger(__name__)


class Traits(TypedDict, total=False):
    """See `Letter`."""

    asker: str
    alone: bool
    rings: bool
    vanishes: float
    bulk: bool
    picture: str
    file_name: str
    file: bytes
    report_of: str


class Letters:
    def __init__(self, store: Store, timing: Timing, deliveries: Alarm, metrics: Metrics) -> None:
        self._metrics = metrics
        self._store = store
        self._timing = timing
        self._deliveries = deliveries
        self._complaints = once_a_minute()

    async def post(
        self,
        place: ChatPlace,
        subject: str,
        screen: Screen,
        *,
        replaces: int = 0,
        reply_to: int = 0,
        pause: float = 0,
        due: float | None = None,
        life: float | None = None,
        once: bool = False,
        must_arrive: bool = False,
        **traits: Unpack[Traits],
    ) -> bool:
        """One on the same subject that still waits gives way. False if it was not stored.

        A full mailbox refuses a mere reply, which can be asked for again, but never one that
        `must_arrive`.
        """
        content, due = Content.of(screen), due or self._store.clock() + pause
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
        return await self._post(place.chat, subject, letter, once, must_arrive)

    async def greet(self, chat: ChatId, greeting: Screen, pause: float) -> None:
        """Once, although Telegram says in several ways that the bot has been added."""
        if await self.post(
            ChatPlace(chat), GREETING, greeting, pause=pause, life=HOUR / 6, once=True
        ):
            await self.post_command_menu(chat, pause)

    async def post_command_menu(self, chat: ChatId, pause: float = 0) -> None:
        due = self._store.clock() + pause
        letter = Letter(due=due, expires=due + DAY, sets_menu=True)
        await self._post(chat, "commands", letter, once=False, must_arrive=True)

    async def post_report(self, place: ChatPlace, contest: Competition, is_asked_for: bool) -> None:
        """It waits for an opener who has not pressed Start. Each end sends it only once unasked."""
        await self.post(
            place,
            f"{contest.name_of_end}:0",
            Screen(""),
            life=KEPT_SECONDS,
            once=not is_asked_for,
            must_arrive=True,
            rings=not is_asked_for,
            report_of=contest.id,
        )

    async def tell_set_aside(self, table_id: TableId, place: ChatPlace, voice: Voice) -> None:
        screen = voice.screen([voice.words.say(notices.TABLE_SET_ASIDE)])
        await self.post(place, f"aside:{table_id}", screen, life=DAY, once=True, must_arrive=True)

    async def _post(
        self, chat: ChatId, subject: str, letter: Letter, once: bool, must_arrive: bool
    ) -> bool:
        posted = await self._store.mail.post(chat, subject, letter, once, must_arrive)
        self._deliveries.set(letter.due)
        if posted is Posted.FULL:
            self._metrics.dropped("reply")
            if self._complaints.take(chat):
                log.warning(
                    "Dropping replies to a chat that has too many waiting", extra={"chat": chat}
                )
        return posted is Posted.STORED
