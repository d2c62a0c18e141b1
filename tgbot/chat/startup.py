"""The calls that the bot makes once, when it starts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from telegram import Bot
from telegram.error import TelegramError

from tgbot.chat.api import Api
from tgbot.chat.failures import (
    CallError,
    FloodWaitError,
    NotFoundError,
    RefusedError,
    TokenRefusedError,
    classify,
)
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens.commands import command_menu
from tgbot.screens.menus import description, short_description

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 15
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SIGNS_OF_A_CONTAINER = (Path("/.dockerenv"), Path("/run/.containerenv"))


def proxy_advice(proxy: str | None) -> str:
    """For when Telegram cannot be reached."""
    if proxy is None:
        return "If Telegram is blocked here, set TGBOT_PROXY."
    if urlsplit(proxy).hostname in _LOOPBACK and any(map(Path.exists, _SIGNS_OF_A_CONTAINER)):
        return (
            "Check TGBOT_PROXY, which names this container itself. For a proxy on the host, "
            "write host.docker.internal there, and have the proxy listen on Docker's bridge."
        )
    return "Check TGBOT_PROXY."


async def persistently(
    purpose: str, call: Callable[[], Awaitable[object]], advice: str = ""
) -> None:
    """Try until Telegram can be reached. What it refuses is raised."""
    for failures in count():
        try:
            await call()
            return
        except (TokenRefusedError, RefusedError):
            raise
        except FloodWaitError as flood:
            await asyncio.sleep(flood.seconds)
        except CallError as failure:
            log.warning("Could not %s: %s. Trying again. %s", purpose, failure, advice)
            await asyncio.sleep(min(_FIRST_PAUSE * 2 ** min(failures, 8), _LONGEST_PAUSE))


async def sign_in(bot: Bot, proxy: str | None) -> None:
    async def initialize() -> None:
        try:
            await bot.initialize()
        except (TelegramError, KeyError, TypeError) as error:
            raise classify(error) from None

    await persistently("reach Telegram", initialize, proxy_advice(proxy))


async def publish_profile(api: Api, default_language: str) -> None:
    """A revoked token is for the intake to report."""
    with suppress(TokenRefusedError):
        await _publish_profile(api, default_language)


async def _publish_profile(api: Api, default_language: str) -> None:
    """For each app language. A chat's own command menu is set for that chat, and wins."""
    for app_language in (None, *LANGUAGES):
        words = words_in(app_language or default_language)
        for scope, in_group in (("default", True), ("all_private_chats", False)):
            menu = command_menu(words, in_group)
            publish = partial(api.set_commands, menu, {"type": scope}, app_language)
            await persistently("set the command menu", publish)
    for app_language in (None, *LANGUAGES):
        words = words_in(app_language or default_language)
        for method, text in (
            ("setMyDescription", {"description": description(words)}),
            ("setMyShortDescription", {"short_description": short_description(words)}),
        ):
            describe = partial(api.call, method, language_code=app_language, **text)
            await persistently("set the bot's description", describe)


async def allow_inline_mode(api: Api) -> None:
    """An older server does not know this call. `tgbot check` then names BotFather's way."""

    async def switch_on() -> None:
        if not (await api.call("getMe")).get("supports_inline_queries"):
            try:
                await api.call("setMySettings", supports_inline_queries=True)
            except NotFoundError as unknown:
                # The server has just answered another call, so this is its own word.
                raise RefusedError(str(unknown)) from None

    try:
        await persistently("switch inline mode on", switch_on)
    except (CallError, AttributeError) as failure:
        log.info("Could not switch inline mode on (%s). Send /setinline to @BotFather.", failure)
