"""A live page without a browser: its socket, and the frames that have come."""

import asyncio
import itertools
import json
import time

import aiohttp

from tests.support.redis_server import HOST, free_port
from tgbot.playground.telegram.mini_app import launch_data
from tgbot.reception import intents

_ids = itertools.count()


def page_key(message):
    """Of the live table that a message's button opens."""
    urls = [key.url or "" for row in message.buttons for key in row]
    return next((url.partition("?startapp=")[2] for url in urls if "?startapp=" in url), None)


def keys_of(frame, kind=intents.Play):
    """The data of each button and each legal pick of cards."""
    felt = frame["felt"]
    picks = [data for _, data in felt["holding"]["picks"]] if felt["holding"] else []
    keys = [
        key.get("callback_data", "") for row in (*felt["buttons"], frame["menu"]) for key in row
    ]
    return [data for data in picks + keys if isinstance(intents.read_button(data), kind)]


def is_own_turn(frame):
    return any(sitter["own"] and sitter["to_move"] for sitter in frame["sitters"])


def some_move(frame, chance):
    """A pick of cards, or else the least bid or a pass."""
    keys, holding = keys_of(frame), frame["felt"]["holding"]
    if holding and holding["picks"]:
        return chance.choice(holding["picks"])[1]
    return chance.choice([keys[0], keys[-1]])


class Page:
    """`frames` keeps only the last few, unless it is given a `history`."""

    def __init__(self, socket, history):
        self.socket = socket
        self.frames = []
        self.came_at = 0.0
        self._history = history
        self._answers = {}
        self._news = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, session, url, telegram, person, key, history=1, data=None, **launch):
        page = cls(await session.ws_connect(url + "socket"), history)
        data = data or launch_data(telegram.token, person, key, **launch)
        await page.socket.send_json({"launch": data, "table": key})
        await page.until(lambda: page.frames or page.closed)
        return page

    @property
    def frame(self):
        return self.frames[-1]

    @property
    def closed(self):
        return self._reading.done()

    async def _read(self):
        try:
            async for message in self.socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self._take(json.loads(message.data))
        finally:
            self._news.set()

    def _take(self, message):
        if message["type"] == "answer":
            self._answers[message["id"]] = message
        else:
            self.frames = [*self.frames, message][-self._history :]
            self.came_at = time.monotonic()
        self._news.set()

    async def until(self, condition, seconds=20):
        async with asyncio.timeout(seconds):
            while not (found := condition()):
                self._news.clear()
                await self._news.wait()
        return found

    async def press(self, data, press_id=None, seconds=20):
        """The answer, or None if the socket closes first."""
        press_id = press_id or f"{next(_ids)}"
        await self.socket.send_json({"id": press_id, "data": data})
        await self.until(lambda: press_id in self._answers or self.closed, seconds)
        return self._answers.pop(press_id, None)

    async def close(self):
        await self.socket.close()
        await asyncio.gather(self._reading, return_exceptions=True)


class Live:
    """The stage, with the live table on."""

    def __init__(self, stage, session):
        port = free_port()
        self.stage, self.session, self.url = stage, session, f"http://{HOST}:{port}/app/"
        self.settings = {"listen": (HOST, port), "app_url": self.url}
        self.pages = []

    async def open(self, person, key, url=None, **launch):
        key = key if isinstance(key, str) else page_key(key)
        launch.setdefault("at", self.stage.now())
        page = await Page.open(
            self.session, url or self.url, self.stage.telegram, person, key, 10_000, **launch
        )
        self.pages.append(page)
        return page
