"""No key can be added and forgotten. The `stage` fixture also checks each one that it finds."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
import redis

from tests.support.keys import KEYS, contents, store_one_of_each, unlisted
from tests.support.redis_server import RedisServer
from tgbot import store
from tgbot.store.keyspace import SAVED_KEYS, UNSAVED_KEYS
from tgbot.store.server.process import PrivateRedisError, private_redis
from tgbot.store.snapshot.file import open_backup
from tgbot.store.snapshot.restoring import restoring
from tgbot.store.snapshot.taking import take_snapshot

PREFIX = "tgbot:12:"


def test_every_key_that_a_script_names_is_listed():
    sources = "".join(path.read_text() for path in Path(store.__file__).parent.rglob("*.py"))
    named = set(re.findall(r"prefix \.\. '([a-z_]+)", sources))
    assert len(named) > 40
    assert named - {key.name.partition(":")[0] for key in KEYS} == set()


def test_a_key_that_is_not_listed_is_noticed(tmp_path):
    with RedisServer(tmp_path) as server:
        client = server.client(decode_responses=True)
        store_one_of_each(client, PREFIX, KEYS)
        client.set(PREFIX + "novelty:1", 1)
        client.set(PREFIX + "table:1", 1)
        assert sorted(unlisted(client, PREFIX)) == [("novelty:1", "string"), ("table:1", "string")]


async def test_a_backup_holds_every_saved_key_and_no_other(tmp_path):
    file = tmp_path / "backup"
    with RedisServer(tmp_path / "redis") as server:
        client = server.client()
        store_one_of_each(client, PREFIX, SAVED_KEYS)
        saved = contents(client, PREFIX)
        own = ("backup", "restoring")
        store_one_of_each(client, PREFIX, [key for key in UNSAVED_KEYS if key.name not in own])
        await take_snapshot(server.url, 12, file)
        client.flushall()
        with open_backup(file, 12) as backup:
            async with restoring(server.url, 12, backup, replace=False, safe_folders=[]):
                pass
        assert contents(client, PREFIX) == saved
    assert len(saved) == len(SAVED_KEYS)


def client_at(url):
    return redis.Redis(unix_socket_path=unquote(url.removeprefix("unix://")), protocol=2)


def delete_the_journal_alone(folder):
    next(folder.glob("appendonlydir/*.incr.aof")).unlink()


def replace_the_journal(folder):
    (folder / "empty").touch()
    (folder / "empty").replace(next(folder.glob("appendonlydir/*.incr.aof")))


@pytest.mark.parametrize("delete", [shutil.rmtree, delete_the_journal_alone, replace_the_journal])
async def test_every_key_outlives_the_deletion_of_the_data(tmp_path, delete):
    folder, stored = tmp_path / "data", {}

    async def lose_the_files():
        async with private_redis(folder) as url:
            store_one_of_each(client_at(url), PREFIX, KEYS)
            stored.update(contents(client_at(url), PREFIX))
            delete(folder)

    with pytest.raises(PrivateRedisError, match="written back"):
        await lose_the_files()
    async with private_redis(folder) as url:
        assert contents(client_at(url), PREFIX) == stored
    assert len(stored) == len(KEYS)
