"""What is measured: tgbot or a baseline, each in a process of its own with its own stand-in."""

import asyncio
import itertools
import json
import re
import tempfile
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp
import msgspec

from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer
from tgbot.playground.telegram import Message, Press, StandIn, wire
from tgbot.store.budgets import Rates
from tgbot.store.keyspace import Keyspace
from tgbot.store.redis.connection import Connection
from tgbot.store.store import Store
from tools.bench import seeding
from tools.bench.baselines import Brief
from tools.bench.plan import PATIENCE, Plan
from tools.bench.players import Party
from tools.bench.processes import cpu_seconds, python_process

BASELINES = {"stock PTB": "stock_ptb", "aiogram": "stock_aiogram", "bare aiohttp": "bare_aiohttp"}
_NO_LIMIT = 1_000_000
_SEEDED_AT_ONCE = 250
_LOOK_SECONDS = 0.02


class Contender(ABC):
    """Its processes end with the stack that `start` is given."""

    def __init__(self, name: str, plan: Plan) -> None:
        self.name = name
        self.plan = plan
        self.telegram = StandIn(
            latency=plan.api_delay, record=False, history=8, answer_seconds=PATIENCE
        )

    @abstractmethod
    async def play(self) -> Press:
        """Press at the table that has waited longest, and wait until its chat shows the effect."""

    @abstractmethod
    async def settle(self) -> None:
        """Wait until all the work that presses have caused is done."""

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.process.pid)

    def redis_cpu_seconds(self) -> float:
        return 0

    async def _prepare(self, stack: AsyncExitStack) -> None:
        self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tgbot-bench-")))
        await stack.enter_async_context(self.telegram)

    async def _launch(
        self, stack: AsyncExitStack, arguments: Sequence[str], settings: Mapping[str, str]
    ) -> None:
        self.process = stack.enter_context(
            python_process(self.name, arguments, self._folder, settings)
        )
        # A first poll shows as a change to the queue of updates.
        looks = itertools.count()
        await self.telegram.updates.changes.until(lambda: next(looks), PATIENCE)


class Tgbot(Contender):
    """`tgbot run` on a Redis of its own."""

    async def start(
        self, stack: AsyncExitStack, command: Sequence[str], with_pages: bool, turn_seconds: int
    ) -> None:
        self._turn_seconds = turn_seconds
        await self._prepare(stack)
        self.redis = stack.enter_context(RedisServer(self._folder / "redis"))
        connection = await stack.enter_async_context(Connection(self.redis.url, PATIENCE))
        keys = Keyspace(connection, self.telegram.bot.id, time.time)
        self.store = Store(keys, Rates(_NO_LIMIT, _NO_LIMIT, _NO_LIMIT))
        self.parties: deque[Party] = deque()
        self.moves_seen = 0
        self.port = free_port()
        self._listen = f"{HOST}:{self.port}"
        settings = {
            "TGBOT_TOKEN": self.telegram.token,
            "TGBOT_API_URL": self.telegram.url,
            "TGBOT_REDIS_URL": self.redis.url,
            "TGBOT_LISTEN": self._listen,
            "TGBOT_LOG_LEVEL": "warning",
            "TGBOT_TURN_SECONDS": str(turn_seconds),
            **{f"TGBOT_{scope}_RATE": str(_NO_LIMIT) for scope in ("GROUP", "PRIVATE", "TOTAL")},
        }
        self.app_url = f"http://{self._listen}/app/"
        if with_pages:
            settings["TGBOT_APP_URL"] = self.app_url
        await self._launch(stack, [*command, str(self.plan.tap_guard)], settings)

    async def add_party(self, number: int, *, in_mid_game: bool) -> None:
        party = Party(self.telegram, number, self.plan.tap_guard)
        self.parties.append(party)
        await seeding.introduce(self.store, party)
        if in_mid_game:
            await seeding.seat_in_mid_game(self.store, party, number, self._turn_seconds)

    async def seed(self, tables: int) -> None:
        for first in range(0, tables, _SEEDED_AT_ONCE):
            numbers = range(first, min(first + _SEEDED_AT_ONCE, tables))
            await asyncio.gather(*(self.add_party(each, in_mid_game=True) for each in numbers))
            await self._owes_at_most(10 * _SEEDED_AT_ONCE)
        await self.settle()

    async def play(self) -> Press:
        """A game that ends is followed by a new one, so the number of live tables holds."""
        party = self.parties.popleft()
        press = await party.move()
        self.moves_seen += 1
        if party.board is None:
            await party.begin()
        self.parties.append(party)
        return press

    async def settle(self) -> None:
        await self.telegram.acknowledged(PATIENCE)
        await self._owes_at_most(0)

    async def check_moves(self) -> None:
        """Figures are per press, so each press must have been a stored move."""
        async with aiohttp.request("GET", f"http://{self._listen}/metrics") as response:
            counts = re.findall(r"^tgbot_moves_total\S* (\S+)", await response.text(), re.MULTILINE)
        if (stored := sum(map(float, counts))) != self.moves_seen:
            raise RuntimeError(f"{self.moves_seen} moves were pressed, but {stored:g} stored")

    def redis_cpu_seconds(self) -> float:
        return cpu_seconds(self.redis.pid)

    def typical_board(self) -> Message:
        boards = [board for party in self.parties if (board := party.board)]
        boards.sort(key=lambda board: len(msgspec.json.encode(wire.message(board))))
        return boards[len(boards) // 2]

    async def _owes_at_most(self, deliveries: int) -> None:
        async with asyncio.timeout(PATIENCE):
            while (await self.store.jobs.census()).deliveries_owed > deliveries:  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_SECONDS)


class Baseline(Contender):
    async def start(self, stack: AsyncExitStack, like: Tgbot) -> None:
        """It gets as many groups as `like` has, each with a copy of a typical board from there."""
        await self._prepare(stack)
        telegram, board = self.telegram, like.typical_board()
        brief = Brief(telegram.url, telegram.token, board.html, wire.message(board)["reply_markup"])
        # The same people get the same ids here, so the board's mention finds its person.
        groups = [Party(telegram, number).chat for number in range(len(like.parties))]
        for group in groups:
            message = {"text": brief.html, "parse_mode": "HTML", "reply_markup": brief.keyboard}
            telegram.messaging.send_message({"chat_id": group.id, **message})
        self._boards = deque(group.messages[-1] for group in groups)
        brief_file = self._folder / "brief.json"
        brief_file.write_text(json.dumps(brief))
        module = f"tools.bench.baselines.{BASELINES[self.name]}"
        await self._launch(stack, [module, str(brief_file)], {})

    async def play(self) -> Press:
        board = self._boards.popleft()
        edits = board.edits
        press = self.telegram.press(board.chat.members[0], board, board.buttons[0][0])
        await press.answered(PATIENCE)
        await self.telegram.until(lambda: board.edits > edits, PATIENCE, board.chat)
        self._boards.append(board)
        return press

    async def settle(self) -> None:
        """The replies to its last edits are still on their way."""
        await self.telegram.acknowledged(PATIENCE)
        await asyncio.sleep(4 * self.telegram.latency)
