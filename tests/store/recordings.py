"""What a release had stored at one moment, as a file.

The files in `released/` are never edited once their format is released. After raising FORMAT,
write the new ones with `RECORD_RELEASE=1 pytest tests/store`.
"""

import json
import os
from pathlib import Path

RELEASED = Path(__file__).parent / "released"


def is_wanted(path):
    return os.environ.get("RECORD_RELEASE") and not path.exists()


def record(stage, path, **more):
    snapshot = {"now": stage.now(), **more, "keys": _dump(stage)}
    path.write_text(json.dumps(snapshot, indent=1, ensure_ascii=False) + "\n", "utf-8")


def _dump(stage):
    read = {
        "hash": stage.redis.hgetall,
        "set": lambda key: sorted(stage.redis.smembers(key)),
        "zset": lambda key: dict(stage.redis.zrange(key, 0, -1, withscores=True)),
        "list": lambda key: stage.redis.lrange(key, 0, -1),
        "stream": stage.redis.xrange,
        "string": stage.redis.get,
    }
    kinds = {key: stage.redis.type(key) for key in sorted(stage.redis.scan_iter())}
    found = {key: [kind, read[kind](key)] for key, kind in kinds.items() if kind != "none"}
    # A short-lived key may expire meanwhile.
    return {key: each for key, each in found.items() if each[1]}


def put_back(stage, path):
    """Into the stage's Redis, with its clock 20 seconds on. Gives all that the file holds."""
    snapshot = json.loads(path.read_text("utf-8"))
    write = {
        "hash": lambda key, value: stage.redis.hset(key, mapping=value),
        "set": lambda key, value: stage.redis.sadd(key, *value),
        "zset": stage.redis.zadd,
        "list": lambda key, value: stage.redis.rpush(key, *value),
        "stream": lambda key, value: [stage.redis.xadd(key, entry, at) for at, entry in value],
        "string": stage.redis.set,
    }
    for key, (kind, value) in snapshot["keys"].items():
        write[kind](key, value)
    for chat in stage.telegram.chats.values():
        # The recorded messages are gone from these chats, as if someone had deleted them.
        chat.last_message_id = 1000
    stage.skipped = snapshot["now"] + 20 - stage.now()
    return snapshot
