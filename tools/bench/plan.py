"""How much is measured."""

from dataclasses import dataclass

from tgbot.reception.limits import TAP_GUARD
from tgbot.tables.timing import HOUR, MINUTE

API_DELAY = 0.05
# A player here takes minutes to move, so the bot waits so many times as long for people.
STRETCH = 120
QUICK_TURN, SLOW_TURN = STRETCH * MINUTE, STRETCH * HOUR
# How long anything may take before the run is given up as broken.
PATIENCE = 120


@dataclass(frozen=True)
class Plan:
    few_tables: int = 1_000
    many_tables: int = 10_000
    in_flight: int = 64
    presses_a_second: int = 100
    rounds: int = 7
    # One round's ratio of CPU or of latency can be a third off, so these have more.
    speed_rounds: int = 15
    cpu_seconds: float = 3
    latency_seconds: float = 5
    idle_seconds: float = 15
    profile_seconds: float = 20
    whole_games: int = 20
    pages: int = 1_000
    finished_games: int = 100_000
    api_delay: float = API_DELAY
    tap_guard: float = TAP_GUARD
    baselines: tuple[str, ...] = ("stock PTB", "aiogram", "bare aiohttp")


FULL = Plan()
QUICK = Plan(
    few_tables=200,
    many_tables=2_000,
    rounds=3,
    speed_rounds=3,
    cpu_seconds=2,
    latency_seconds=2,
    idle_seconds=4,
    profile_seconds=8,
    whole_games=4,
    pages=200,
    finished_games=10_000,
)
