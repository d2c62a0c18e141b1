"""Bringing an older table up to date. It is read that way, and saved so at its next commit."""

from collections.abc import Callable
from typing import Any

import msgspec

# A table's hash in Redis.
Fields = dict[bytes, bytes]
Json = dict[str, Any]


def _part_table_from_chat(fields: Fields) -> Fields:
    """In format 1 one record held the table, its chat, its news and its repeats."""
    table: Json = msgspec.json.decode(fields[b"record"])
    place, shared = table.pop("place"), {"language": table.pop("language")}
    shared["title"] = table.pop("title", "")
    solo, silenced = place[0] > 0, table.pop("silenced", False)
    board = shared | {
        "key": "board",
        "kind": "private" if solo else "board",
        "place": place,
        "former_chat": table.pop("former_chat", 0),
        "viewer": place[0] if solo else 0,
        "follows": True,
        "announces": True,
        "vital": True,
        "shut": silenced,
        "since": table.get("touched", 0) if silenced else 0,
        "reposts": table.pop("board_posts", 0),
        "rewrites": table.pop("board_checks", 0),
    }
    venues = [board]
    for seat in table["seats"]:
        hand = {"shut": not seat.pop("reachable", True), "reposts": seat.pop("hand_posts", 0)}
        if (user := seat.get("user")) and not solo:
            where = {"key": f"hand:{user}", "kind": "hand", "place": [user, 0], "viewer": user}
            venues.append(shared | where | hand)
    news = _news(table.pop("outbox", []), table.pop("outbox_start", 0))
    applied = table.pop("applied", [])
    table |= {"solo": solo, "nudged": table.pop("nudged_at_move", -1) == table.get("moves", 0)}
    parts = {b"record": table, b"venues": venues, b"news": news, b"applied": applied}
    return fields | {name: msgspec.json.encode(part) for name, part in parts.items()}


def _news(outbox: list[Json], start: int) -> Json:
    """In format 1 the beginning, each page's end and a reminder had messages of their own."""
    on_the_board = ("began", "page_closed", "nudge")
    closed = [entry["event"] for entry in outbox if entry["type"] == "page_closed"]
    entries = [{"type": "skipped"} if each["type"] in on_the_board else each for each in outbox]
    return {"entries": entries, "start": start, "latest": closed[-1] if closed else None}


# Each step turns a table in one format into one in the next.
TABLE_UPGRADES: dict[int, Callable[[Fields], Fields]] = {
    1: _part_table_from_chat,
    # Format 3 changed mailboxes and backups, and no table.
    2: lambda fields: fields,
}
