"""CPU, latency and idling. Contenders take turns in short rounds, to share the machine's noise."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from itertools import chain
from statistics import median, quantiles
from typing import TypeVar

from tools.bench.arena import Arena, progress
from tools.bench.contenders import Contender, Tgbot
from tools.bench.figures import Figure
from tools.bench.loads import keep_in_flight, press_at_rate

T = TypeVar("T")

_FLOOR = "bare aiohttp"
_CPU_TARGETS = {"aiogram": 0.6, "stock PTB": 0.2, _FLOOR: 3}
_SLOW_TARGETS = {"aiogram": 0.7}
_LATENCY_TARGET = 2
_GROWTH_TARGET = 1.2


async def cpu(arena: Arena) -> list[Figure]:
    plan = arena.plan
    few, many = await arena.bot(plan.few_tables), await arena.bot(plan.many_tables)
    slow = await arena.new_bot(plan.few_tables, is_slow=True)
    baselines = [await arena.baseline(name) for name in plan.baselines]
    costs = await _in_turns(
        "CPU",
        plan.speed_rounds,
        [many, few, slow, *baselines],
        lambda contender, _: keep_in_flight(contender, plan.in_flight, plan.cpu_seconds),
    )
    own = {contender: [cost.bot for cost in rounds] for contender, rounds in costs.items()}
    return [
        *(_median(f"CPU per move: {each.name}", own[each], "ms") for each in (few, slow, many)),
        *(
            _median(f"Redis CPU per move: {each.name}", [cost.redis for cost in costs[each]], "ms")
            for each in (few, slow, many)
        ),
        *(_median(f"CPU per press: {each.name}", own[each], "ms") for each in baselines),
        *(
            _ratio(f"CPU: tgbot to {each.name}", own[few], own[each], _CPU_TARGETS.get(each.name))
            for each in baselines
        ),
        *(
            _ratio(f"CPU: slow tables to {each.name}", own[slow], own[each], target)
            for each in baselines
            if (target := _SLOW_TARGETS.get(each.name))
        ),
        _ratio(f"CPU: {_growth(arena)}", own[many], own[few], _GROWTH_TARGET),
    ]


async def latency(arena: Arena) -> list[Figure]:
    plan = arena.plan
    few, many = await arena.bot(plan.few_tables), await arena.bot(plan.many_tables)
    floor = await arena.baseline(_FLOOR)
    times = await _in_turns(
        "latency",
        plan.speed_rounds,
        [many, few, floor],
        lambda contender, seed: press_at_rate(
            contender, plan.presses_a_second, plan.latency_seconds, seed
        ),
    )
    tails = {contender: [p99(each) for each in rounds] for contender, rounds in times.items()}
    return [
        Figure(f"Press to answer, median: {few.name}", median(chain(*times[few])), "ms"),
        *(
            Figure(
                f"Press to answer, p99: {each.name}",
                p99([*chain(*times[each])]),
                "ms",
                under=None if each is floor else 25,
                rounds=tails[each],
            )
            for each in (few, many, floor)
        ),
        _ratio(
            f"Press to answer, p99: tgbot to {_FLOOR}", tails[few], tails[floor], _LATENCY_TARGET
        ),
        _ratio(f"Press to answer, p99: {_growth(arena)}", tails[many], tails[few], _GROWTH_TARGET),
    ]


async def idle(arena: Arena) -> list[Figure]:
    bot = await arena.bot(arena.plan.many_tables)
    progress("idling")
    began, own, redis = time.monotonic(), bot.cpu_seconds(), bot.redis_cpu_seconds()
    await asyncio.sleep(arena.plan.idle_seconds)
    percent = 100 / (time.monotonic() - began)
    return [
        Figure(f"Idle CPU: {bot.name}", (bot.cpu_seconds() - own) * percent, "%", under=2),
        Figure(f"Idle Redis CPU: {bot.name}", (bot.redis_cpu_seconds() - redis) * percent, "%"),
    ]


async def _in_turns(
    what: str,
    rounds: int,
    contenders: Sequence[Contender],
    load: Callable[[Contender, int], Awaitable[T]],
) -> dict[Contender, list[T]]:
    results: dict[Contender, list[T]] = {contender: [] for contender in contenders}
    for number in range(rounds):
        progress(f"{what}, round {number + 1} of {rounds}")
        for contender in reversed(contenders) if number % 2 else contenders:
            results[contender].append(await load(contender, number))
            if isinstance(contender, Tgbot):
                await contender.check_moves()
    return results


def _median(name: str, rounds: list[float], unit: str, at_most: float | None = None) -> Figure:
    return Figure(name, median(rounds), unit, at_most, rounds=rounds)


def _ratio(name: str, these: list[float], those: list[float], at_most: float | None) -> Figure:
    ratios = [this / that for this, that in zip(these, those, strict=True)]
    return _median(name, ratios, "×", at_most)


def p99(times: list[float]) -> float:
    return quantiles(times, n=100, method="inclusive")[-1]


def _growth(arena: Arena) -> str:
    return f"{arena.plan.many_tables:,} tables to {arena.plan.few_tables:,}"
