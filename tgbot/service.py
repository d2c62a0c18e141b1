"""Wires the parts into a running bot, and takes it down in order."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Collection, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from aiohttp import web

from tgbot import caches
from tgbot.chat.api import Api
from tgbot.chat.chatter import Chatter
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.delivery.dispatcher import Dispatcher
from tgbot.chat.failures import CallError, TokenRefusedError
from tgbot.chat.groups import TelegramGroups
from tgbot.chat.handlers.inline import answer_query
from tgbot.chat.handlers.messages import Messages
from tgbot.chat.handlers.presses import Presses
from tgbot.chat.handlers.request import Answering
from tgbot.chat.handlers.service_messages import ServiceMessages
from tgbot.chat.identity import Identity
from tgbot.chat.intake.arrivals import Arrivals
from tgbot.chat.intake.inbox import Handlers, Inbox
from tgbot.chat.intake.polling import Poller
from tgbot.chat.intake.webhook import Webhook
from tgbot.chat.letters import Letters
from tgbot.chat.messenger import ChatMessenger
from tgbot.chat.painter import Painter
from tgbot.chat.startup import allow_inline_mode, publish_profile, sign_in
from tgbot.chat.transport import make_bot
from tgbot.chat.web import Health, listening
from tgbot.connections import capacity
from tgbot.health import TroubleKind
from tgbot.hosting.aside import Quarantine
from tgbot.hosting.background import Alarm, Tasks
from tgbot.hosting.commits import Commits
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.deadlines import Deadlines, Intake
from tgbot.hosting.heartbeat import BEAT_SECONDS, Heartbeat
from tgbot.hosting.runner import TableRunner
from tgbot.live.own_tables import OwnTables
from tgbot.live.presses import PagePresses
from tgbot.live.rooms import Rooms
from tgbot.live.server import LiveTables, Serving
from tgbot.metrics import Metrics
from tgbot.reception.limits import Limits
from tgbot.reception.parts import Reception
from tgbot.screens.drawing import draw_everywhere
from tgbot.screens.voices import Voices
from tgbot.settings import Settings
from tgbot.store.budgets import Rates
from tgbot.store.changes import ChangeReader
from tgbot.store.clock import Clock, steady_clock
from tgbot.store.formats import NewerFormat
from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import Connection, StoreUnavailable
from tgbot.store.snapshot.restoring import unfinished_restore
from tgbot.store.store import Store
from tgbot.tables.ids import ChatId
from tgbot.tables.timing import Timing
from tgbot.upkeep.backups import DailyBackups
from tgbot.upkeep.erasures import rewrite_after_erasures
from tgbot.upkeep.watch import Owners, Watch

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 10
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
    clock: Clock = field(default_factory=steady_clock)
    # Instead of Telegram's, for dates and times of day.
    calendar: Clock | None = None
    new_seed: Callable[[], int] = secret_seed
    chance: Random = field(default_factory=Random)
    # Instead of one that shrinks as the rates rise.
    tap_guard: float | None = None
    # Instead of those in the settings.
    owners: Collection[int] | None = None


class Service:
    reception: Reception
    courier: Courier
    commits: Commits
    dispatcher: Dispatcher
    deadlines: Deadlines
    arrivals: Arrivals

    def __init__(self, settings: Settings, tuning: Tuning, connection: Connection) -> None:
        self._redis_url = connection.url
        self._settings = settings
        self._tuning = tuning
        self._timing = tuning.timing or Timing(
            default_turn=settings.turn_seconds,
            computer_pause=settings.computer_seconds,
            time_zone=settings.time_zone,
            # With the rates lifted, scripts are playing, and they need no minute to look away.
            attention=max(2, Timing.attention * min(1, Settings.group_rate / settings.group_rate)),
        )
        self._rates = Rates(
            settings.group_rate, settings.private_rate, settings.total_rate, tuning.second
        )
        self._keys = Keyspace(connection, settings.bot_id, tuning.clock)
        self._store = Store(self._keys, self._rates)
        self._capacity = capacity()
        self._live = None
        if settings.app_url:
            self._live = LiveTables(
                settings.token, settings.app_url, settings.language, self._capacity.pages
            )
        self._metrics = Metrics()
        self._deliveries = Alarm(self._store.clock)
        self._letters = Letters(self._store, self._timing, self._deliveries, self._metrics)
        self._owners = settings.owner if tuning.owners is None else tuning.owners
        self._is_signed_in = False
        self._name = self._keys.worker
        self._heartbeat = Heartbeat(self._store, self._name, self._deliveries)
        self._webhook = None
        if settings.webhook_url and settings.webhook_secret:
            self._webhook = Webhook(settings.webhook_url, settings.webhook_secret, self._metrics)
        self._poller: Poller | None = None
        self._failure: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()

    async def failed(self) -> None:
        """Waits for something that the bot cannot get over, and raises it."""
        raise _explained(await asyncio.shield(self._failure))

    def _takes_updates(self) -> bool:
        if self._webhook:
            return self._webhook.inbox is not None
        return self._poller is not None and self._poller.last_poll_worked

    def _is_ready(self) -> bool:
        """Stay ready when updates stop, since an unready worker receives none."""
        return self._takes_updates() and not self.arrivals.telegram_is_away

    def _updates_arrive(self) -> bool:
        return self._takes_updates() and not self.arrivals.have_stopped

    def _intake_trouble(self) -> TroubleKind | None:
        if not self._is_signed_in or self.arrivals.telegram_is_away:
            return TroubleKind.TELEGRAM_AWAY
        return None if self._updates_arrive() else TroubleKind.NO_UPDATES

    async def start(self, stack: AsyncExitStack) -> None:
        """The stack unwinds from the bottom: intake stops first, and deliveries drain last."""
        settings, timing = self._settings, self._timing
        bot = make_bot(settings.api_url, settings.token, settings.proxy, timing.write_timeout)
        stack.push_async_callback(bot.request.shutdown)
        # Health checks are answered, and backups made, while Telegram is still out of reach.
        server = await stack.enter_async_context(AsyncExitStack())
        await self._listen(server)
        api = Api(bot, self._metrics)
        await self._start_upkeep(stack, api)
        await sign_in(bot, settings.proxy)

        page_key = self._live.signatures.key_of if self._live else None
        voices = Voices(bot.username, settings.language, page_key)
        self._wire(api, voices)
        self._is_signed_in = True
        stack.push_async_callback(self.courier.painter.close)
        inbox = Inbox(bot, self._handlers(), self.reception.gate, self._metrics)
        await stack.enter_async_context(inbox.application)
        loops = Tasks()
        self._start_pumps(stack, loops)
        if self._live:
            reading = await stack.enter_async_context(Connection(self._redis_url))
            loops.start(self._essential(self._live.serve(self._for_pages(reading))))
        if self._webhook:
            stack.push_async_callback(server.aclose)
            stack.push_async_callback(loops.cancel)
            self._webhook.inbox = inbox
            self.arrivals.is_flowing = self._webhook.is_flowing
            await self._webhook.register(api)
        else:
            self._poller = Poller(inbox, api, voices, timing, self._metrics)
            self.arrivals.is_flowing = self._poller.is_flowing
            stack.push_async_callback(self._poller.drain, _DRAIN_SECONDS)
            stack.push_async_callback(loops.cancel)
            loops.start(self._essential(self._poller.run()))
        if self._live:
            stack.push_async_callback(self._live.close)
        loops.start(allow_inline_mode(api))
        loops.start(publish_profile(api, settings.language))
        loops.start(self._set_owners_menus())
        log.info("Serving @%s by %s", bot.username, "webhook" if self._webhook else "long polling")

    async def _listen(self, stack: AsyncExitStack) -> None:
        if address := self._settings.listen:
            webhook, health = self._webhook, Health(self._is_ready, self._updates_arrive)
            routes = [web.post(webhook.path, webhook.receive)] if webhook else []
            routes += self._live.routes() if self._live else []
            server = listening(
                address, self._store, self._metrics, health, routes, self._capacity.connections
            )
            try:
                await stack.enter_async_context(server)
            except OSError as error:
                raise StartupError(f"Cannot listen at TGBOT_LISTEN: {error.strerror}") from None

    async def _start_upkeep(self, stack: AsyncExitStack, api: Api) -> None:
        settings, store, timing = self._settings, self._store, self._timing
        await self._beat()
        stack.push_async_callback(self._retire)
        tasks = Tasks()
        stack.push_async_callback(tasks.cancel)
        voices = Voices("", settings.language)
        owners = Owners(
            ids=self._owners, store=store, letters=self._letters, api=api, voices=voices
        )
        backups = DailyBackups(store, timing, self._metrics, self._redis_url, settings.bot_id)
        watch = Watch(
            store, owners, timing, self._name, settings._folders, self._intake_trouble, backups
        )
        rewriting = rewrite_after_erasures(store, timing)
        for loop in (self._keep_in_touch(), watch.run(), rewriting, caches.keep_emptying()):
            tasks.start(self._essential(loop))
        if folder := settings._backup_folder:
            tasks.start(self._essential(backups.run(folder)))

    async def _set_owners_menus(self) -> None:
        with suppress(StoreUnavailable, NewerFormat):
            for user in self._settings.owner:
                await self._letters.post_command_menu(ChatId(user))

    def _wire(self, api: Api, voices: Voices) -> None:
        store, timing, metrics = self._store, self._timing, self._metrics
        self.commits = commits = Commits(store, timing)
        quarantine = Quarantine(store, commits, timing, metrics, partial(draw_everywhere, voices))
        tables, tasks = TableRunner(store, commits, quarantine, timing, metrics), Tasks()
        calendar = self._tuning.calendar or api.clock
        competitions = CompetitionRunner(
            store, tables, timing, commits.deadline, self._deliveries, calendar
        )
        limits = Limits(self._rates, self._tuning.clock, self._tuning.tap_guard)
        self.reception = Reception(
            store=store,
            tables=tables,
            competitions=competitions,
            groups=TelegramGroups(api),
            messenger=ChatMessenger(self._letters, voices),
            limits=limits,
            timing=timing,
            metrics=metrics,
            tasks=tasks,
            new_seed=self._tuning.new_seed,
            default_language=voices.default_language,
            owners=self._owners,
        )
        self.courier = Courier(
            api=api,
            store=store,
            tables=tables,
            competitions=competitions,
            membership=self.reception.membership,
            letters=self._letters,
            voice=voices,
            timing=timing,
            metrics=metrics,
            tasks=tasks,
            painter=Painter(),
            chatter=Chatter(store.tables, tables, limits, tasks),
            owners=self._owners,
        )
        self.dispatcher = Dispatcher(self.courier, commits.claimed, self._deliveries)
        self.arrivals = Arrivals(api, store, timing)
        api.on_failure = self.arrivals.doubt
        intake = Intake(self._takes_updates, self.arrivals.has_caught_up)
        self.deadlines = Deadlines(
            store, tables, competitions, commits.deadline, timing, self._tuning.chance, intake
        )

    def _handlers(self) -> Handlers:
        reception, courier, metrics = self.reception, self.courier, self._metrics
        api, voices, bot_id = courier.api, courier.voice, self._settings.bot_id
        answering = Answering(self._letters, voices, courier.tasks, courier.delete)
        identity = Identity(api, voices, bot_id, 5 * self._tuning.second)
        return Handlers(
            Presses(reception, answering, api, metrics),
            Messages(reception, answering, identity, courier.chatter, api.clock, metrics),
            ServiceMessages(reception, answering, bot_id),
            partial(answer_query, api, reception.profiles, voices),
        )

    def _for_pages(self, reading: Connection) -> Serving:
        courier, metrics = self.courier, self._metrics
        changes = ChangeReader(self._keys, reading)
        rooms = Rooms(
            courier.tables, courier.competitions, changes, courier.voice, self._store.clock, metrics
        )
        presses = PagePresses(self.reception, courier.voice, metrics)
        own_tables = OwnTables(self.reception, courier.voice)
        return Serving(self.reception, presses, rooms, own_tables, courier.tasks, metrics)

    def _start_pumps(self, stack: AsyncExitStack, loops: Tasks) -> None:
        # What is committed while the rest drains is still delivered.
        lasting = Tasks()
        for loop in (
            self.dispatcher.take_handovers(),
            self.commits.pack_logs(),
            self.arrivals.run(),
        ):
            lasting.start(self._essential(loop))
        stack.push_async_callback(lasting.cancel)
        for tasks in (
            self.courier.tasks,
            self.dispatcher.pump.tasks,
            self.deadlines.pump.tasks,
        ):
            stack.push_async_callback(tasks.drain, _DRAIN_SECONDS)
        for pump in (self.dispatcher.pump, self.deadlines.pump):
            loops.start(self._essential(pump.run()))

    async def _keep_in_touch(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            await self._beat()

    async def _beat(self) -> None:
        with suppress(StoreUnavailable):
            await self._store.clock.agree()
            if why_not := await unfinished_restore(self._keys):
                raise StartupError(why_not)
            await self._heartbeat.beat()

    async def _retire(self) -> None:
        with suppress(StoreUnavailable):
            await self._store.controls.retire(self._name)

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
async def serving(
    settings: Settings, tuning: Tuning | None = None, redis_url: str | None = None
) -> AsyncIterator[Service]:
    """Run the bot for as long as the block lasts. `redis_url` is for settings that name none."""
    url = settings.redis_url or redis_url
    assert url is not None
    async with AsyncExitStack() as stack:
        connection = await stack.enter_async_context(Connection(url, logs=True))
        service = Service(settings, tuning or Tuning(), connection)
        try:
            await service.start(stack)
        except CallError as error:
            raise _explained(error) from None
        yield service
