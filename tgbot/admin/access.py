"""Reaching the bot's Redis from the command line, beside a running bot or without one."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tgbot.chat.letters import Letters
from tgbot.hosting.aside import Quarantine
from tgbot.hosting.background import Alarm
from tgbot.hosting.commits import Commits
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.screens.drawing import draw_everywhere
from tgbot.screens.voices import Voices
from tgbot.settings import Settings
from tgbot.store.budgets import Rates
from tgbot.store.clock import Clock, steady_clock
from tgbot.store.disk import why_unwritable
from tgbot.store.formats import NewerFormat
from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import Connection, ScriptFailed, StoreUnavailable
from tgbot.store.server.process import DataFolderInUse, private_redis, private_url
from tgbot.store.snapshot import SnapshotError
from tgbot.store.snapshot.restoring import unfinished_restore
from tgbot.store.store import Store
from tgbot.tables.timing import Timing


class CannotDo(Exception):  # noqa: N818
    """An operator's command has failed. The text says why."""


@dataclass(frozen=True)
class Console:
    """What it stores, the workers deliver."""

    store: Store
    tables: TableRunner
    competitions: CompetitionRunner
    letters: Letters
    voice: Voices
    timing: Timing
    # Those that the bot writes to.
    folders: list[Path]


class Reached(NamedTuple):
    url: str
    # The server is this command's own, so no bot is running on it.
    alone: bool


@asynccontextmanager
async def redis_of(settings: Settings, *, to_restore: bool = False) -> AsyncIterator[Reached]:
    async with AsyncExitStack() as stack:
        try:
            url = settings.redis_url or await stack.enter_async_context(
                private_redis(settings.data_dir, settings.proxy, over_damage=to_restore)
            )
            reached = Reached(url, alone=not settings.redis_url)
        except DataFolderInUse as error:
            if to_restore:
                error.args = (f"The bot is running (process {error.pid}). Stop it first.",)
                raise
            reached = Reached(private_url(settings.data_dir), alone=False)
        try:
            yield reached
        except (StoreUnavailable, ScriptFailed, NewerFormat) as error:
            why = None if settings.redis_url else why_unwritable(settings.data_dir)
            raise SnapshotError(
                f"Redis cannot be used ({why or error}). Try `tgbot check`."
            ) from None


def store_on(connection: Connection, settings: Settings, clock: Clock | None = None) -> Store:
    rates = Rates(settings.group_rate, settings.private_rate, settings.total_rate)
    return Store(Keyspace(connection, settings.bot_id, clock), rates)


def console_on(connection: Connection, settings: Settings) -> Console:
    store, metrics = store_on(connection, settings, steady_clock()), Metrics()
    # With no lease, the deliveries that a commit claims are any worker's at once.
    timing = Timing(settings.turn_seconds, settings.computer_seconds, lease=0)
    commits, voices = Commits(store, timing, delivers=False), Voices("", settings.language)
    quarantine = Quarantine(store, commits, timing, metrics, partial(draw_everywhere, voices))
    tables = TableRunner(store, commits, quarantine, timing, metrics)
    unheard = Alarm(store.clock)
    competitions = CompetitionRunner(store, tables, timing, unheard, unheard, time.time)
    letters = Letters(store, timing, unheard, metrics)
    return Console(store, tables, competitions, letters, voices, timing, settings._folders)


@asynccontextmanager
async def console(settings: Settings) -> AsyncIterator[Console]:
    async with redis_of(settings) as (url, _), Connection(url) as connection:
        if why_not := await unfinished_restore(Keyspace(connection, settings.bot_id)):
            raise CannotDo(why_not)
        opened = console_on(connection, settings)
        await opened.store.clock.agree()
        yield opened
