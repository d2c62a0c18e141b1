"""`tgbot stats`, `tables` and `table`. None shows a hand."""

import json
from collections.abc import Iterator
from typing import Any

from tgbot.admin.access import CannotDo, Console
from tgbot.health import TroubleKind
from tgbot.hosting.overview import overview, state_of, troubles_now, where_of
from tgbot.store.formats import BrokenTable
from tgbot.store.tables import Listed
from tgbot.tables import lobby, schedule
from tgbot.tables.homes import group_of, whereabouts
from tgbot.tables.ids import NOWHERE, TableId, is_foreign
from tgbot.tables.model import AnyTable, Presence
from tgbot.tables.progress import awaited, people_playing, stamp_of, turn_seconds
from tgbot.tables.record import TableRecord
from tgbot.tables.undoing import undoable_until
from tgbot.upkeep.watch import in_plain_english

Json = dict[str, Any]

# While one of these lasts, no table waits for its players.
_STOP_ALL_PLAY = {
    TroubleKind.MEMORY_FULL: "Redis: its memory is full, so no move can be saved",
    TroubleKind.TELEGRAM_AWAY: "Telegram: the bot cannot reach it. No turn runs out meanwhile",
    TroubleKind.NO_UPDATES: "Telegram: its updates are not arriving. No turn runs out meanwhile",
}


async def stats(console: Console, as_json: bool) -> None:
    seen = await overview(console.store, console.folders)
    figures = {"workers": seen.workers, "live_tables": seen.tables_by_state.total()} | vars(seen)
    del figures["troubles"]
    troubles = [{"kind": each.kind, "text": in_plain_english(each)} for each in seen.troubles]
    if not seen.workers:
        troubles.insert(0, {"kind": TroubleKind.NOT_RUNNING, "text": "No bot is running."})
    if as_json:
        print(json.dumps({"troubles": troubles} | figures))
        return
    for trouble in troubles:
        print(f"TROUBLE: {trouble['text']}")
    print(*_labelled(figures), sep="\n")


async def tables(console: Console, as_json: bool) -> None:
    now = console.store.clock()
    rows = [_row(listed, now) async for listed in console.store.tables.all_live()]
    rows.sort(key=lambda row: (row["state"] != "set aside", -row["idle_seconds"]))
    if as_json:
        print(json.dumps(rows))
        return
    columns = (
        "{id:<10}{chat:<17}{game:<10}{where:<8}{state:<11}{people:>6}{idle_seconds:>14}  {title}"
    )
    names = ("id", "chat", "game", "where", "state", "people", "idle_seconds", "title")
    lines = [
        columns.format_map(row | {"chat": row["chat"] or "-", "title": repr(row["title"])})
        for row in rows
    ]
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
        listed = Listed(
            table_id, record, whereabouts(record.table.home).chat, loaded.aside_from is not None
        )
    facts = _row(listed, store.clock()) | {"waiting": await _waiting(console, listed)}
    if listed.record:
        facts["seats"] = [
            describe_seat(listed.record.table, seat)
            for seat in range(len(listed.record.table.seats))
        ]
        facts["title"] = facts["title"] if as_json else repr(facts["title"])
        facts["page"], facts["moves"] = (
            stamp_of(listed.record.table).page,
            listed.record.table.moves,
        )
    print(json.dumps(facts) if as_json else "\n".join(_labelled(facts)))


def _row(listed: Listed, now: float) -> Json:
    record, chat = listed.record, None if is_foreign(listed.chat) else listed.chat or None
    table = record.table if record else None
    return {
        "id": listed.id,
        "chat": chat,
        "title": _title(record) if record else "",
        "game": table.game if table else "?",
        "where": where_of(listed),
        "state": state_of(listed),
        "people": len(people_playing(table)) if table else 0,
        "idle_seconds": round(now - table.touched) if table else 0,
    }


def _title(record: TableRecord) -> str:
    """Its group's and topic's names, or with no group its people's."""
    group = group_of(record.table.home)
    place = " / ".join(filter(None, (group.title, group.topic_name))) if group else ""
    return place or ", ".join(seat.name for seat in record.table.seats if seat.user)


async def _waiting(console: Console, listed: Listed) -> str:
    record = listed.record
    if record is None or listed.is_aside:
        why = f": {listed.trouble}" if listed.trouble else ". The log says why"
        return f"It is set aside{why}. Mend that and run `tgbot resume`, or run `tgbot close`."
    status = await console.store.controls.status()
    if not status.workers:
        return "It waits for a worker: no bot is running."
    for trouble in await troubles_now(console.store):
        if cause := _STOP_ALL_PLAY.get(trouble.kind):
            return f"It waits for {cause}."
    return _what_for(record, console.store.clock(), status.resumed)


def _what_for(record: TableRecord, now: float, resumed: float) -> str:
    table, seat = record.table, awaited(record.table)
    if record.silenced:
        return "It waits until the bot may write to its chat: it is muted, removed or blocked."
    if table.ending and now < undoable_until(table):
        return "It has ended by a typed command, which can be undone for two minutes."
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
    who = describe_seat(table, seat)
    if not schedule.has_seen_turn(record, seat):
        failures = max(venue.shown.failures for venue in record.messages)
        cause = (
            f"{failures} writes have failed" if failures else "it waits for the chat's allowance"
        )
        return f"It waits for Telegram: {who} has not been shown their turn, since {cause}."
    if not turn_seconds(table):
        return f"It waits for {who} to move, with no clock."
    left = max(now, schedule.deadline(record, now), resumed + turn_seconds(table)) - now
    return f"It waits for {who} to move, for another {left:.0f} s."


def describe_seat(table: AnyTable, number: int) -> str:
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
        yield f"{name.replace('_', ' '):<28}{'-' if value is None else value}"
