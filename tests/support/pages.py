"""A live page without a browser: its socket, and the frames that have come."""

import asyncio
import itertools
import json
import time

import aiohttp
import msgspec

from tests.support.ports import HOST, free_port
from tgbot.live.presses import PageAnswer
from tgbot.playground.telegram.mini_app import launch_data
from tgbot.reception import intents

_ids = itertools.count()


def page_key(message):
    """Of the live table that a message's button opens."""
    urls = [key.url or "" for row in message.buttons for key in row]
    return next((url.partition("?startapp=")[2] for url in urls if "?startapp=" in url), None)


def data_of(frame, move):
    return frame["moment"] + json.dumps(move, separators=(",", ":"))


def whole_moves(frame):
    """The data of some that its controls can make: picks of cards, the least bid, a pass."""
    holding, bidding = frame["felt"]["holding"], frame["felt"]["bidding"]
    if holding and (drafting := holding["drafting"]):
        orders = itertools.permutations(str(card["value"]) for card in holding["cards"])
        return [data_of(frame, [drafting["confirm"], int("".join(each))]) for each in orders]
    if bidding:
        moves = [bidding["bid"] and [bidding["bid"], bidding["least"]], bidding["passing"]]
        return [data_of(frame, move) for move in moves if move]
    return [data for _, data in holding["picks"]] if holding else []


def keys_of(frame, kind=intents.Play):
    """The data of those moves, and of each button."""
    options = frame["options"]["buttons"] if frame["options"] else []
    rows = (*frame["felt"]["buttons"], *options, frame["menu"], frame["languages"])
    keys = whole_moves(frame) + [key.get("callback_data") or "" for row in rows for key in row]
    return [data for data in keys if isinstance(intents.read_button(data), kind)]


def is_own_turn(frame):
    return any(sitter["own"] and sitter["to_move"] for sitter in frame["sitters"])


def some_move(frame, chance):
    return chance.choice(whole_moves(frame))


async def play_out(page, chance):
    while True:
        await page.until(lambda: page.frame["stage"] == "over" or is_own_turn(page.frame), 60)
        if (frame := page.frame)["stage"] == "over":
            return
        if not (await page.press(some_move(frame, chance)))["refused"]:
            await page.until(lambda: page.frame is not frame)


def patched(base, changes):
    if not isinstance(changes, dict):
        return changes[0] if isinstance(changes, list) else changes
    parts = dict(base if isinstance(base, dict) else enumerate(base))
    for at, change in changes.items():
        key = sorted(base)[int(at)] if isinstance(base, dict) else int(at)
        parts[key] = patched(parts.get(key), change)
    return parts if isinstance(base, dict) else [*parts.values()]


class Page:
    """`frames` and `beats` keep only the last, unless it is given a `history`."""

    def __init__(self, socket, history):
        self.socket = socket
        self.frames = []
        self.beats = []
        self.came_at = self.heard_at = 0.0
        self.bytes_received = self.heartbeats = 0
        self.turn_elsewhere = ""
        self._last = None
        self._history = history
        self._answers = {}
        self._news = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(
        cls, session, url, telegram, person, key, history=1, data=None, name=None, **launch
    ):
        """With an empty `name`, it is a page from before patches."""
        page = cls(await session.ws_connect(url + "socket"), history)
        data = data or launch_data(telegram.token, person, key, **launch)
        name = f"page-{next(_ids)}" if name is None else name
        await page.socket.send_json({"launch": data, "table": key, "page": name})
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
                    self.bytes_received += len(message.data.encode())
                    self._take(json.loads(message.data))
        finally:
            self._news.set()

    def _take(self, message):
        self.heard_at = time.monotonic()
        if isinstance(message, list):
            message = patched(self._last, message[0])
        elif isinstance(message, str):
            message = {"type": "answer", "id": message}
        if message and message["type"] == "table":
            self._last = message
        if message is None:
            self.heartbeats += 1
        elif message["type"] == "answer":
            self._answers[message["id"]] = msgspec.to_builtins(PageAnswer("")) | message
        elif message["type"] == "elsewhere":
            self.turn_elsewhere = message["key"]
        elif message.get("cue"):
            self.beats = [*self.beats, message][-self._history :]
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
        press_id = press_id or f"as-a-page-{next(_ids)}"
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
