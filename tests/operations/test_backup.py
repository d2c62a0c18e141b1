import stat
from dataclasses import replace

import pytest

from tests.operations.helpers import GET, SET
from tests.support.redis_server import RedisServer
from tgbot.admin.backup import backup, restore
from tgbot.settings import Settings
from tgbot.store.redis.connection import Connection
from tgbot.store.server.process import DataFolderInUse, private_redis
from tgbot.store.server.program import install_valkey
from tgbot.store.snapshot import SnapshotError

BOT = Settings(token="12:token")
OTHER_BOTS_KEY = "tgbot:123:live"


def fill(client):
    client.set("tgbot:12:text", b"\0\xff" + "پاس".encode(), ex=3600)
    client.hset("tgbot:12:hash", mapping={n: f"value {n}" for n in range(9001)})
    client.rpush("tgbot:12:list", "b", "a", "", "b")
    client.sadd("tgbot:12:set", "x", "y")
    client.zadd("tgbot:12:due", {"soon": 1798162110.123456, "never": float("inf")})


def contents(client):
    return (
        {key: client.ttl(key) > 0 for key in client.keys("tgbot:12:*")},
        client.get("tgbot:12:text"),
        client.hgetall("tgbot:12:hash"),
        client.lrange("tgbot:12:list", 0, -1),
        client.smembers("tgbot:12:set"),
        client.zrange("tgbot:12:due", 0, -1, withscores=True),
    )


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "server") as server:
        fill(server.client())
        server.client().set(OTHER_BOTS_KEY, "theirs")
        yield server


@pytest.fixture
def settings(server):
    return replace(BOT, redis_url=server.url)


@pytest.fixture
async def file(tmp_path, settings):
    await backup(settings, tmp_path / "backup")
    return tmp_path / "backup"


@pytest.mark.installs
async def test_everything_survives_a_trip_to_valkey_and_back(tmp_path, server, settings, file):
    original = contents(server.client())
    with RedisServer(tmp_path / "valkey", program=await install_valkey()) as valkey:
        await restore(replace(BOT, redis_url=valkey.url), file, replace=False)
        assert contents(valkey.client()) == original
        assert not valkey.client().exists(OTHER_BOTS_KEY)
        await backup(replace(BOT, redis_url=valkey.url), file)
    server.client().flushall()
    await restore(settings, file, replace=False)
    assert contents(server.client()) == original


async def test_present_data_is_replaced_only_on_request(server, settings, file):
    client = server.client()
    original = contents(client)
    client.set("tgbot:12:later", 1)
    with pytest.raises(SnapshotError, match="--replace"):
        await restore(settings, file, replace=False)
    assert client.exists("tgbot:12:later")
    await restore(settings, file, replace=True)
    assert contents(client) == original
    assert client.get(OTHER_BOTS_KEY) == b"theirs"


@pytest.mark.parametrize("length", [0, 5, -1])
async def test_a_cut_file_changes_nothing(server, settings, file, length):
    original = contents(server.client())
    file.write_bytes(file.read_bytes()[:length])
    with pytest.raises(SnapshotError, match="not a whole file"):
        await restore(settings, file, replace=True)
    assert contents(server.client()) == original


async def test_another_bots_backup_is_refused(settings, file):
    with pytest.raises(SnapshotError, match="of bot 12, not of bot 123"):
        await restore(replace(settings, token="123:token"), file, replace=True)


async def test_a_good_backup_is_private_and_outlives_a_failed_one(server, settings, file):
    good = file.read_bytes()
    server.client().flushall()
    with pytest.raises(SnapshotError, match="holds nothing"):
        await backup(settings, file)
    server.kill()
    with pytest.raises(SnapshotError, match="Redis cannot be used"):
        await backup(settings, file)
    assert file.read_bytes() == good
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_the_private_redis_is_saved_while_in_use_but_restored_only_when_not(tmp_path):
    settings, file = replace(BOT, data_dir=tmp_path / "data"), tmp_path / "backup"
    async with private_redis(settings.data_dir) as url, Connection(url) as connection:
        await connection.run(SET, "tgbot:12:key", "then")
        await backup(settings, file)
        await connection.run(SET, "tgbot:12:key", "now")
        with pytest.raises(DataFolderInUse):
            await restore(settings, file, replace=True)
    await restore(settings, file, replace=True)
    async with private_redis(settings.data_dir) as url, Connection(url) as connection:
        assert await connection.run(GET, "tgbot:12:key") == b"then"
