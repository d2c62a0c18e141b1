"""Live pages: how soon a tap shows on the others' pages, and what a page costs in memory."""

import asyncio
import time
from collections import deque
from contextlib import AsyncExitStack
from random import Random
from statistics import median

import aiohttp

from tests.support.pages import Page, is_own_turn, page_key, some_move
from tools.bench.arena import Arena, progress
from tools.bench.contenders import Tgbot
from tools.bench.figures import Figure
from tools.bench.plan import PATIENCE
from tools.bench.processes import memory_of
from tools.bench.speed import p99

_SEATS = 4
_HEARTBEAT_SECONDS, _PARTS_OF_A_BEAT = 2, 40


async def _open(session, bot: Tgbot, party) -> list[Page]:
    key = page_key(party.board)
    return [await Page.open(session, bot.app_url, bot.telegram, each, key) for each in party.people]


async def _keep_beating(tables: deque[list[Page]]) -> None:
    """As a real page does when it has heard nothing for a while."""
    while True:
        await asyncio.sleep(_HEARTBEAT_SECONDS / _PARTS_OF_A_BEAT)
        for page in [page for pages in tables for page in pages]:
            if time.monotonic() - page.heard_at > _HEARTBEAT_SECONDS:
                page.heard_at = time.monotonic()
                await page.socket.send_str("null")


async def _tap(tables: deque[list[Page]], chance: Random, waits: list[float]) -> None:
    """From a tap until the last of the other pages has its frame."""
    pages = tables.popleft()
    mover = next((page for page in pages if is_own_turn(page.frame)), None)
    if mover is None:
        return
    seen, began = {page: page.frame for page in pages}, time.monotonic()
    if not (await mover.press(some_move(mover.frame, chance)))["refused"]:
        for page, frame in seen.items():
            await page.until(lambda: page.frame is not frame, PATIENCE)  # noqa: B023
        waits.append(max(page.came_at for page in pages if page is not mover) - began)
    tables.append(pages)


async def _press(bot: Tgbot, waits: list[float]) -> None:
    began = time.monotonic()
    waits.append((await bot.play()).answered_at - began)


async def live(arena: Arena) -> list[Figure]:
    plan, count = arena.plan, arena.plan.pages // _SEATS
    bot = await arena.new_bot(3 * count, with_pages=True)
    chance = Random(1)
    parties = [bot.parties.pop() for _ in range(2 * count)]
    progress(f"opening {plan.pages:,} pages")
    async with AsyncExitStack() as stack:
        connector = aiohttp.TCPConnector(limit=0)
        session = await stack.enter_async_context(aiohttp.ClientSession(connector=connector))
        # The first pages fill memory that the bot had freed, so further ones are weighed.
        tables, held = deque(), []
        for size in (count, count + count // 10, 2 * count):
            for party in parties[len(tables) : size]:
                tables.append(await _open(session, bot, party))
            await bot.settle()
            held.append(memory_of(bot.process.pid, "VmRSS"))
        for page in (page for pages in tables for page in pages):
            stack.push_async_callback(page.close)
        await asyncio.gather(*(page.close() for _ in range(count) for page in tables.pop()))
        # Spread over time, as people's pages are.
        for page in (page for pages in tables for page in pages):
            page.heard_at = time.monotonic() - chance.uniform(0, _HEARTBEAT_SECONDS)
        stack.callback(asyncio.create_task(_keep_beating(tables)).cancel)
        await asyncio.sleep(plan.latency_seconds)
        rounds = []
        for _ in range(plan.rounds):
            taps, presses = [], []
            async with asyncio.TaskGroup() as tasks:
                for number in range(round(plan.latency_seconds * plan.presses_a_second)):
                    is_a_tap = number % 2 and tables
                    tasks.create_task(
                        _tap(tables, chance, taps) if is_a_tap else _press(bot, presses)
                    )
                    await asyncio.sleep(chance.expovariate(plan.presses_a_second))
            rounds.append((1000 * p99(taps), 1000 * p99(presses)))
    ratios = [tap / press for tap, press in rounds]
    few, many = (each - held[0] for each in held[1:])
    name = f"{plan.pages:,} pages"
    return [
        Figure(f"{name}: a tap to the others' pages, p99", median(r[0] for r in rounds), "ms"),
        Figure(f"{name}: a press's answer, p99", median(r[1] for r in rounds), "ms"),
        Figure(f"{name}: the one to the other", median(ratios), "×", at_most=2, rounds=ratios),
        Figure(f"{name}: memory for a page", many / plan.pages / 1000, "KB"),
        Figure(f"{name}: memory to that of a tenth as many", many / max(few, 1), "×", at_most=12),
    ]
