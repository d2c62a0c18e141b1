"""Games with no group, as a newcomer would find them on the page."""

import asyncio

from playwright.async_api import expect

from tests.browser.driver import PHONE
from tests.browser.playing import Player
from tgbot.reception.intents import Begin, Invite, Join, OpenHere, Show


async def take_turns(players):
    await asyncio.gather(*(player.play() for player in players))


async def test_two_people_finish_a_game_by_link(address, open_tab):
    host, guest = [await open_tab(address, viewport=PHONE, locale=code) for code in ("fa", "ru")]
    players = [Player(tab, pane=tab.private) for tab in (host, guest)]
    await host.show(host.private)
    await host.private.locator(".welcome button").click()
    await players[0].choose(Show, menu="invite")
    await players[0].choose(Invite, game="digits")
    await host.private.locator(".leads-out").last.click()

    await guest.group.locator(".link", has_text="t.me/").click()
    await guest.private.locator(".welcome button").click()
    await expect(guest.private.get_by_role("button", name="▶️")).to_be_visible()
    await host.show(host.private)
    await players[0].choose(Begin)
    await take_turns(players)
    for tab in (host, guest):
        await expect(tab.private.locator(".bubble img")).to_be_visible()


async def test_three_people_finish_a_game_inline(address, open_tab):
    tabs = [await open_tab(address, viewport=PHONE, locale="ru") for _ in range(3)]
    first, *others = players = [Player(tab) for tab in tabs]
    await tabs[0].group.locator(".welcome .inline").click()
    await tabs[0].group.locator(".menu .result", has_text="1111").click()
    await first.choose(OpenHere)
    for player in others:
        await expect(player.tab.group.get_by_role("button", name="▶️")).to_be_visible()
        await player.choose(Join)
    await first.choose(Begin)
    await take_turns(players)
    await expect(tabs[0].group.locator(".from-bot")).to_have_count(1)
