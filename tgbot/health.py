"""How the bot is doing, as plain values: for `tgbot stats`, `/status` and the owner's messages."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct


class TroubleKind(StrEnum):
    SET_ASIDE = "set_aside"  # number: the tables
    BUSY = "busy"
    DRAINING = "draining"
    BACKUP_FAILED = "backup_failed"  # detail: why
    DISK = "disk"  # number: the megabytes left; detail: a folder on it
    MEMORY_LOW = "memory_low"  # number: the percentage in use
    MEMORY_FULL = "memory_full"
    NO_UPDATES = "no_updates"
    TELEGRAM_AWAY = "telegram_away"
    REDIS_AWAY = "redis_away"
    NOT_RUNNING = "not_running"


class Trouble(Struct, frozen=True):
    kind: TroubleKind
    # When it began, and when it was last seen.
    since: float
    until: float
    number: int = 0
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Overview:
    troubles: list[Trouble]
    workers: int
    tables_by_state: Counter[str]
    tables_by_game: Counter[str]
    tables_by_where: Counter[str]
    people_playing: int
    finished_today: Counter[str]
    finished_in_7_days: Counter[str]
    deliveries_owed: int
    delivery_delay_seconds: float
    # At 1, new tables are turned away.
    allowance_used: float
    draining: bool
    blocked: int
    # As a share of its limit, if it has one.
    redis_memory_used: float | None
    seconds_since_daily_backup: float | None
