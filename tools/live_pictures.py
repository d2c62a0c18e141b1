"""Pictures of the live table, for `tools.screenshots`."""

import asyncio
import base64
import itertools
import shutil
import tempfile
from functools import partial
from pathlib import Path

from tests.browser.driver import PHONE
from tests.live.driving import ChromiumPhone, address_for
from tests.live.tour import Tour, live_stage
from tests.support.pages import page_key

DESKTOP = {"width": 1280, "height": 720}
_SETTLING_SECONDS = 0.5
_TO_GIF = "fps=12,split[a][b];[a]palettegen=96[p];[b][p]paletteuse=dither=none"


async def _open(browser, stage, live, person, table, dark=False, **options):
    address = address_for(live.url, stage.telegram, person, table, dark)
    return await ChromiumPhone.open(browser, address, **options)


async def _screens(browser, parts, language, seats, **options):
    async with live_stage() as (stage, live):
        tour = Tour(stage, live, partial(_open, browser, stage, live, **options), language, seats)
        for part in parts:
            async for name, phone in getattr(tour, part)():
                await asyncio.sleep(_SETTLING_SECONDS)
                yield f"{part}-{name}", await phone.page.screenshot()
    for context in browser.contexts:
        await context.close()


async def every_screen(browser, folder):
    for language, size, dark in itertools.product(("fa", "ru"), (PHONE, DESKTOP), (False, True)):
        stem = f"live-{language}-{size['width']}-{'dark' if dark else 'light'}"
        seats = 4 if dark else 7
        async for name, png in _screens(
            browser, Tour.PARTS, language, seats, dark=dark, viewport=size
        ):
            (folder / f"{stem}-{name}.png").write_bytes(png)


async def for_readme(browser, folder):
    for part, name, language, file in (
        ("auction", "bidding", "fa", "live-society.png"),
        ("digits", "arranging", "ru", "live-digits.png"),
    ):
        shown = _screens(browser, [part], language, 4, dark=language == "fa")
        pictures = {each: png async for each, png in shown}
        (folder / file).write_bytes(pictures[f"{part}-{name}"])
    if shutil.which("ffmpeg"):
        await _as_gif(await _film_an_auction(browser), folder / "live-auction.gif")
    else:
        print("Skipped the animated picture: no ffmpeg on PATH")


async def _film_an_auction(browser):
    """Each picture with its time."""
    async with live_stage() as (stage, live):
        party = await stage.party(1)
        await party.whisper(party.people[0], "/lang en")
        await party.lobby("society", computers=3)
        phone = await _open(browser, stage, live, party.people[0], page_key(party.board), dark=True)
        await phone.tap(".choices .success")
        await phone.is_to_move(skips=False)
        pictures = []

        async def keep(frame):
            pictures.append((frame["metadata"]["timestamp"], base64.b64decode(frame["data"])))
            await phone.devtools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

        phone.devtools.on("Page.screencastFrame", keep)
        await phone.devtools.send("Page.startScreencast", {"format": "png"})
        while not party.state.sales:
            for selector in ["#pay"] if party.state.paying else ["#money-0", "#money-1", "#limit"]:
                await asyncio.sleep(0.9)
                await phone.tap(selector)
            await phone.is_to_move(skips=False)
        await asyncio.sleep(_SETTLING_SECONDS)
        await phone.devtools.send("Page.stopScreencast")
    return pictures


async def _as_gif(pictures, path):
    with tempfile.TemporaryDirectory() as name:
        folder, listed = Path(name), []
        for number, ((begins, png), (ends, _)) in enumerate(itertools.pairwise(pictures)):
            (folder / f"{number}.png").write_bytes(png)
            listed.append(f"file {number}.png\nduration {ends - begins:.3f}\n")
        (folder / "list").write_text("".join(listed))
        ffmpeg = await asyncio.create_subprocess_exec(
            *("ffmpeg", "-v", "error", "-y", "-f", "concat", "-i", folder / "list"),
            *("-vf", _TO_GIF, "-final_delay", "150", path),
        )
        assert await ffmpeg.wait() == 0
