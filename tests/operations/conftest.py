import asyncio

import pytest

from tests.operations.installation import Installation
from tgbot import cli
from tgbot.playground.telegram import StandIn


@pytest.fixture
async def telegram():
    async with StandIn() as telegram:
        yield telegram


@pytest.fixture
async def tgbot(tmp_path, telegram):
    async with Installation(tmp_path, telegram) as installation:
        yield installation


@pytest.fixture
def operate(stage, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TGBOT_TOKEN", stage.telegram.token)
    monkeypatch.setenv("TGBOT_REDIS_URL", stage.redis_server.url)
    monkeypatch.setattr(cli, "configure_logging", lambda *_: None)

    async def operate(*arguments, status=0, settle=True):
        assert await asyncio.to_thread(cli.main, list(map(str, arguments))) == status
        printed = capsys.readouterr()
        if settle:
            await stage.settle()
        return printed.out + printed.err

    return operate
