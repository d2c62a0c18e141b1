"""What Prometheus is told. No label holds anything about a chat or a person."""

from functools import cache
from typing import Literal, NamedTuple, get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

ErrorKind = Literal[
    "store", "telegram", "update", "table", "picture", "conflict", "secret", "backup"
]
Dropped = Literal["reply", "picture", "update"]
PressOutcome = Literal["done", "refused", "throttled", "failed"]

_PRESS_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Census(NamedTuple):
    """The same for every worker, since it is read from Redis."""

    live_tables: int
    tables_aside: int
    deliveries_owed: int
    longest_overdue: float


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"tgbot_{name}", meaning, labels, registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"tgbot_{name}", meaning, registry=registry)

        # Looking a label up costs more than counting, so each is looked up once.
        self._presses = cache(counter("presses", "Button presses", "outcome").labels)
        self._moves = cache(counter("moves", "Moves stored", "game").labels)
        self._calls = cache(counter("telegram_calls", "Bot API calls", "method").labels)
        self._errors = cache(counter("errors", "Things that went wrong", "kind").labels)
        self._dropped = cache(counter("dropped", "Things given up", "what").labels)
        self._turned_away = cache(
            counter("turned_away", "Tables and updates refused", "why").labels
        )
        self.flood_waits = counter("flood_waits", "Replies of 429 from Telegram")
        self._press_seconds = Histogram(
            "tgbot_press_seconds",
            "From receiving a press to sending its answer",
            buckets=_PRESS_BUCKETS,
            registry=registry,
        )
        self._live_tables = gauge("live_tables", "Lobbies and games, over all workers")
        self._tables_aside = gauge("tables_set_aside", "Tables that wait for a fault to be mended")
        self._backlog = gauge("delivery_backlog", "Boards, hands and mailboxes owed a delivery")
        self._delay = gauge("delivery_delay_seconds", "How long the oldest delivery has been owed")
        self._used = gauge("allowance_used", "The tables' load; at 1, new ones are turned away")
        self._hearing = gauge("hearing", "Whether updates are known to be arriving")
        self._store_up = gauge("store_up", "Whether Redis answers and takes writes")
        for kind in get_args(ErrorKind):
            self._errors(kind)
        for what in get_args(Dropped):
            self._dropped(what)
        for why in ("busy", "draining", "blocked", "pages"):
            self._turned_away(why)
        for outcome in get_args(PressOutcome):
            self._presses(outcome)

    def press(self, outcome: PressOutcome, seconds: float) -> None:
        self._presses(outcome).inc()
        self._press_seconds.observe(seconds)

    def moves(self, game: str, count: int) -> None:
        self._moves(game).inc(count)

    def call(self, method: str) -> None:
        self._calls(method).inc()

    def error(self, kind: ErrorKind) -> None:
        self._errors(kind).inc()

    def dropped(self, what: Dropped) -> None:
        self._dropped(what).inc()

    def turned_away(self, why: str) -> None:
        self._turned_away(str(why)).inc()

    def exposition(self, census: Census | None, used: float, hearing: bool) -> bytes:
        self._used.set(used)
        self._hearing.set(hearing)
        self._store_up.set(census is not None)
        if census is not None:
            self._live_tables.set(census.live_tables)
            self._tables_aside.set(census.tables_aside)
            self._backlog.set(census.deliveries_owed)
            self._delay.set(census.longest_overdue)
        return generate_latest(self.registry)
