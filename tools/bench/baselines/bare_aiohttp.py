"""aiohttp and msgspec, with no bot library."""

import asyncio
from typing import Any

import aiohttp
import msgspec
import uvloop

from tools.bench.baselines import ANSWER, POLL_SECONDS, Brief, read_brief

_JSON = {"Content-Type": "application/json"}


async def main(brief: Brief) -> None:
    async def call(method: str, **parameters: object) -> Any:
        url, body = f"{brief.api_url}/bot{brief.token}/{method}", msgspec.json.encode(parameters)
        async with session.post(url, data=body, headers=_JSON) as response:
            return msgspec.json.decode(await response.read())["result"]

    async def on_press(press: dict[str, Any]) -> None:
        await call("answerCallbackQuery", callback_query_id=press["id"], text=ANSWER)
        await call(
            "editMessageText",
            chat_id=press["message"]["chat"]["id"],
            message_id=press["message"]["message_id"],
            text=brief.text_for(press["id"]),
            parse_mode="HTML",
            reply_markup=brief.keyboard,
        )

    session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
    async with session, asyncio.TaskGroup() as tasks:
        offset = 0
        while True:
            for update in await call("getUpdates", offset=offset, timeout=POLL_SECONDS):
                offset = update["update_id"] + 1
                tasks.create_task(on_press(update["callback_query"]))


if __name__ == "__main__":
    uvloop.run(main(read_brief()))
