import os

import pytest

from tests.browser.playing import quick_playground
from tests.support.spec import check_calls

from .driver import NO_CHROMIUM, Tab, chromium, find_chromium


@pytest.fixture
async def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def open_tab(browser):
    tabs = []

    async def opened(address, **options):
        tabs.append(await Tab.open(browser, address, **options))
        return tabs[-1]

    yield opened
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
async def address(browser):
    async with quick_playground() as (address, telegram):
        yield address
    check_calls(telegram.calls)
