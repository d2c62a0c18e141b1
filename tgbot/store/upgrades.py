"""Bringing an older record up to date. It is read that way, and saved so when it changes."""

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


def _store_the_home(fields: Fields) -> Fields:
    """In format 2 a table's kind had to be told from its venues, which all had the same fields."""
    table: Json = msgspec.json.decode(fields[b"record"])
    old: list[Json] = msgspec.json.decode(fields[b"venues"])
    board = next(each for each in old if each["key"] == "board")
    table.pop("solo", None)
    table |= _lesson(table) or {"home": _home_of(board, old)}
    venues = [_venue(each, board) for each in old if each["kind"] != "link"]
    venues += [
        {"kind": "page", "viewer": each["viewer"], "until": each["on_page"]}
        for each in old
        if each.get("on_page")
    ]
    encode = msgspec.json.encode
    return fields | {b"record": encode(table), b"venues": encode(venues)}


def _lesson(table: Json) -> Json:
    """The fields that change if it is a lesson, whose plan was written into a house rule."""
    if table["game"] != "practice":
        return {}
    plan = msgspec.json.decode(next(iter(table["options"]["rules"]), "{}"))
    return {
        "home": {"kind": "lesson", "plan": plan},
        "part_of": plan.get("contest") or None,
        "options": table["options"] | {"rules": []},
    }


def _home_of(board: Json, venues: list[Json]) -> Json:
    match board["kind"]:
        case "board":
            names = ("place", "language", "title", "topic_name", "former_chat")
            return {"kind": "group"} | _only(board, *names)
        case "inline":
            return {"kind": "inline"} | _only(board, "place", "handle", "language")
        case "private":
            return {"kind": "solo"} | _only(board, "place")
    languages = (each["language"] for each in venues if each.get("language"))
    return {"kind": "link", "language": next(languages, "")}


def _venue(old: Json, board: Json) -> Json:
    """A field that format 2 did not have is kept, so that the table is known to be foreign."""
    kind = old["kind"]
    if kind == "private":
        kind = "solo" if old is board else "seat"
    gone = {"key", "title", "topic_name", "former_chat", "announces", "vital", "on_page"}
    gone |= set() if kind == "hand" else {"follows"}
    if kind in ("board", "inline"):
        gone |= {"viewer", "language", "active", "note", "note_page"}
    return {name: value for name, value in old.items() if name not in gone} | {"kind": kind}


def _only(fields: Json, *names: str) -> Json:
    return {name: fields[name] for name in names if name in fields}


def _keep_first_fit(fields: Fields) -> Fields:
    table: Json = msgspec.json.decode(fields[b"record"])
    if table["home"]["kind"] != "lesson":
        return fields
    table |= {name: with_first_fit(table[name]) for name in ("home", "state")}
    return fields | {b"record": msgspec.json.encode(table)}


def with_first_fit(planned: Json) -> Json:
    """A home, or a lesson's state. See `Plan.first_fit`."""
    is_practice = "plan" in planned and planned["plan"].get("kind", "practice") == "practice"
    return planned | {"plan": planned["plan"] | {"first_fit": True}} if is_practice else planned


def _join_the_marks(fields: Fields) -> Fields:
    """Before format 8 the marks of applied actions were a list of numbers."""
    marks = msgspec.json.decode(fields[b"applied"], type=list[int])
    return fields | {b"applied": msgspec.json.encode(b"".join(each.to_bytes(6) for each in marks))}


# Each step turns a table in one format into one in the next.
TABLE_UPGRADES: dict[int, Callable[[Fields], Fields]] = {
    1: _part_table_from_chat,
    2: _store_the_home,
    # Format 4 only added fields, each with a default.
    3: lambda fields: fields,
    4: _keep_first_fit,
    # Format 6 only added a home, a venue and fields with defaults.
    5: lambda fields: fields,
    # Format 7 only added a field to game nights.
    6: lambda fields: fields,
    7: _join_the_marks,
}


def opening_with_home(opening: Json) -> Json:
    """A log of format 2 says nothing of a group or an inline message, so that home has no place."""
    home: Json = {"kind": "group", "place": [0]}
    if opening.pop("solo"):
        user = next((seat["user"] for seat in opening["seats"] if "user" in seat), 0)
        home = {"kind": "solo", "place": [user]}
    elif any(seat.get("hosts") for seat in opening["seats"]):
        home = {"kind": "link"}
    return opening | {"home": home} | _lesson(opening)


def competition_from_contest(fields: Fields) -> bytes:
    """Before format 5 a contest had a field for each counter, each pupil and each one's marks."""
    old: Json = msgspec.json.decode(fields[b"contest"])
    entrants = [
        _only(msgspec.json.decode(pupil), "name", "table")
        | {
            "user": int(user),
            "answers": {"marks": msgspec.json.decode(fields.get(b"marks:" + user, b"[]"))},
        }
        for name, pupil in fields.items()
        if (user := name.removeprefix(b"pupil:")) != name
    ]
    has_ended, opener = fields[b"ended"] == b"1", int(fields[b"opener"])
    opened = old["closes"] - 7 * 86400
    # When it ended was not stored, so it is kept from its closing time; with no opener, not at all.
    closing = {"at": old["closes"] if opener else 0, "undo_by": int(fields.get(b"undo_by", 0))}
    closing["undo_until"] = float(fields.get(b"undo_until", 0))
    return msgspec.json.encode(
        {name: old[name] for name in ("id", "code", "seed", "place", "language")}
        | {
            "programme": {"kind": "contest"} | {n: old[n] for n in ("deals", "differences")},
            "opener": opener,
            "opener_name": old["opener_name"] if opener else "",
            "opened": opened,
            "open_to_all": True,
            "entrants": entrants,
            "closing": closing if has_ended else None,
            "times_ended": int(fields.get(b"reopenings", 0)) + has_ended,
            "settled": not has_ended,
        }
    )
