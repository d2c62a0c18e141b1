"""Wires the parts into a running bot, and takes it down in order."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any

from tgbot.chat.api import Api
from tgbot.chat.background import Tasks
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.failures import CallError, TokenRefusedError
from tgbot.chat.handlers.admins import Admins
from tgbot.chat.handlers.limits import Limits
from tgbot.chat.handlers.request import Desk
from tgbot.chat.host import Host
from tgbot.chat.intake.inbox import Inbox
from tgbot.chat.intake.polling import Poller
from tgbot.chat.intake.webhook import Webhook
from tgbot.chat.metrics import Metrics
from tgbot.chat.painter import Painter
from tgbot.chat.startup import publish_command_menus, sign_in
from tgbot.chat.timekeeper import Timekeeper
from tgbot.chat.transport import make_bot
from tgbot.chat.web import listening
from tgbot.settings import Settings
from tgbot.store.budgets import Rates
from tgbot.store.connection import Connection
from tgbot.store.keyspace import Clock, Keyspace
from tgbot.store.records import AnyTable
from tgbot.store.store import Store
from tgbot.store.tables import Committed
from tgbot.tables.clock import TableClock
from tgbot.tables.keeper import Keeper
from tgbot.tables.timing import Timing

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 7
_REFUSED_TOKEN = "Telegram refuses TGBOT_TOKEN. Copy it again from @BotFather (/mybots, API Token)."


class StartupError(Exception):
    """The bot cannot run. The text says what to mend."""


def secret_seed() -> int:
    return secrets.randbits(63)


@dataclass(frozen=True)
class Tuning:
    """Time and chance, which tests replace."""

    timing: Timing | None = None
    second: float = 1.0
    clock: Clock = time.time
    new_seed: Callable[[], int] = secret_seed
    chance: Random = field(default_factory=Random)


class Service:
    host: Host
    courier: Courier
    timekeeper: Timekeeper

    def __init__(self, settings: Settings, tuning: Tuning, connection: Connection) -> None:
        self._settings = settings
        self._tuning = tuning
        self._timing = tuning.timing or Timing(
            default_turn=settings.turn_seconds, computer_pause=settings.computer_seconds
        )
        self._rates = Rates(
            settings.group_rate, settings.private_rate, settings.total_rate, tuning.second
        )
        bot_id = int(settings.token.partition(":")[0])
        self._store = Store(Keyspace(connection, bot_id, tuning.clock), self._rates)
        self._metrics = Metrics()
        self._webhook = None
        if settings.webhook_url and settings.webhook_secret:
            self._webhook = Webhook(settings.webhook_url, settings.webhook_secret)
        self._poller: Poller | None = None
        self._failure: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()

    async def failed(self) -> None:
        """Waits for something that the bot cannot get over, and raises it."""
        raise _explained(await asyncio.shield(self._failure))

    def _hearing(self) -> bool:
        if self._webhook:
            return self._webhook.inbox is not None
        return self._poller is not None and self._poller.hearing

    async def start(self, stack: AsyncExitStack) -> None:
        """The stack unwinds from the bottom: intake stops first, and deliveries drain last."""
        settings, timing = self._settings, self._timing
        bot = make_bot(settings.api_url, settings.token, settings.proxy, timing.write_timeout)
        stack.push_async_callback(bot.request.shutdown)
        # Health checks are answered while Telegram is still out of reach.
        server = await stack.enter_async_context(AsyncExitStack())
        await self._listen(server)
        await sign_in(bot)

        self.host = host = Host(
            api=Api(bot, self._metrics),
            store=self._store,
            keeper=Keeper(self._store, timing),
            timing=timing,
            metrics=self._metrics,
            tasks=Tasks(),
            painter=Painter(),
            username=bot.username,
            default_language=settings.language,
            new_seed=self._tuning.new_seed,
        )
        stack.push_async_callback(host.painter.close)
        desk = Desk(host, Limits(self._rates, host.now), Admins(host.api, host.now))
        inbox = Inbox(bot, desk)
        await stack.enter_async_context(inbox.application)
        loops = Tasks()
        self._start_pumps(stack, loops)
        if self._webhook:
            stack.push_async_callback(server.aclose)
            stack.push_async_callback(loops.cancel)
            self._webhook.inbox = inbox
            await self._webhook.register(host.api)
        else:
            self._poller = Poller(host, inbox)
            stack.push_async_callback(self._poller.drain, _DRAIN_SECONDS)
            stack.push_async_callback(loops.cancel)
            loops.start(self._essential(self._poller.run()))
        loops.start(publish_command_menus(host.api, settings.language))
        log.info("Serving @%s by %s", bot.username, "webhook" if self._webhook else "long polling")

    async def _listen(self, stack: AsyncExitStack) -> None:
        if address := self._settings.listen:
            server = listening(address, self._store, self._metrics, self._webhook, self._hearing)
            try:
                await stack.enter_async_context(server)
            except OSError as error:
                raise StartupError(f"Cannot listen at TGBOT_LISTEN: {error.strerror}") from None

    def _start_pumps(self, stack: AsyncExitStack, loops: Tasks) -> None:
        host = self.host
        self.courier = courier = Courier(host)
        clock = TableClock(host.store, host.keeper, host.timing, self._tuning.chance)
        self.timekeeper = timekeeper = Timekeeper(host, clock, self._hearing)

        def on_commit(
            before: AnyTable | None, after: AnyTable, committed: Committed, due: float
        ) -> None:
            courier.take_on(after, committed)
            timekeeper.pump.wake_at(due)
            if before and after.moves > before.moves:
                host.metrics.moves(after.game, after.moves - before.moves)

        host.keeper.listeners.append(on_commit)
        host.on_letter = courier.pump.wake_at
        for tasks in (host.tasks, courier.pump.tasks, timekeeper.pump.tasks):
            stack.push_async_callback(tasks.drain, _DRAIN_SECONDS)
        for pump in (courier.pump, timekeeper.pump):
            loops.start(self._essential(pump.run()))

    async def _essential(self, loop: Coroutine[Any, Any, None]) -> None:
        try:
            await loop
        except Exception as error:
            if not self._failure.done():
                self._failure.set_result(error)


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, TokenRefusedError):
        return StartupError(_REFUSED_TOKEN)
    if isinstance(error, CallError):
        return StartupError(f"Telegram refuses the bot's set-up: {error}")
    return error


@asynccontextmanager
async def serving(settings: Settings, tuning: Tuning | None = None) -> AsyncIterator[Service]:
    """Run the bot against `settings.redis_url` for as long as the block lasts."""
    assert settings.redis_url is not None
    async with AsyncExitStack() as stack:
        connection = await stack.enter_async_context(Connection(settings.redis_url))
        service = Service(settings, tuning or Tuning(), connection)
        try:
            await service.start(stack)
        except CallError as error:
            raise _explained(error) from None
        yield service
