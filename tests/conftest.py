import gc
import logging
import os
import time

import aiohttp
import pytest

from tests.support.keys import unlisted
from tests.support.pages import Live
from tests.support.redis_server import RedisServer
from tests.support.spec import check_calls
from tests.support.stage import Stage
from tgbot.chat.api import PTB_NAGGING
from tgbot.playground.telegram import StandIn
from tgbot.tables.timing import DAY


@pytest.fixture
def standin_options():
    """Override in a module to have flood limits or latency."""
    return {}


@pytest.fixture
async def stage(tmp_path, standin_options, caplog, request, monkeypatch):
    """Every call is checked against the Bot API. A logged error or an unlisted key fails it.

    It asks for `monkeypatch` so that a test's patches last until the bot has stopped.
    """
    # What Redis has written outlives its process, and no test stops the machine.
    with RedisServer(tmp_path / "redis", "--appendfsync", "no") as redis_server:
        async with StandIn(**standin_options) as telegram:
            stage = Stage(telegram, redis_server)
            try:
                yield stage
            finally:
                await stage.stop()
                if redis_server.running:
                    redis_server.thaw()
                strays = unlisted(stage.redis, stage.prefix)
                stage.redis.close()
    check_calls(telegram.calls)
    if not request.node.get_closest_marker("logs_errors"):
        assert strays == [], "keyspace.py lists no such key"
        records = caplog.get_records("call") + caplog.records
        assert [each.getMessage() for each in records if each.levelno >= logging.ERROR] == []


@pytest.fixture
def within_one_day():
    """For a test that counts on today staying today. Just before midnight UTC, it waits."""
    if (left := -time.time() % DAY) < 180:
        time.sleep(left + 1)


@pytest.fixture
async def live(stage):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        live = Live(stage, session)
        await stage.start(live.settings)
        yield live
        # First, or it would wait for each page to come back.
        await stage.stop()
        for page in live.pages:
            await page.close()


# These start first, so that no worker is left with one of them at the end.
LONGEST = ("test_runs", "test_benchmark", "test_installing", "test_training", "test_upgrade")


def pytest_collection_modifyitems(items):
    """A worker takes a few tests ahead, so the longest are spread among the others."""
    longest = [item for item in items if item.path.stem in LONGEST]
    items[:] = [item for item in items if item.path.stem not in LONGEST]
    for number, item in enumerate(longest):
        items.insert(number * len(items) // (3 * len(longest)), item)
    # As `tgbot run` does. Otherwise each collection walks through all that has been imported.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def pytest_configure(config):
    # Its idle threads spin, on cores that other tests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    config.addinivalue_line("markers", "logs_errors: the bot is expected to log an error")
    config.addinivalue_line("filterwarnings", f"ignore:{PTB_NAGGING}")
