"""Reaching the bot's Redis from the command line, beside a running bot or without one."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from tgbot.chat.drawing import Voices
from tgbot.chat.letters import Letters
from tgbot.hosting.aside import Quarantine
from tgbot.hosting.background import Alarm
from tgbot.hosting.commits import Commits
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.settings import Settings
from tgbot.store.budgets import Rates
from tgbot.store.clock import Clock, steady_clock
from tgbot.store.formats import NewerFormat
from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import Connection, ScriptFailed, StoreUnavailable
from tgbot.store.server.process import DataFolderInUse, private_redis, private_url
from tgbot.store.snapshot import SnapshotError
from tgbot.store.store import Store
from tgbot.tables.timing import Timing


class CannotDo(Exception):  # noqa: N818
    """An operator's command has failed. The text says why."""


@dataclass(frozen=True)
class Console:
    """What it stores, the workers deliver."""

    store: Store
    tables: TableRunner
    letters: Letters
    voice: Voices
    timing: Timing


@asynccontextmanager
async def redis_of(settings: Settings, *, to_restore: bool = False) -> AsyncIterator[str]:
    async with AsyncExitStack() as stack:
        try:
            url = settings.redis_url or await stack.enter_async_context(
                private_redis(settings.data_dir, settings.proxy, over_damage=to_restore)
            )
        except DataFolderInUse:
            if to_restore:
                raise
            url = private_url(settings.data_dir)
        try:
            yield url
        except (StoreUnavailable, ScriptFailed, NewerFormat) as error:
            raise SnapshotError(f"Redis cannot be used ({error}). Try `tgbot check`.") from None


def store_on(connection: Connection, settings: Settings, clock: Clock | None = None) -> Store:
    rates = Rates(settings.group_rate, settings.private_rate, settings.total_rate)
    return Store(Keyspace(connection, settings.bot_id, clock), rates)


def console_on(connection: Connection, settings: Settings) -> Console:
    store, metrics = store_on(connection, settings, steady_clock()), Metrics()
    # With no lease, the deliveries that a commit claims are any worker's at once.
    timing = Timing(settings.turn_seconds, settings.computer_seconds, lease=0)
    commits, voices = Commits(store, timing), Voices("", settings.language)
    quarantine = Quarantine(store, commits, timing, metrics, voices.draw_everywhere)
    tables = TableRunner(store, commits, quarantine, timing, metrics)
    return Console(
        store, tables, Letters(store, timing, Alarm(store.clock), metrics), voices, timing
    )


@asynccontextmanager
async def console(settings: Settings) -> AsyncIterator[Console]:
    async with redis_of(settings) as url, Connection(url) as connection:
        opened = console_on(connection, settings)
        await opened.store.clock.agree()
        yield opened
