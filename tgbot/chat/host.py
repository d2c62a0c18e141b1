"""What handlers and couriers work with, and the housekeeping that both of them need."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from tgbot.chat.api import Api, Content
from tgbot.chat.background import Tasks
from tgbot.chat.metrics import Metrics
from tgbot.chat.painter import Painter
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens import notices
from tgbot.screens.screen import Screen, Voice
from tgbot.store.formats import DamagedTable
from tgbot.store.records import AnyTable, Letter, Place
from tgbot.store.store import Store
from tgbot.tables.keeper import Keeper
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Host:
    api: Api
    store: Store
    keeper: Keeper
    timing: Timing
    metrics: Metrics
    tasks: Tasks
    painter: Painter
    username: str
    default_language: str
    new_seed: Callable[[], int]
    # Called with the time at which a letter falls due.
    on_letter: Callable[[float], None] = lambda due: None

    def now(self) -> float:
        return self.store.clock()

    def voice(self, language: str | None, place: Place) -> Voice:
        code = language if language in LANGUAGES else self.default_language
        return Voice(words_in(code), self.username, in_group=not place.private)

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
    ) -> bool:
        """Leave a message for delivery. One on the same subject that still waits gives way."""
        content, due = Content.of(screen), self.now() + pause
        letter = Letter(
            due=due,
            expires=due + (life or self.timing.reply_life),
            text=content.text,
            keyboard=content.keyboard,
            topic=place.topic,
            replaces=replaces,
            reply_to=reply_to,
        )
        posted = await self.store.mail.post(place.chat, subject, letter, once)
        self.on_letter(due)
        return posted

    async def post_command_menu(self, chat: int, pause: float = 0) -> None:
        due = self.now() + pause
        letter = Letter(due=due, expires=due + self.timing.paused_table, sets_menu=True)
        await self.store.mail.post(chat, "commands", letter)
        self.on_letter(due)

    async def change_all(
        self, table_ids: list[str], change: Callable[[AnyTable], AnyTable]
    ) -> None:
        """For changes that are harmless when repeated. A damaged table does not stop the rest."""
        for table_id in table_ids:
            try:
                await self.keeper.change(table_id, lambda loaded: change(loaded.table))
            except DamagedTable as damage:
                await self.close_damaged(damage)

    async def move_chat(self, old_chat: int, new_chat: int) -> None:
        """A group has become a supergroup. Any of several signs may say so first."""

        def move(table: AnyTable) -> AnyTable:
            if table.place.chat != old_chat:
                return table
            return replace(
                table,
                place=Place(new_chat),
                former_chat=old_chat,
                silenced=False,
                board_checks=table.board_checks + 1,
            )

        await self.store.chats.move(old_chat, new_chat)
        await self.change_all(await self.store.tables.in_chat(old_chat), move)
        await self.post_command_menu(new_chat)

    async def close_damaged(self, damage: DamagedTable, seen_in: Place | None = None) -> None:
        """Apologise and delete the table, so that its group can play again."""
        self.metrics.error("table")
        log.error("Closing a damaged table", extra={"table": damage.table_id}, exc_info=damage)
        home = await self.store.tables.home(damage.table_id)
        if place := Place(int(home.chat), int(home.topic)) if home else seen_in:
            known = await self.store.chats.read(place.chat)
            voice = self.voice(
                known.preferences.language or (home.language if home else None), place
            )
            apology = voice.screen([voice.words.say(notices.TABLE_BROKEN)])
            life = self.timing.paused_table
            await self.post(place, f"broken:{damage.table_id}", apology, life=life, once=True)
        await self.store.tables.remove(damage.table_id)
