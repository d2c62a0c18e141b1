"""Starts each contender when a part of the benchmark first needs it."""

import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack

from tools.bench.contenders import Baseline, Contender, Tgbot
from tools.bench.loads import keep_in_flight
from tools.bench.plan import QUICK_TURN, SLOW_TURN, Plan


def progress(text: str) -> None:
    print(f"... {text}", file=sys.stderr, flush=True)


class Arena:
    def __init__(self, plan: Plan, stack: AsyncExitStack) -> None:
        self.plan = plan
        self._stack = stack
        self._bots: dict[int, Tgbot] = {}
        self._baselines: dict[str, Baseline] = {}

    async def new_bot(
        self,
        tables: int,
        command: Sequence[str] = ("tools.bench.bot",),
        with_pages: bool = False,
        is_slow: bool = False,
    ) -> Tgbot:
        bot = Tgbot(f"tgbot, {tables:,} {'slow ' * is_slow}tables", self.plan)
        await bot.start(self._stack, command, with_pages, SLOW_TURN if is_slow else QUICK_TURN)
        if tables:
            progress(f"seating {tables:,} tables")
            await bot.seed(tables)
            await self._warm_up(bot)
        return bot

    async def bot(self, tables: int) -> Tgbot:
        if tables not in self._bots:
            self._bots[tables] = await self.new_bot(tables)
        return self._bots[tables]

    async def baseline(self, name: str) -> Baseline:
        if name not in self._baselines:
            self._baselines[name] = baseline = Baseline(name, self.plan)
            await baseline.start(self._stack, like=await self.bot(self.plan.few_tables))
            await self._warm_up(baseline)
        return self._baselines[name]

    async def _warm_up(self, contender: Contender) -> None:
        await keep_in_flight(contender, self.plan.in_flight, self.plan.cpu_seconds / 2)
