"""Remakes the README's screenshots by playing the real bot in the playground.

python -m tools.screenshots            those in docs/images
python -m tools.screenshots --all DIR  each game and language at phone width, into DIR;
                                       the live table at desktop width too, light and dark
"""

import argparse
import asyncio
import contextlib
import itertools
import sys
from pathlib import Path

from playwright.async_api import expect

from tests.browser.driver import NO_CHROMIUM, PHONE, Tab, chromium, find_chromium
from tests.browser.playing import SEED, Player, quick_playground
from tgbot.i18n.language import LANGUAGES
from tgbot.reception.intents import SetLanguage
from tgbot.screens.screen import CONFIRM
from tools import live_pictures

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SIDE_BY_SIDE = {"width": 860, "height": 780}
RESULT = {"width": 430, "height": 780}
LARGEST_TABLE = {"society": 7, "digits": 8}
# A passing pop-up would cover part of the chat.
NO_TOASTS = "() => document.querySelectorAll('.toast').forEach(toast => toast.replaceChildren())"


@contextlib.asynccontextmanager
async def in_lobby(browser, game, language, players, seed=SEED, **options):
    async with quick_playground(seed) as (address, _):
        tab = await Tab.open(browser, address, locale=language, **options)
        player = Player(tab)
        await tab.add_bot()
        if language == "en":
            await player.choose(SetLanguage, code=language)
        await player.open_lobby(game, computers=players - 1)
        yield player
        await tab.page.close()


async def play_some(player, moves, bids):
    await player.begin()
    await player.open_private_chat()
    await player.play(moves, bids)
    if not await player.is_to_move():
        sys.exit("The game ended before its picture was taken: choose another seed")


async def save(tab, path):
    await tab.page.wait_for_function("[...document.images].every(image => image.complete)")
    await tab.page.mouse.move(0, 0)
    await tab.page.evaluate(NO_TOASTS)
    await tab.page.screenshot(path=path)
    print(path)


async def for_readme(browser):
    for game, language, moves, seed in (("society", "fa", 7, 3), ("digits", "ru", 1, SEED)):
        async with in_lobby(browser, game, language, 4, seed, viewport=SIDE_BY_SIDE) as player:
            await play_some(player, moves, bids=1)
            if game == "digits":
                hand = player.tab.private.locator(".from-bot").last
                for position in (1, 2):
                    await player.tap(hand.locator(".key").nth(position))
                await expect(hand.locator(".key[data-style=primary]")).to_have_count(2)
            await save(player.tab, IMAGES / f"{game}.png")
    async with in_lobby(browser, "society", "ru", 4, 3, viewport=RESULT) as player:
        await player.begin()
        await player.play(bids=12)
        await expect(player.tab.group.locator(".bubble img")).to_be_visible()
        await save(player.tab, IMAGES / "result.png")
    await live_pictures.for_readme(browser, IMAGES)


async def at_phone_width(browser, folder):
    phone = {"viewport": PHONE, "device_scale_factor": 1}
    for (game, largest), language in itertools.product(LARGEST_TABLE.items(), LANGUAGES):
        async with in_lobby(browser, game, language, largest, **phone) as player:
            tab, stem = player.tab, f"{folder}/{game}-{language}"
            await save(tab, f"{stem}-1-lobby.png")
            await play_some(player, 6 if game == "society" else 1, bids=2)
            await save(tab, f"{stem}-2-board.png")
            await tab.show(tab.private)
            await save(tab, f"{stem}-3-hand.png")
            await tab.show(tab.group)
            await player.play(bids=0)
            await expect(tab.group.locator(".bubble img")).to_be_visible()
            await save(tab, f"{stem}-4-result.png")


async def lessons(browser, folder):
    for language in ("fa", "ru"):
        async with quick_playground() as (address, _):
            tab = await Tab.open(browser, address, viewport=PHONE, locale=language)
            player = Player(tab, pane=tab.private)
            await tab.show(tab.private)
            await tab.private.locator(".welcome button").click()
            await tab.say(tab.private, "/contest")
            await asyncio.sleep(1)
            await save(tab, f"{folder}/contest-{language}.png")
            await tab.say(tab.private, "/practice")
            keys = tab.private.locator(".from-bot").last.locator(".key")
            await expect(keys.filter(has_text="💡")).to_be_visible()
            for key in (keys.nth(0), keys.nth(1), keys.filter(has_text=CONFIRM)):
                await player.tap(key)
                await asyncio.sleep(0.7)
            await tab.say(tab.private, "7")
            await asyncio.sleep(0.7)
            await player.tap(keys.nth(2))
            await asyncio.sleep(0.7)
            await save(tab, f"{folder}/coach-{language}.png")


async def take(folder):
    async with chromium() as browser:
        if folder:
            await lessons(browser, folder)
            await live_pictures.every_screen(browser, folder)
        await (at_phone_width(browser, folder) if folder else for_readme(browser))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--all", metavar="DIR", type=Path)
    folder = parser.parse_args().all
    if not find_chromium():
        sys.exit(f"Cannot take screenshots: {NO_CHROMIUM}")
    asyncio.run(take(folder))


if __name__ == "__main__":
    main()
