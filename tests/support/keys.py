"""The keys that `keyspace.py` lists, held against those that are really stored."""

import re
from contextlib import suppress

import redis

from tgbot.store.keyspace import SAVED_KEYS, UNSAVED_KEYS

KEYS = (*SAVED_KEYS, *UNSAVED_KEYS)
_PATTERNS = {re.compile(re.sub("<[a-z]+>", ".+", key.name)): key.type for key in KEYS}


def unlisted(client, prefix):
    """Each stored key that is not listed with its type. Nothing, if the server is away."""
    with suppress(redis.RedisError):
        types = {key.removeprefix(prefix): client.type(key) for key in client.keys(prefix + "*")}
        return [
            (name, type_)
            for name, type_ in types.items()
            if type_ != "none" and not name.startswith("backup:")
            if not any(each.fullmatch(name) and type_ == kind for each, kind in _PATTERNS.items())
        ]
    return []


def store_one_of_each(client, prefix, keys):
    for key in keys:
        name = prefix + re.sub("<[a-z]+>", "7", key.name)
        match key.type:
            case "string":
                client.set(name, "پاس")
            case "hash":
                client.hset(name, mapping={"format": 1, "at": 0})
            case "list":
                client.rpush(name, "b", "a", "b")
            case "set":
                client.sadd(name, 1, "x")
            case "zset":
                client.zadd(name, {"x": 1798162110.123456})
            case "stream":
                client.xadd(name, {"table": "x"})


def contents(client, prefix):
    """Each key's value, and whether it expires."""
    read = {
        b"string": client.get,
        b"hash": client.hgetall,
        b"list": lambda key: client.lrange(key, 0, -1),
        b"set": client.smembers,
        b"zset": lambda key: client.zrange(key, 0, -1, withscores=True),
        b"stream": client.xrange,
    }
    # A bot that runs may delete a key after it has been listed.
    return {
        key.decode(): (read[kind](key), client.ttl(key) > 0)
        for key in client.keys(prefix + "*")
        if (kind := client.type(key)) != b"none"
    }
