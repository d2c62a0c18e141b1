"""Finding out how the bot is doing, from what is in Redis and on this machine's disks."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import assert_never

from tgbot.health import Overview, Trouble, TroubleKind
from tgbot.store.disk import disk_of, megabytes
from tgbot.store.store import Store
from tgbot.store.tables import Listed
from tgbot.tables import schedule
from tgbot.tables.homes import ByLink, Guided, InGroup, Inline, Lesson, SideTable, Solo
from tgbot.tables.progress import people_playing
from tgbot.tables.timing import MINUTE

_MEMORY_LOW = 0.9
# A disk or a memory that hovers at its mark must not begin and end a trouble again and again.
_MEMORY_WELL_AGAIN, _MEMORY_STILL_FULL, _DISK_MARGIN = 0.85, 0.98, 1.5
_QUIET_AFTER_A_REFUSAL = MINUTE
# These a worker knows of itself alone. They count until its report is so many seconds old.
_OF_A_WORKER = (
    TroubleKind.NO_UPDATES,
    TroubleKind.TELEGRAM_AWAY,
    TroubleKind.DISK,
    TroubleKind.BACKUP_FAILED,
)
_REPORT_SECONDS = 10


async def examine(store: Store, folders: Iterable[Path]) -> list[Trouble]:
    """The troubles that can be seen from here. `folders` are those that the bot writes to."""
    facts, now = await store.upkeep.facts(), store.clock()
    known = {each.kind for each in facts.reported}
    found = await low_disks(folders, now, _DISK_MARGIN if TroubleKind.DISK in known else 1)

    def add(kind: TroubleKind, number: int = 0) -> None:
        found.append(Trouble(kind, now, now, number))

    memory = await store.upkeep.memory()
    used = memory.used / memory.most if memory else 0
    was_short = known & {TroubleKind.MEMORY_LOW, TroubleKind.MEMORY_FULL}
    is_short = used >= (_MEMORY_WELL_AGAIN if was_short else _MEMORY_LOW)
    is_still_full = TroubleKind.MEMORY_FULL in known and used >= _MEMORY_STILL_FULL
    if is_still_full or await store.upkeep.is_full():
        add(TroubleKind.MEMORY_FULL)
    # What was low before it was full is not over.
    if is_short and (TroubleKind.MEMORY_LOW in known or not _has(found, TroubleKind.MEMORY_FULL)):
        add(TroubleKind.MEMORY_LOW, min(100, round(100 * used)))
    if facts.tables_aside:
        add(TroubleKind.SET_ASIDE, facts.tables_aside)
    if now - facts.refused_at < _QUIET_AFTER_A_REFUSAL:
        add(TroubleKind.BUSY)
    if facts.refused_by_drain:
        add(TroubleKind.DRAINING)
    return found


async def low_disks(folders: Iterable[Path], now: float, margin: float = 1) -> list[Trouble]:
    """One trouble at most, for the first folder whose disk is nearly full."""
    for folder in folders:
        # In a thread, since a network's disk may hang.
        disk = await asyncio.to_thread(disk_of, folder)
        if disk and disk.is_nearly_full(margin):
            return [Trouble(TroubleKind.DISK, now, now, megabytes(disk.free), str(folder))]
    return []


def _has(troubles: list[Trouble], kind: TroubleKind) -> bool:
    return any(each.kind is kind for each in troubles)


async def troubles_now(store: Store, folders: Iterable[Path] = ()) -> list[Trouble]:
    """With those that the workers report."""
    found = await examine(store, folders)
    return found + [
        each
        for each in (await store.upkeep.facts()).reported
        if each.kind in _OF_A_WORKER
        and not _has(found, each.kind)
        and store.clock() - each.until < _REPORT_SECONDS
    ]


async def overview(store: Store, folders: Iterable[Path] = ()) -> Overview:
    states, games, homes = Counter[str](), Counter[str](), Counter[str]()
    people = set[int | None]()
    async for listed in store.tables.all_live():
        states[state_of(listed)] += 1
        games[listed.record.table.game if listed.record else "?"] += 1
        homes[where_of(listed)] += 1
        people.update(people_playing(listed.record.table) if listed.record else ())
    status, census = await store.controls.status(), await store.jobs.census()
    memory, backup_at = await store.upkeep.memory(), (await store.upkeep.facts()).backup_at
    return Overview(
        troubles=await troubles_now(store, folders),
        workers=status.workers,
        tables_by_state=states,
        tables_by_game=games,
        tables_by_where=homes,
        people_playing=len(people),
        finished_today=await store.standings.finished(days=1),
        finished_in_7_days=await store.standings.finished(days=7),
        deliveries_owed=census.deliveries_owed,
        delivery_delay_seconds=round(census.longest_overdue, 1),
        allowance_used=round(status.load / store.controls.most_load, 2),
        draining=status.draining,
        blocked=status.blocked,
        redis_memory_used=round(memory.used / memory.most, 2) if memory else None,
        seconds_since_daily_backup=max(0, round(store.clock() - backup_at)) if backup_at else None,
    )


def state_of(listed: Listed) -> str:
    record = listed.record
    if record is None or listed.is_aside:
        return "set aside"
    if record.table.ending:
        return "ended"
    return (
        "lobby"
        if record.table.state is None
        else "paused"
        if schedule.paused(record)
        else "playing"
    )


def where_of(listed: Listed) -> str:
    if listed.record is None:
        return "?"
    match home := listed.record.table.home:
        case InGroup() | SideTable():
            return "group"
        case Inline():
            return "inline"
        case ByLink():
            return "link"
        case Solo() | Lesson() | Guided():
            return "solo"
    assert_never(home)
