"""python-telegram-bot with its own HTTP client and updater, and concurrent updates on."""

import asyncio
from typing import Any

import uvloop
from telegram import InlineKeyboardMarkup, Update
from telegram.ext import Application, CallbackQueryHandler

from tools.bench.baselines import ANSWER, POLL_SECONDS, TIMEOUT_SECONDS, Brief, read_brief


def main(brief: Brief) -> None:
    keyboard = InlineKeyboardMarkup.de_json(brief.keyboard)

    async def on_press(update: Update, _: Any) -> None:
        press = update.callback_query
        assert press is not None
        await press.answer(ANSWER)
        await press.edit_message_text(brief.text_for(press.id), "HTML", keyboard)

    asyncio.set_event_loop(uvloop.new_event_loop())
    application = (
        Application.builder()
        .token(brief.token)
        .base_url(f"{brief.api_url}/bot")
        .concurrent_updates(True)
        .connect_timeout(TIMEOUT_SECONDS)
        .read_timeout(TIMEOUT_SECONDS)
        .write_timeout(TIMEOUT_SECONDS)
        .pool_timeout(TIMEOUT_SECONDS)
        .build()
    )
    application.add_handler(CallbackQueryHandler(on_press))
    application.run_polling(timeout=POLL_SECONDS)


if __name__ == "__main__":
    main(read_brief())
