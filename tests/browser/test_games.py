"""The real bot, played in the browser."""

import re

import pytest
from playwright.async_api import expect

from tgbot.reception.intents import Join
from tgbot.reception.limits import TAP_GUARD

from .driver import PHONE, playground_process, printed_address
from .playing import Player

LETTERS = {"fa": re.compile("[پچژگکی]"), "ru": re.compile("[а-я]")}


@pytest.mark.parametrize(("game", "language"), [("society", "fa"), ("digits", "ru")])
async def test_a_whole_game_to_its_result(address, open_tab, game, language):
    tab = await open_tab(address)
    player = Player(tab)
    await tab.add_bot()
    await tab.say(tab.group, f"/lang {language}")
    await expect(tab.group.locator(".own + .from-bot .text")).to_contain_text(LETTERS[language])
    await player.open_lobby(game, computers=2)
    await player.begin()
    await player.open_private_chat()
    await expect(tab.private.locator(".from-bot").last).to_contain_text("Game night")

    assert await player.play() > 0
    await expect(player.result).to_contain_text(LETTERS[language])
    await expect(player.result).to_contain_text("Alex")
    await expect(tab.group.locator(".bubble img")).not_to_have_js_property("naturalWidth", 0)


async def test_two_tabs_sit_at_one_table(address, open_tab):
    first, second = [Player(await open_tab(address)) for _ in range(2)]
    await first.tab.add_bot()
    await first.open_lobby("digits", computers=0)
    await second.choose(Join)
    await second.tab.private.locator(".welcome button").click()
    await first.begin()
    await expect(second.tab.private.get_by_role("button", name="✅").last).to_be_visible()
    await expect(first.tab.private.locator(".from-bot")).to_have_count(0)


async def test_a_newcomer_on_a_phone_gets_to_move_by_taps_alone(open_tab, tmp_path):
    async with playground_process(tmp_path) as process:
        tab = await open_tab(await printed_address(process), viewport=PHONE, locale="ru")
        player = Player(tab, seconds_a_tap=1.2 * TAP_GUARD)
        await tab.add_bot()
        await player.open_lobby("society", computers=2)
        await player.begin()
        assert await player.is_to_move()
        await expect(player.my_turn).to_contain_text(LETTERS["ru"])
        await player.move()


@pytest.mark.parametrize("language", ["fa", "ru", "en"])
async def test_no_label_of_the_settings_is_cut_on_the_narrowest_phone(address, open_tab, language):
    tab = await open_tab(address, viewport={"width": 320, "height": 568})
    await tab.add_bot()
    await tab.say(tab.group, f"/lang {language}")
    await tab.say(tab.group, "/settings")
    await expect(tab.group.get_by_role("button", name="⚪")).to_have_count(5)
    cut = "keys => keys.filter(key => key.scrollWidth > key.clientWidth).map(key => key.innerText)"
    assert await tab.group.locator(".key").evaluate_all(cut) == []
