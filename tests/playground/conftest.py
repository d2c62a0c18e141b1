import contextlib
from types import SimpleNamespace

import pytest
from telegram import Bot

from tests.support.spec import check_calls
from tgbot.playground.telegram import StandIn


@pytest.fixture
async def open_scene():
    """Opens a stand-in with stock PTB on it, two people, and a group that has the bot."""
    async with contextlib.AsyncExitStack() as stack:

        async def opened(kind="supergroup", **options):
            telegram = await stack.enter_async_context(StandIn(**options))
            stack.callback(check_calls, telegram.calls)
            bot = Bot(telegram.token, base_url=f"{telegram.url}/bot")
            await stack.enter_async_context(bot)
            ann, bob = telegram.add_person("Ann", "Lee", "ru"), telegram.add_person("Bob")
            group = telegram.add_group("Club", [ann, bob], [ann], kind, with_bot=True)

            async def updates():
                batch = await bot.get_updates()
                if batch:
                    await bot.get_updates(offset=batch[-1].update_id + 1)
                return batch

            return SimpleNamespace(
                telegram=telegram, bot=bot, ann=ann, bob=bob, group=group, updates=updates
            )

        yield opened


@pytest.fixture
async def scene(open_scene):
    return await open_scene()
