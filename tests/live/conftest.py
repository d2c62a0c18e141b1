import os

import pytest

from tests.browser.conftest import browser  # noqa: F401
from tests.live.driving import ChromiumPhone, address_for
from tests.support.pages import page_key


def skip_without(found, why):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


@pytest.fixture
async def phone_for(stage, live, browser):  # noqa: F811
    """Opens the table of a key, or of a message's button. A script's error fails the test."""
    phones = []

    async def open_(person, table, url=live.url, dark=False, data=None, **options):
        table = table if isinstance(table, str) else page_key(table)
        address = address_for(url, stage.telegram, person, table, dark, data)
        phones.append(await ChromiumPhone.open(browser, address, **options))
        return phones[-1]

    yield open_
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
async def party(stage, live):
    """At an auction, in which the first of three is to bid."""
    party = await stage.party(3)
    await party.auction()
    return party
