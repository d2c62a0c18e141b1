import asyncio
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.operations.helpers import COUNT, is_running, once_available, redis_pid, until
from tests.operations.proxy import PASSWORD, Proxy
from tgbot.store.redis.connection import Connection
from tgbot.store.server.process import PrivateRedisError, private_redis, private_url
from tgbot.store.server.program import install_valkey

HOLDER = """
import asyncio, pathlib, signal, sys
from tgbot.store.server.process import private_redis
async def main():
    async with private_redis(pathlib.Path(sys.argv[1])):
        print("ready", flush=True)
        await asyncio.Event().wait()
# A test run that a shell has put in the background passes on that it ignores this signal.
signal.signal(signal.SIGINT, signal.default_int_handler)
asyncio.run(main())
"""


@pytest.fixture
def other_bot(tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        yield process
        process.send_signal(signal.SIGINT)


async def count_in(folder):
    async with private_redis(folder) as url, Connection(url) as connection:
        return await connection.run(COUNT)


def socket_of(folder):
    return Path(unquote(private_url(folder).removeprefix("unix://")))


@pytest.mark.parametrize("name", ["data", "پوشهٔ من #1 'x' 100%?", "long" * 40])
async def test_it_is_private_and_durable_and_stops_with_the_bot(tmp_path, name):
    folder = tmp_path / name
    async with private_redis(folder) as url, Connection(url) as connection:
        await connection.run(COUNT)
        assert (await connection.describe()).append_fsync == "always"
        assert stat.S_IMODE(socket_of(folder).stat().st_mode) == 0o600
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        pid = redis_pid(folder)
    assert not is_running(pid)
    assert await count_in(folder) == 2


async def test_it_is_started_again_if_it_dies(tmp_path):
    async with private_redis(tmp_path) as url, Connection(url) as connection:
        await connection.run(COUNT)
        os.kill(redis_pid(tmp_path), signal.SIGKILL)
        assert await once_available(lambda: connection.run(COUNT)) == 2


async def test_a_second_bot_is_told_who_has_the_folder(tmp_path, other_bot):
    with pytest.raises(PrivateRedisError, match=rf"process {other_bot.pid}\).* {tmp_path}"):
        await count_in(tmp_path)
    assert is_running(redis_pid(tmp_path))


@pytest.mark.parametrize("reachable", [True, False])
async def test_a_killed_bots_server_is_adopted_or_else_replaced(tmp_path, other_bot, reachable):
    orphan = redis_pid(tmp_path)
    other_bot.kill()
    other_bot.wait()
    if not reachable:
        socket_of(tmp_path).unlink()
    async with private_redis(tmp_path):
        assert (redis_pid(tmp_path) == orphan) is reachable
    await until(lambda: not is_running(orphan))


async def test_a_cancelled_start_leaves_no_server(tmp_path):
    start = asyncio.create_task(count_in(tmp_path))
    await until((tmp_path / "redis.lock").exists)
    start.cancel()
    await asyncio.wait([start])
    assert not socket_of(tmp_path).exists()


async def test_damaged_data_is_reported_and_left_as_it_is(tmp_path):
    await count_in(tmp_path)
    (journal,) = tmp_path.glob("appendonlydir/*.incr.aof")
    journal.write_bytes(b"damaged\r\n")
    with pytest.raises(PrivateRedisError, match=r"is damaged.*tgbot restore"):
        await count_in(tmp_path)
    assert journal.read_bytes() == b"damaged\r\n"


async def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PrivateRedisError, match="TGBOT_DATA_DIR"):
        await count_in(tmp_path / "file" / "data")


@pytest.mark.installs
async def test_the_data_passes_between_valkey_and_the_systems_server(tmp_path, monkeypatch):
    valkey = await install_valkey()
    for expected, path in enumerate([valkey.parent, os.environ["PATH"], valkey.parent], start=1):
        monkeypatch.setenv("PATH", str(path))
        assert await count_in(tmp_path) == expected


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_the_download_goes_by_the_proxy_and_a_failure_names_other_ways(
    tmp_path, monkeypatch, scheme
):
    old_redis = tmp_path / "redis-server"
    old_redis.write_text("#!/bin/sh\necho Redis server v=6.0.16\n")
    old_redis.chmod(0o755)
    for name in ("PATH", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    async with Proxy() as proxy:
        with pytest.raises(PrivateRedisError, match="apt install redis-server") as caught:
            async with private_redis(tmp_path / "data", proxy.url(scheme)):
                pass
    assert {port for _, port in proxy.asked} == {443}
    assert PASSWORD not in str(caught.value)
