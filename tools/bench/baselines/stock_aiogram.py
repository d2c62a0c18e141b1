"""aiogram with its defaults, less the state storage that this bot has no use for."""

import uvloop
from aiogram import Bot, Dispatcher
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.types import CallbackQuery, InlineKeyboardMarkup, Message

from tools.bench.baselines import ANSWER, POLL_SECONDS, Brief, read_brief


async def main(brief: Brief) -> None:
    keyboard = InlineKeyboardMarkup.model_validate(brief.keyboard)
    dispatcher = Dispatcher(disable_fsm=True)

    @dispatcher.callback_query()
    async def on_press(press: CallbackQuery) -> None:
        assert isinstance(press.message, Message)
        await press.answer(ANSWER)
        text = brief.text_for(press.id)
        await press.message.edit_text(text, parse_mode="HTML", reply_markup=keyboard)

    session = AiohttpSession(api=TelegramAPIServer.from_base(brief.api_url))
    await dispatcher.start_polling(Bot(brief.token, session), polling_timeout=POLL_SECONDS)


if __name__ == "__main__":
    uvloop.run(main(read_brief()))
