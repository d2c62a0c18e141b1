"""The live table in Chromium."""

import asyncio
import json
import os
from random import Random

import pytest
from playwright.async_api import expect

from tests.browser.driver import NO_CHROMIUM, Tab, chromium, find_chromium
from tests.browser.playing import Player, quick_playground
from tests.live.driving import Phone
from tests.support.pages import page_key
from tests.support.players import choose_presses, newest_with
from tgbot.playground.telegram.mini_app import launch_data
from tgbot.reception import intents
from tgbot.tables.timing import DAY

pytestmark = pytest.mark.skipif(not find_chromium() and "CI" not in os.environ, reason=NO_CHROMIUM)


@pytest.fixture
async def phone_for(stage, live):
    async with chromium() as browser:

        async def open_(person, board, **options):
            key = page_key(board)
            return await Phone.open(browser, live.url, stage.telegram, person, key, **options)

        yield open_


@pytest.mark.parametrize(("game", "language", "size"), [("society", "fa", 3), ("digits", "ru", 2)])
async def test_a_game_between_the_page_and_the_chat(stage, phone_for, game, language, size):
    party = await stage.party(size, language)
    await party.lobby(game)
    if game == "society":
        await party.set_up(party.people[0], intents.TableRule, rule="short_game")
    phone = await phone_for(party.people[0], party.board, reduced_motion="reduce")
    await phone.tap(phone.page.locator("#keys button[value^='\"b\"']"))
    await stage.settle()

    chance, hands = Random(1), set()
    while not newest_with(party.chat, intents.Rematch):
        if game == "society":
            hands.add(party.state.hands[0])
        if party.mover is party.people[0]:
            assert await phone.is_to_move()
            await phone.move(bid=party.table.moves < 8)
            await stage.settle()
        else:
            mover, board = party.mover, party.board
            for button in choose_presses(board, chance):
                await party.tap(mover, board, button)
    assert not await phone.is_to_move()

    await expect(phone.page.locator("html")).to_have_attribute("lang", language)
    for frame in map(json.loads, phone.received):
        if game == "society" and (holding := frame.get("felt", {}).get("holding")):
            assert tuple(int(card["face"]) for card in holding["cards"]) in hands
    await phone.key("V").click()
    await expect(phone.page.locator("#sheet")).to_contain_text("🔍")
    assert await phone.page.locator("#sheet").evaluate("sheet => sheet.scrollTop") == 0
    await phone.page.keyboard.press("Escape")
    await phone.key("g").click()
    await expect(phone.page.locator("body")).to_have_attribute("data-stage", "lobby")
    assert {"web_app_ready", "web_app_trigger_haptic_feedback"} <= set(
        await phone.page.evaluate("sent")
    )
    assert not phone.errors


async def test_it_reconnects_in_mid_auction_and_pays_with_tapped_cards(stage, phone_for):
    party = await stage.party(3, names=("<img src=x>", "B", "C"))
    await party.auction()
    first, second, third = party.people
    phone = await phone_for(first, party.board, viewport={"width": 320, "height": 568})
    await phone.tap(phone.key("b").nth(3))
    await expect(phone.page.locator(".own .name")).to_have_text("<img src=x>")

    await stage.stop()
    await expect(phone.page.locator("#trouble")).to_contain_text("play on in the chat")
    await stage.start()
    await party.say(second, "/pass")
    await party.say(third, "/pass")
    await expect(phone.page.locator(".choose")).to_be_visible()
    await phone.page.reload()
    for face in ("5", "4"):
        await phone.page.locator(".choose").get_by_text(face, exact=True).click()
    await expect(phone.page.locator("#holding .key")).to_be_disabled()
    await phone.page.locator(".choose").get_by_text("1", exact=True).press("Enter")
    await phone.tap(phone.page.locator("#holding .key"))
    assert party.state.sales[0].paid == (4, 1)
    assert await phone.page.evaluate("document.documentElement.scrollWidth") == 320


async def test_cards_are_dragged_into_place(stage, phone_for):
    party = await stage.party(2)
    await party.deal()
    phone = await phone_for(party.mover, party.board)
    for face, place in (("8", 3), ("5", 0), ("7", 2), ("2", 1)):
        card = phone.page.locator(".hand").get_by_text(face)
        await card.drag_to(phone.page.locator(f"[data-place='{place}']"))
    await phone.tap(phone.page.locator("#holding .key"))
    assert party.state.plays[0].number == 5278


async def test_a_forged_or_stale_launch_is_shown_nothing(stage, phone_for):
    party = await stage.party(3)
    await party.auction()
    person, key = party.mover, page_key(party.board)
    forged = launch_data("1:another", person, key)
    stale = launch_data(stage.telegram.token, person, key, at=stage.now() - 2 * DAY)
    for phone in await asyncio.gather(
        *(phone_for(person, party.board, data=data) for data in (forged, stale))
    ):
        await expect(phone.page.locator("#trouble")).to_contain_text("Open it again from the chat")
        assert phone.received == []


async def test_the_playground_opens_it_with_signed_launch_data():
    async with chromium() as browser, quick_playground(live=True) as (address, _):
        tab = await Tab.open(browser, address, locale="ru")
        await tab.add_bot()
        await Player(tab).open_lobby("digits", computers=1)
        async with tab.page.expect_popup() as opened:
            await tab.group.locator(".key", has_text="🃏").click()
        await expect((await opened.value).locator(".own .name")).to_have_text(tab.name)
