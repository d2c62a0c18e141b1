"""Checks recorded calls against the published Bot API, in the file named by BOT_API_SPEC."""

import functools
import json
import os
import re
from pathlib import Path

from tgbot.playground.telegram import RawUpdate, Upload

SCALARS = {
    "Integer": (int,),
    "Float": (int, float),
    "String": (str,),
    "Boolean": (bool,),
    "InputFile": (Upload,),
}
# What the bot uses of Bot API 10.5, which an older spec file lacks.
LATER_METHODS = {
    "setMySettings": {
        "fields": [{"name": "supports_inline_queries", "types": ["Boolean"], "required": False}]
    }
}
# How the descriptions name the one value that tells the subtypes of a union apart.
FIXED_VALUE = re.compile(r'(?:always "(\w+)"|must be (\w+))$')


@functools.cache
def _read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def load_spec():
    path = os.environ.get("BOT_API_SPEC")
    return _read(path) if path else None


def check_calls(calls, results=True):
    """Raise AssertionError if a call, or with `results` a reply or update, breaks the spec."""
    spec = load_spec()
    if spec is None:
        return
    problems = {problem for call in calls for problem in _call_problems(spec, call, results)}
    if problems:
        raise AssertionError("Not in the Bot API:\n" + "\n".join(sorted(problems)))


def _call_problems(spec, call, results):
    method = spec["methods"].get(call.method)
    if method is None and call.method in LATER_METHODS:
        return _field_problems(spec, call.params, LATER_METHODS[call.method], call.method)
    if method is None:
        return [f"{call.method}: no such method"]
    problems = _field_problems(spec, call.params, method, call.method)
    result = call.result
    if results and result is not None:
        if call.method == "getUpdates":
            result = [update for update in result if not isinstance(update, RawUpdate)]
        problems += _value_problems(spec, result, method["returns"], f"{call.method} result")
    return problems


def _index(shape):
    """A type's fields by name, and the required ones. Kept, since a message has over a hundred."""
    if "index" not in shape:
        fields = {field["name"]: field for field in shape.get("fields", ())}
        shape["index"] = fields, [name for name in fields if fields[name]["required"]]
    return shape["index"]


def _field_problems(spec, value, shape, where):
    fields, required = _index(shape)
    problems = [f"{where}.{name}: required" for name in required if name not in value]
    for name, given in value.items():
        if (field := fields.get(name)) is None:
            problems.append(f"{where}.{name}: unknown field")
            continue
        # Most fields hold a plain value of their first type, which needs no closer look.
        if type(given) not in SCALARS.get(field["types"][0], ()):
            problems += _value_problems(spec, given, field["types"], f"{where}.{name}")
        fixed = name in ("type", "status") and FIXED_VALUE.search(field["description"])
        if fixed and given not in fixed.groups():
            problems.append(f"{where}.{name}: {given!r} is not its fixed value")
    return problems


def _value_problems(spec, value, types, where):
    """Nothing if the value is of one of the types; else what keeps it from the nearest."""
    attempts = []
    for name in types:
        attempts.append(_type_problems(spec, value, name, where))
        if not attempts[-1]:
            break
    return min(attempts, key=len)


def _type_problems(spec, value, name, where):
    if name in SCALARS:
        if type(value) in SCALARS[name]:
            return []
    elif name.startswith("Array of "):
        if isinstance(value, list):
            inner = name.removeprefix("Array of ")
            return [p for item in value for p in _type_problems(spec, item, inner, f"{where}[]")]
    elif subtypes := spec["types"][name].get("subtypes"):
        return _value_problems(spec, value, subtypes, where)
    elif isinstance(value, dict):
        return _field_problems(spec, value, spec["types"][name], where)
    return [f"{where}: expected {name}, got {type(value).__name__}"]
