import pytest

from tests.operations.installation import Installation
from tgbot.playground.telegram import StandIn


@pytest.fixture
async def telegram():
    async with StandIn() as telegram:
        yield telegram


@pytest.fixture
async def tgbot(tmp_path, telegram):
    async with Installation(tmp_path, telegram) as installation:
        yield installation
