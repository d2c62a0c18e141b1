"""What the operations tests share."""

import asyncio
import os
import shutil
from pathlib import Path

import aiohttp
import pytest

from tgbot.store.redis.connection import Script, StoreUnavailable

ROOT = Path(__file__).parents[2]

SET = Script("#!lua\nreturn redis.call('SET', ARGV[1], ARGV[2])")
GET = Script("#!lua flags=no-writes\nreturn redis.call('GET', ARGV[1])")
COUNT = Script("#!lua\nreturn redis.call('INCR', 'count')")


def tool(*names):
    """The first of these programs on PATH. Without any the test skips, or in CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"{names[0]} is not installed")


async def once_available(call):
    async with asyncio.timeout(90):
        while True:
            try:
                return await call()
            except StoreUnavailable:
                await asyncio.sleep(0.05)


async def until(condition):
    async with asyncio.timeout(90):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return result


def redis_pid(data_dir):
    return int((data_dir / "redis.pid").read_text())


def is_running(pid):
    """False for a zombie too: in a container nobody may be there to collect an orphan."""
    try:
        os.kill(pid, 0)
        status = Path(f"/proc/{pid}/stat")
        return not Path("/proc/self").exists() or ") Z " not in status.read_text()
    except OSError:
        return False


async def fetch_metrics(stage):
    url = "http://{}:{}/metrics".format(*stage.settings.listen)
    async with aiohttp.request("GET", url) as response:
        return await response.text()
