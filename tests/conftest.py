import logging

import pytest

from tests.support.redis_server import RedisServer
from tests.support.spec import check_calls
from tests.support.stage import Stage
from tgbot.chat.api import PTB_NAGGING
from tgbot.playground.telegram import StandIn


@pytest.fixture
def standin_options():
    """Override in a module to have flood limits or latency."""
    return {}


@pytest.fixture
async def stage(tmp_path, standin_options, caplog, request):
    """Every call is checked against the Bot API, and a logged error fails the test."""
    with RedisServer(tmp_path / "redis") as redis_server:
        async with StandIn(**standin_options) as telegram:
            stage = Stage(telegram, redis_server)
            try:
                yield stage
            finally:
                await stage.stop()
                stage.redis.close()
    check_calls(telegram.calls)
    if not request.node.get_closest_marker("logs_errors"):
        records = caplog.get_records("call") + caplog.records
        assert [each.getMessage() for each in records if each.levelno >= logging.ERROR] == []


def pytest_configure(config):
    config.addinivalue_line("markers", "logs_errors: the bot is expected to log an error")
    config.addinivalue_line("filterwarnings", f"ignore:{PTB_NAGGING}")
