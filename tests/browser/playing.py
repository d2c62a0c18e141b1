"""Plays the real bot's games on the page, by tapping what a person would tap."""

import asyncio
import contextlib
import json
import tempfile
from pathlib import Path
from random import Random

from playwright.async_api import expect

from tests.support.ports import HOST, free_port
from tgbot.playground.server import open_page
from tgbot.playground.telegram import StandIn
from tgbot.reception.intents import AddComputer, Begin, Open, Show, read_button
from tgbot.screens.screen import CONFIRM, REMATCH
from tgbot.service import Tuning, serving
from tgbot.settings import Settings
from tgbot.store.server.process import private_redis

SEED = 11
_NO_LIMIT = 1_000_000
_MOST_TAPS = 5
_KEY_DATA = "keys => keys.map(key => key.value)"


@contextlib.asynccontextmanager
async def quick_playground(seed=SEED, live=False):
    """The playground in this process, with computer players who do not pause.

    The deal is fixed: by chance, a game of 1111-9999 can end before a player's first turn.
    """
    tuning = Tuning(new_seed=lambda: seed, chance=Random(seed))
    port = free_port()
    app_url = f"http://{HOST}:{port}/app/" if live else None
    with tempfile.TemporaryDirectory(prefix="tgbot-") as folder:
        async with (
            StandIn() as telegram,
            private_redis(Path(folder), None) as redis_url,
            serving(
                Settings(
                    token=telegram.token,
                    api_url=telegram.url,
                    redis_url=redis_url,
                    turn_seconds=600,
                    listen=(HOST, port) if live else None,
                    app_url=app_url,
                    computer_seconds=0.01,
                    group_rate=_NO_LIMIT,
                    private_rate=_NO_LIMIT,
                    total_rate=_NO_LIMIT,
                ),
                tuning,
            ),
            open_page(telegram, "127.0.0.1", 0) as address,
        ):
            telegram.app_url = app_url
            yield address, telegram


class Player:
    def __init__(self, tab, seconds_a_tap=0, pane=None):
        self.tab = tab
        self.seconds_a_tap = seconds_a_tap
        self.pane = pane or tab.group
        if pane:
            # In private nobody is mentioned: the one who must act is named in bold.
            name = tab.page.locator(".text b", has_text=tab.name)
            self.my_turn = pane.locator(".from-bot:has(.key)", has=name, has_text="👉").last
        else:
            self.my_turn = self.pane.locator(".from-bot:has(.mention.me):has(.key)").last
        self.result = self.pane.locator(
            ".from-bot", has=tab.page.get_by_role("button", name=REMATCH)
        )

    async def tap(self, key):
        """Tap a key, wait for the bot's answer, and dismiss it if it is an alert."""
        await asyncio.sleep(self.seconds_a_tap)
        # To call someone, the bot posts their message anew and deletes the old one. A tap that
        # lands on the old one never reaches the bot, so a person would tap again.
        for _ in range(_MOST_TAPS):
            async with self.tab.page.expect_response("**/api/do") as reply:
                await key.click()
            if (answer := await (await reply.value).json()) != {"refusal": "gone"}:
                break
        assert "refusal" not in answer, answer
        if answer["alert"]:
            await self.tab.page.click("#alert button")

    async def choose(self, kind, **fields):
        """Tap the chat's newest button that asks for this, once there is one."""
        keys = self.pane.locator(".key")
        while True:
            shown = await keys.evaluate_all(_KEY_DATA)
            for data in reversed(shown):
                intent = read_button(data)
                if isinstance(intent, kind) and all(
                    getattr(intent, name) == value for name, value in fields.items()
                ):
                    return await self.tap(_with_data(self.pane, data).last)
            await self.tab.page.wait_for_function(
                """([pane, shown]) => String([...pane.querySelectorAll(".key")]
                    .map(key => key.value)) !== String(shown)""",
                arg=[await self.pane.element_handle(), shown],
            )

    async def open_private_chat(self):
        """Follow the board's link, and press Start."""
        await self.my_turn.locator(".leads-out").click()
        await self.tab.private.locator(".welcome button").click()
        await expect(self.tab.private.locator(".from-bot").first).to_be_visible()
        await expect(self.my_turn.locator(".leads-out")).to_have_count(0)
        await self.tab.show(self.tab.group)

    async def open_lobby(self, game, computers):
        await self.choose(Show, menu="games")
        await self.choose(Open, game=game)
        for _ in range(computers):
            await self.choose(AddComputer)

    async def begin(self):
        await self.choose(Begin)

    async def is_to_move(self):
        """Wait for this player's turn, or for the result."""
        await expect(self.my_turn.or_(self.result).first).to_be_visible()
        return not await self.result.count()

    async def move(self, bid=False):
        """Make a move on the board: pay, pass or bid the least, or play the cards as they lie."""
        keys = self.my_turn.locator(".key")
        confirm = keys.filter(has_text=CONFIRM)
        if await confirm.count():
            for position in range(4):
                await self.tap(keys.nth(position))
            last = confirm
        else:
            passing = self.my_turn.locator(".key[data-style=danger]")
            last = passing if await passing.count() and not bid else keys.first
        data = await last.get_attribute("value")
        await self.tap(last)
        await expect(_with_data(self.pane, data)).to_have_count(0)

    async def play(self, moves=None, bids=2):
        """Play to the result, or until the turn after so many moves. The first moves are bids."""
        made = 0
        while await self.is_to_move() and made != moves:
            await self.move(bid=made < bids)
            made += 1
        return made


def _with_data(pane, data):
    return pane.locator(f".key[value={json.dumps(data)}]")
