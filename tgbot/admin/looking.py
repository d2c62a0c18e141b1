"""`tgbot stats`, `tables`, `table` and `replay`. None shows a hand of a live game."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tgbot.admin.access import CannotDo, Console
from tgbot.games import game_named
from tgbot.store.formats import BrokenTable
from tgbot.store.tables import Listed
from tgbot.tables import lobby, log, schedule
from tgbot.tables.events import Moved, PageClosed
from tgbot.tables.ids import NOWHERE, TableId, is_foreign
from tgbot.tables.model import AnyTable, Presence
from tgbot.tables.progress import awaited, people_playing, stamp_of, turn_seconds
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import silenced

Json = dict[str, Any]


async def stats(console: Console, as_json: bool) -> None:
    store, people = console.store, set[int | None]()
    counts: dict[str, Counter[str]] = {"state": Counter(), "game": Counter(), "where": Counter()}
    async for listed in store.tables.all_live():
        row = _row(listed, store.clock())
        for name, counter in counts.items():
            counter[row[name]] += 1
        people.update(people_playing(listed.record.table) if listed.record else ())
    status, census = await store.controls.status(), await store.jobs.census()
    figures = {
        "workers": status.workers,
        "live_tables": counts["state"].total(),
        **{f"tables_by_{name}": dict(counter) for name, counter in counts.items()},
        "people_playing": len(people),
        "finished_today": dict(await store.standings.finished(days=1)),
        "finished_in_7_days": dict(await store.standings.finished(days=7)),
        "deliveries_owed": census.deliveries_owed,
        "delivery_delay_seconds": round(census.longest_overdue, 1),
        "allowance_used": round(status.load / store.controls.most_load, 2),
        "draining": status.draining,
        "blocked": status.blocked,
    }
    print(json.dumps(figures) if as_json else "\n".join(_labelled(figures)))


async def tables(console: Console, as_json: bool) -> None:
    now = console.store.clock()
    rows = [_row(listed, now) async for listed in console.store.tables.all_live()]
    rows.sort(key=lambda row: (row["state"] != "set aside", -row["idle_seconds"]))
    if as_json:
        print(json.dumps(rows))
        return
    columns = "{id:<10}{chat:<17}{game:<10}{where:<8}{state:<11}{people:>6}{idle_seconds:>14}"
    names = ("id", "chat", "game", "where", "state", "people", "idle_seconds")
    lines = [columns.format_map(row | {"chat": row["chat"] or "-"}) for row in rows]
    print(columns.format_map({name: name for name in names}), *lines, sep="\n")


async def table(console: Console, table_id: TableId, as_json: bool) -> None:
    store = console.store
    try:
        loaded = await store.tables.load(table_id)
    except BrokenTable as broken:
        entry = await store.tables.index_entry(table_id)
        chat = entry.place.chat if entry else NOWHERE
        listed = Listed(table_id, None, chat, True, str(broken.__cause__))
    else:
        if loaded is None:
            hint = " It has ended: try `tgbot replay`." if await store.logs.read(table_id) else ""
            raise CannotDo(f"No live table has this id.{hint}")
        record = loaded.record
        listed = Listed(table_id, record, record.board.place.chat, loaded.aside_from is not None)
    facts = _row(listed, store.clock()) | {"waiting": await _waiting(console, listed)}
    if listed.record:
        facts["seats"] = [
            _who(listed.record.table, seat) for seat in range(len(listed.record.table.seats))
        ]
        facts["page"], facts["moves"] = (
            stamp_of(listed.record.table).page,
            listed.record.table.moves,
        )
    print(json.dumps(facts) if as_json else "\n".join(_labelled(facts)))


def _row(listed: Listed, now: float) -> Json:
    record, chat = listed.record, None if is_foreign(listed.chat) else listed.chat or None
    row = {"id": listed.id, "chat": chat, "game": "?", "where": "?", "state": "set aside"}
    if record is None:
        return row | {"people": 0, "idle_seconds": 0}
    table, kind = record.table, record.board.kind
    state = "lobby" if table.state is None else "paused" if schedule.paused(record) else "playing"
    return row | {
        "game": table.game,
        "where": {"board": "group"}.get(kind, kind) if not table.solo else "solo",
        "state": "set aside" if listed.is_aside else "ended" if table.ending else state,
        "people": len(people_playing(table)),
        "idle_seconds": round(now - table.touched),
    }


async def _waiting(console: Console, listed: Listed) -> str:
    record = listed.record
    if record is None or listed.is_aside:
        why = f": {listed.trouble}" if listed.trouble else ". The log says why"
        return f"It is set aside{why}. Mend that and run `tgbot resume`, or run `tgbot close`."
    if not (await console.store.controls.status()).workers:
        return "It waits for a worker: no bot is running."
    return _what_for(record, console)


def _what_for(record: TableRecord, console: Console) -> str:
    table, seat, now = record.table, awaited(record.table), console.store.clock()
    if silenced(record.venues):
        return "It waits until the bot may write to its chat: it is muted, removed or blocked."
    if table.ending:
        return "It has ended, and waits for its last messages to be delivered."
    if seat is None:
        missing = lobby.missing_players(table)
        return (
            f"It waits for {missing} more to join." if missing else "It waits for someone to begin."
        )
    if not people_playing(table):
        return "It waits for someone to come back: all its people are away."
    if not table.seats[seat].playing:
        return f"It waits for a computer to move, in seat {seat}."
    who = _who(table, seat)
    if not schedule.has_seen_turn(record, seat):
        failures = max(venue.shown.failures for venue in record.venues)
        cause = (
            f"{failures} writes have failed" if failures else "it waits for the chat's allowance"
        )
        return f"It waits for Telegram: {who} has not been shown their turn, since {cause}."
    if not turn_seconds(table):
        return f"It waits for {who} to move, with no clock."
    left = max(0, schedule.deadline(record, now) - now)
    return f"It waits for {who} to move, for another {left:.0f} s."


def _who(table: AnyTable, number: int) -> str:
    """A name is quoted, with its controls written out: it is someone else's text."""
    seat = table.seats[number]
    if seat.user is None:
        return f"computer {number} ({seat.level})"
    absent = "" if seat.presence is Presence.PRESENT else f", {seat.presence}"
    return f"{seat.name!r} ({seat.user}{absent})" if seat.user > 0 else f"erased person {number}"


def _labelled(facts: Json) -> Iterator[str]:
    for name, value in facts.items():
        if isinstance(value, dict):
            value = ", ".join(f"{key}: {count}" for key, count in sorted(value.items())) or "none"
        elif isinstance(value, list):
            value = "; ".join(value)
        yield f"{name.replace('_', ' '):<24}{'-' if value is None else value}"


async def replay(console: Console, table_id: TableId) -> None:
    history = await console.store.logs.read(table_id)
    if history is None:
        raise CannotDo("No game with this id has a log. Logs are kept for 30 days.")
    try:
        decisions = list(log.replay(history))
    except (log.LogDoesNotReplay, KeyError) as error:
        raise CannotDo(f"This release cannot replay the log: {error}") from None
    dealt, last = decisions[0].table, decisions[-1].table
    if not last.ending and await console.store.tables.index_entry(table_id):
        raise CannotDo("This game is still being played, and its log would show the hands.")
    game = game_named(dealt.game)
    print(f"{dealt.game}, house rules: {', '.join(dealt.options.rules) or 'none'}")
    for seat in range(len(dealt.seats)):
        print(f"seat {seat}: {_who(dealt, seat)} holds {game.hand(dealt.state, seat)}")
    for event in (event for decision in decisions for event in decision.events):
        if isinstance(event, Moved):
            print(f"{game.page(event.before):>3}  seat {event.seat}: {event.move or 'out of time'}")
        elif isinstance(event, PageClosed):
            print(f"     {event.event}")
    print(last.ending or "closed", game.result(last.state) or "")
