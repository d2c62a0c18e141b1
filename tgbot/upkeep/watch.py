"""Noticing trouble, and telling the owner once as it begins and once when it is over."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tgbot.chat.api import Api, Content
from tgbot.chat.failures import CallError, RefusedError
from tgbot.chat.letters import Letters
from tgbot.health import Trouble, TroubleKind
from tgbot.hosting.overview import examine, low_disks
from tgbot.i18n.language import SOURCE_LANGUAGE
from tgbot.i18n.words import words_in
from tgbot.screens import owner as screens
from tgbot.screens.screen import Voice, plain
from tgbot.screens.voices import Voices
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.store import Store
from tgbot.tables.ids import UserId, private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY, Timing
from tgbot.upkeep.backups import DailyBackups

log = logging.getLogger(__name__)

_LETTER_LIFE = 7 * DAY
# Other parts log these as they happen. The rest only this one notices.
_LOGGED_HERE = (TroubleKind.DISK, TroubleKind.MEMORY_LOW, TroubleKind.BUSY)


@dataclass(kw_only=True)
class Owners:
    ids: Collection[int]
    store: Store
    letters: Letters
    api: Api
    voices: Voices
    # Remembered, for when Redis cannot be asked.
    _languages: dict[int, str | None] = field(default_factory=dict)

    async def note_languages(self) -> None:
        for user in map(UserId, list(self.ids)):
            with suppress(NewerFormat):
                profile = await self.store.chats.read(private_chat_of(user), user)
                self._languages[user] = profile.own_language or profile.played_language

    async def post(self, trouble: Trouble, is_over: bool) -> None:
        """Word of its end takes the place of word of its beginning, if that still waits."""
        for place, voice in self._voices():
            screen = screens.ended(voice, trouble) if is_over else screens.begun(voice, [trouble])
            with suppress(NewerFormat):
                await self.letters.post(
                    place,
                    f"trouble:{trouble.kind}",
                    screen,
                    life=_LETTER_LIFE,
                    must_arrive=True,
                    rings=not is_over,
                )

    async def send_without_redis(self, troubles: Sequence[Trouble], told: set[ChatPlace]) -> None:
        """To those who are not in `told`, and adds them. No button could be answered now."""
        for place, voice in self._voices():
            if place not in told:
                content = Content(screens.begun(voice, troubles).text, "")
                with suppress(CallError):
                    with suppress(RefusedError):
                        await self.api.send(place, content, rings=True)
                    told.add(place)

    def _voices(self) -> list[tuple[ChatPlace, Voice]]:
        places = [ChatPlace(private_chat_of(UserId(user))) for user in self.ids]
        return [(each, self.voices(self._languages.get(each.chat), each)) for each in places]


class Watch:
    def __init__(
        self,
        store: Store,
        owners: Owners,
        timing: Timing,
        worker: str,
        folders: Sequence[Path],
        intake_trouble: Callable[[], TroubleKind | None],
        backups: DailyBackups,
    ) -> None:
        """`folders` are those that the bot writes to."""
        self._store = store
        self._owners = owners
        self._timing = timing
        self._worker = worker
        self._folders = folders
        self._intake_trouble = intake_trouble
        self._backups = backups
        self._intake_was: TroubleKind | None = None
        self._started = self._intake_since = self._redis_well_at = store.clock()
        self._has_missed_redis = False
        # Of several workers, only the first speaks up while Redis cannot settle who does.
        self._is_first = True
        self._told_of_redis: set[ChatPlace] = set()
        # Each trouble that is still to be posted, and whether it is over.
        self._untold: deque[tuple[Trouble, bool]] = deque()

    async def run(self) -> None:
        while True:
            try:
                await self._look()
            except StoreUnavailable:
                await self._without_redis()
            except Exception:
                log.exception("Could not look for trouble")
            await asyncio.sleep(self._timing.watch)

    async def _look(self) -> None:
        store, timing = self._store, self._timing
        seen = [*await examine(store, self._folders), *self._of_intake()]
        if why := self._backups.failure:
            seen.append(Trouble(TroubleKind.BACKUP_FAILED, store.clock(), store.clock(), 0, why))
        # A worker that has just started has not had time to notice a trouble that goes on.
        is_new = store.clock() - self._started < timing.told_outage + 3 * timing.watch
        changes = await store.upkeep.report(
            seen, lapse=_LETTER_LIFE if is_new else 2.5 * timing.watch
        )
        now = self._redis_well_at = store.clock()
        self._is_first = self._worker == min(changes.workers, default=self._worker)
        self._told_of_redis.clear()

        for trouble in changes.begun:
            if trouble.kind in _LOGGED_HERE:
                log.warning("%s", in_plain_english(trouble))
            # It could arrive only when it is no longer so.
            if trouble.kind is not TroubleKind.TELEGRAM_AWAY:
                self._untold.append((trouble, False))
        if changes.silence >= timing.told_outage + timing.watch:
            kind = TroubleKind.REDIS_AWAY if self._has_missed_redis else TroubleKind.NOT_RUNNING
            self._untold.append((Trouble(kind, now - changes.silence, now), True))
        self._has_missed_redis = False
        self._untold.extend((trouble, True) for trouble in changes.ended)

        await self._owners.note_languages()
        while self._untold:
            await self._owners.post(*self._untold[0])
            self._untold.popleft()

    def _of_intake(self) -> list[Trouble]:
        kind, now = self._intake_trouble(), self._store.clock()
        # Each kind must last by itself: as Telegram returns, updates lag behind for a moment.
        if kind is not self._intake_was:
            self._intake_was, self._intake_since = kind, now
        has_lasted = now - self._intake_since >= self._timing.told_outage
        return [Trouble(kind, self._intake_since, now)] if kind and has_lasted else []

    async def _without_redis(self) -> None:
        self._has_missed_redis, now = True, self._store.clock()
        # Longer than it takes for the end to be told, so that this is never the last word.
        patience = self._timing.told_outage + self._timing.watch
        if self._is_first and now - self._redis_well_at >= patience:
            away = Trouble(TroubleKind.REDIS_AWAY, self._redis_well_at, now)
            troubles = [away, *await low_disks(self._folders, now)]
            await self._owners.send_without_redis(troubles, self._told_of_redis)


def in_plain_english(trouble: Trouble) -> str:
    """For the log and the command line."""
    what, quoted = screens.trouble_lines(words_in(SOURCE_LANGUAGE), trouble)
    return f"{plain(what).removeprefix('⚠️ ')} {plain(quoted)}"
