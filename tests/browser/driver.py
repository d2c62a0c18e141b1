"""Drives the playground's page in the system's Chromium."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
import sys

from playwright.async_api import async_playwright, expect

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1000, "height": 760}
PATIENCE_SECONDS = 60
NO_CHROMIUM = "no Chromium on PATH (on Debian: apt install chromium-headless-shell)"
# The first has no windows to build, and so starts sooner.
_BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium():
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextlib.asynccontextmanager
async def chromium():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(
            executable_path=find_chromium(), args=[*_OFFLINE_FLAGS, "--disable-lcd-text"]
        ) as browser,
    ):
        yield browser


class Tab:
    """One person's view of the playground."""

    def __init__(self, page):
        self.page = page
        self.group = page.locator("#group")
        self.private = page.locator("#private")
        self.errors = []
        self.name = ""
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    @classmethod
    async def open(cls, browser, address, viewport=DESKTOP, locale="en", **options):
        tab = cls(await browser.new_page(viewport=viewport, locale=locale, **options))
        await tab.page.goto(address)
        await expect(tab.group.locator("header bdi")).not_to_be_empty()
        tab.name = await tab.page.locator("#person option:checked").text_content()
        return tab

    async def add_bot(self):
        await self.group.locator(".welcome button").click()
        await expect(self.group.locator(".welcome")).to_be_hidden()

    async def show(self, pane):
        """At phone width, bring a chat to the front."""
        switch = self.page.locator(f"[data-pane={await pane.get_attribute('id')}]")
        if await switch.is_visible():
            await switch.click()

    async def say(self, pane, text):
        await pane.locator(".composer input").fill(text)
        async with self.page.expect_response("**/api/do"):
            await pane.locator(".composer input").press("Enter")

    async def add_person(self, name):
        await self.page.click("#add-person")
        await self.page.fill("#new-person input", name)
        await self.page.keyboard.press("Enter")
        await expect(self.private.locator("header p")).to_contain_text(name)


@contextlib.asynccontextmanager
async def playground_process(folder, port=0, **settings):
    """`tgbot playground` as a terminal runs it: in a process group of its own."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TGBOT_")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tgbot", "playground", "--port", str(port)),
        cwd=folder,
        env=inherited | settings,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            press_ctrl_c(process)
            try:
                await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
            except TimeoutError:
                os.killpg(process.pid, signal.SIGKILL)
                raise


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


async def printed_address(process):
    printed = ""
    while line := await asyncio.wait_for(process.stdout.readline(), PATIENCE_SECONDS):
        printed += line.decode()
        if address := re.search(r"playground is at (\S+)", printed):
            return address[1]
    raise AssertionError(f"the playground did not start:\n{printed}")
