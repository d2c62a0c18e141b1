"""Asking Telegram about the bot, without disturbing one that is running."""

from dataclasses import dataclass

from telegram.error import InvalidToken, TelegramError

from tgbot.chat.failures import classify
from tgbot.chat.transport import make_bot

_SECONDS = 10


class TokenRefused(Exception):  # noqa: N818
    pass


class TelegramUnreachable(Exception):  # noqa: N818
    pass


@dataclass(frozen=True)
class Diagnosis:
    username: str
    can_join_groups: bool
    has_inline_mode: bool
    has_main_app: bool
    webhook_url: str
    last_webhook_error: str


async def diagnose(api_url: str, token: str, proxy: str | None) -> Diagnosis:
    try:
        async with make_bot(api_url, token, proxy, _SECONDS) as bot:
            webhook = await bot.get_webhook_info()
            return Diagnosis(
                username=bot.username,
                can_join_groups=bot.can_join_groups is not False,
                has_inline_mode=bool(bot.supports_inline_queries),
                has_main_app=bool(bot.bot.has_main_web_app),
                webhook_url=webhook.url,
                last_webhook_error=webhook.last_error_message or "",
            )
    except InvalidToken:
        raise TokenRefused from None
    except (TelegramError, KeyError, TypeError) as error:
        raise TelegramUnreachable(str(classify(error))) from None
