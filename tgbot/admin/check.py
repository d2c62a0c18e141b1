"""`tgbot check`: tries the token and Redis, and says what to mend."""

import platform
from collections.abc import Awaitable, Callable, Iterator
from enum import StrEnum
from functools import partial
from importlib.metadata import version

from tgbot.admin.access import store_on
from tgbot.chat.diagnosis import Diagnosis, TelegramUnreachable, TokenRefused, diagnose
from tgbot.chat.startup import proxy_advice
from tgbot.chat.trial import try_calls
from tgbot.hosting.overview import troubles_now
from tgbot.live.probe import problems_at
from tgbot.logs import Redactor
from tgbot.settings import Settings, unknown_settings
from tgbot.store.disk import nearest_existing, why_unwritable
from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import (
    Connection,
    ScriptFailed,
    ServerFacts,
    StoreUnavailable,
)
from tgbot.store.rights import denied_commands
from tgbot.store.server.process import (
    DataFolderInUse,
    PrivateRedisError,
    private_redis,
    private_url,
)
from tgbot.store.snapshot.restoring import unfinished_restore
from tgbot.tables.ids import ChatId
from tgbot.upkeep.watch import in_plain_english

HOW_TO_GET_A_TOKEN = (
    "TGBOT_TOKEN is not set. In Telegram, send /newbot to @BotFather, then put the token that it "
    "gives you in a file called .env, as TGBOT_TOKEN=..."
)


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


Finding = tuple[Verdict, str]


async def check(settings: Settings, chat: int | None = None) -> bool:
    """Print each finding. True if the bot can run, even with warnings."""
    redact = Redactor(settings.secrets())
    can_run = True
    topics: dict[str, Callable[[Settings], Awaitable[list[Finding]]]] = {
        "Settings": _settings,
        "Telegram": _telegram,
        "Redis": _redis,
        "Upkeep": _upkeep,
    }
    if settings.app_url:
        topics["Live table"] = _live_table
    if chat is not None:
        print(f"tgbot {version('tgbot')}, Python {platform.python_version()}, {platform.system()}")
        topics["Chat"] = partial(_chat, chat=ChatId(chat))
    for topic, examine in topics.items():
        for verdict, text in await examine(settings):
            print(f"{verdict:<8}{topic}: {redact(text)}", flush=True)
            can_run &= verdict is not Verdict.FAILED
    return can_run


async def _settings(settings: Settings) -> list[Finding]:
    mode = "webhook" if settings.webhook_url else "long polling"
    findings = [(Verdict.OK, f"{mode}; the default language is {settings.language}")]
    findings += [(Verdict.WARNING, each) for each in unknown_settings()]
    if settings.group_rate > Settings.group_rate:
        advice = (
            f"TGBOT_GROUP_RATE is above the {Settings.group_rate} a minute that Telegram allows"
        )
        findings.append((Verdict.WARNING, advice))
    return findings


async def _telegram(settings: Settings) -> list[Finding]:
    if not settings.token:
        return [(Verdict.FAILED, HOW_TO_GET_A_TOKEN)]
    try:
        diagnosis = await diagnose(settings.api_url, settings.token, settings.proxy)
    except TokenRefused:
        problem = "TGBOT_TOKEN was refused. Copy it again from @BotFather (/mybots, API Token)."
    except TelegramUnreachable as error:
        problem = f"cannot reach {settings.api_url} ({error}). {proxy_advice(settings.proxy)}"
    else:
        return list(_judge_bot(diagnosis, settings))
    return [(Verdict.FAILED, problem)]


def _judge_bot(bot: Diagnosis, settings: Settings) -> Iterator[Finding]:
    yield Verdict.OK, f"the token belongs to @{bot.username}"
    if not bot.can_join_groups:
        yield Verdict.WARNING, "groups cannot add this bot. Send /setjoingroups to @BotFather."
    if not bot.has_inline_mode:
        yield (
            Verdict.WARNING,
            "inline mode is off. `tgbot run` switches it on where the server can; "
            "if it stays off, send /setinline to @BotFather.",
        )
    if settings.app_url and not bot.has_main_app:
        yield (
            Verdict.WARNING,
            "the live table's button will open nothing. In @BotFather, give TGBOT_APP_URL under "
            "Bot Settings, Configure Mini App.",
        )
    if bot.webhook_url and bot.webhook_url != settings.webhook_url:
        yield (
            Verdict.WARNING,
            f"updates now go to the webhook {bot.webhook_url}. "
            "Stop the bot behind it before you start this one.",
        )
    if bot.webhook_url and bot.last_webhook_error:
        yield Verdict.WARNING, f"its last error from the webhook was: {bot.last_webhook_error}"


async def _live_table(settings: Settings) -> list[Finding]:
    """Only warnings: the bot that is to serve the page may not be running yet."""
    assert settings.app_url is not None
    problems = await problems_at(settings.app_url)
    fine = [(Verdict.OK, f"{settings.app_url} serves the page and its socket")]
    return [(Verdict.WARNING, problem) for problem in problems] or fine


async def _chat(settings: Settings, chat: ChatId) -> list[Finding]:
    if any(verdict is Verdict.FAILED for verdict, _ in await _telegram(settings)):
        return [(Verdict.FAILED, "not tried, since Telegram cannot be used")]
    trials = try_calls(settings.api_url, settings.token, settings.proxy, chat, settings.language)
    return [
        (Verdict.FAILED, f"{call}: {problem}") if problem else (Verdict.OK, call)
        async for call, problem in trials
    ]


async def _redis(settings: Settings) -> list[Finding]:
    if settings.redis_url:
        return await _examine_server(settings, settings.redis_url, "TGBOT_REDIS_URL")
    where = f"the private server in {settings.data_dir}"
    try:
        async with private_redis(settings.data_dir, settings.proxy) as url:
            return await _examine_server(settings, url, where)
    except DataFolderInUse as error:
        if why := why_unwritable(settings.data_dir):
            return [(Verdict.FAILED, f"{where} cannot work, since {why}")]
        where += f", which the running bot (process {error.pid or 'unknown'}) uses"
        return await _examine_server(settings, private_url(settings.data_dir), where)
    except PrivateRedisError as error:
        return [(Verdict.FAILED, str(error))]


async def _examine_server(settings: Settings, url: str, where: str) -> list[Finding]:
    async with Connection(url) as connection:
        try:
            server = await connection.describe()
        except StoreUnavailable as error:
            return [(Verdict.FAILED, f"cannot use {where}: {error}")]
        name = f"{server.product} {server.version}" if server else "the server"
        if server and int(server.version.partition(".")[0]) < 7:
            return [(Verdict.FAILED, f"{name} is too old; the bot needs 7.0 or later")]
        if server and server.clustered:
            return [(Verdict.FAILED, "Redis Cluster is not supported; use one server or Sentinel")]
        bot_id = settings.bot_id if settings.token else 0
        try:
            denied = await denied_commands(connection, bot_id)
        except (StoreUnavailable, ScriptFailed) as error:
            return [(Verdict.FAILED, f"{name} at {where} takes no writes: {error}")]
        if denied:
            needed = f"{', '.join(denied)} on the keys tgbot:{bot_id}:*"
            return [(Verdict.FAILED, f"the ACL of {name} at {where} denies {needed}")]
        try:
            about_data = await _examine_data(connection, settings) if settings.token else []
        except (StoreUnavailable, ScriptFailed) as error:
            return [(Verdict.FAILED, f"cannot use {where}: {error}")]
    hidden = "the server hides INFO. Make sure that it is durable, and evicts nothing."
    risks = [(Verdict.WARNING, risk) for risk in (_risks(server) if server else [hidden])]
    return [(Verdict.OK, f"{name}, at {where}"), *risks, *about_data]


async def _examine_data(connection: Connection, settings: Settings) -> list[Finding]:
    if why_not := await unfinished_restore(Keyspace(connection, settings.bot_id)):
        return [(Verdict.FAILED, why_not)]
    store = store_on(connection, settings)
    if (await store.controls.status()).pulse:
        holds = f"live tables of this bot: {(await store.jobs.census()).live_tables}"
    else:
        holds = "this bot has not played on it yet"
    troubles = await troubles_now(store, settings._folders)
    return [(Verdict.OK, holds), *((Verdict.WARNING, in_plain_english(each)) for each in troubles)]


async def _upkeep(settings: Settings) -> list[Finding]:
    owners = ", ".join(map(str, settings.owner))
    told = (
        f"trouble is told to {owners}, once they have pressed Start"
        if owners
        else "nobody is told of trouble: set TGBOT_OWNER"
    )
    folder = settings._backup_folder and settings._backup_folder.absolute()
    if folder is None:
        backups = Verdict.OK, "no daily backups are made: set TGBOT_BACKUP_DIR"
    elif why := why_unwritable(nearest_existing(folder)):
        backups = Verdict.WARNING, f"the daily backups to {folder} will fail, since {why}"
    else:
        backups = Verdict.OK, f"daily backups go to {folder}"
    return [backups, (Verdict.OK, told)]


def _risks(server: ServerFacts) -> Iterator[str]:
    if not server.append_only:
        yield "a crash would lose games. Set `appendonly yes` and `appendfsync always`."
    elif server.append_fsync is None:
        yield "the server hides its settings. Make sure that it has `appendfsync always`."
    elif server.append_fsync != "always":
        yield "a power cut could lose the last moves. Set `appendfsync always`."
    if server.max_memory and server.eviction_policy != "noeviction":
        yield "when full, the server would drop games. Set `maxmemory-policy noeviction`."
