import aiohttp
import pytest

from tests.support.pages import Page, page_key
from tests.support.redis_server import HOST, free_port


class Live:
    """The stage, with the live table on."""

    def __init__(self, stage, session):
        port = free_port()
        self.stage, self.session, self.url = stage, session, f"http://{HOST}:{port}/app/"
        self.settings = {"listen": (HOST, port), "app_url": self.url}
        self.pages = []

    async def open(self, person, key, url=None, **launch):
        key = key if isinstance(key, str) else page_key(key)
        launch.setdefault("at", self.stage.now())
        page = await Page.open(
            self.session, url or self.url, self.stage.telegram, person, key, 10_000, **launch
        )
        self.pages.append(page)
        return page


@pytest.fixture
async def live(stage):
    async with aiohttp.ClientSession() as session:
        live = Live(stage, session)
        await stage.start(live.settings)
        yield live
        for page in live.pages:
            await page.close()
