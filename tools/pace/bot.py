"""The bot with Telegram's second scaled. It runs on this code, or on the last release's."""

import asyncio
import sys
from dataclasses import replace
from itertools import count
from random import Random

from tgbot.service import Tuning, serving
from tgbot.settings import Settings


async def serve(token: str, api_url: str, redis_url: str, scale: str) -> None:
    settings, second = Settings(token, api_url, redis_url=redis_url), float(scale)
    settings = replace(settings, language="en", computer_seconds=settings.computer_seconds * second)
    tuning = Tuning(second=second, new_seed=count(1).__next__, chance=Random(1))
    async with serving(settings, tuning) as service:
        await service.failed()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
