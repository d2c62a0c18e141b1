"""A real WebKit, as every iPhone has, driven over WebDriver on a virtual screen."""

import asyncio
import base64
import contextlib
import os
import shutil
import signal
import tempfile
from pathlib import Path

import aiohttp

from tests.browser.driver import PATIENCE_SECONDS
from tests.live.driving import Phone
from tests.support.ports import HOST, free_port

NO_WEBKIT = "no WebKit on PATH (on Debian: apt install webkit2gtk-driver xvfb xauth)"


def find_webkit():
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    return browser if shutil.which("WebKitWebDriver") and shutil.which("xvfb-run") else None


class WebKitPhone(Phone):
    """With a mouse."""

    def __init__(self, session, url):
        super().__init__()
        self._session, self._url = session, url

    async def call(self, path, body=None):
        method = "GET" if body is None else "POST"
        async with self._session.request(method, self._url + path, json=body) as response:
            value = (await response.json())["value"]
        assert response.ok, value
        return value

    async def run(self, script, *arguments):
        return await self.call("/execute/sync", {"script": script, "args": arguments})

    async def touch(self, at):
        await self.slide(at)

    async def slide(self, start, *further):
        down, up = ({"type": f"pointer{kind}", "button": 0} for kind in ("Down", "Up"))
        first, *moves = ({"type": "pointerMove", "x": x, "y": y} for x, y in (start, *further))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *moves, up]}
        await self.call("/actions", {"actions": [mouse]})

    async def picture(self):
        return base64.b64decode(await self.call("/screenshot"))


@contextlib.asynccontextmanager
async def webkit_phone(address):
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        driver = await asyncio.create_subprocess_exec(
            *("xvfb-run", "-a", "WebKitWebDriver", f"--host={HOST}", f"--port={port}"),
            env={"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "NO_AT_BRIDGE": "1"},
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            async with aiohttp.ClientSession() as session:
                phone = await _new_window(session, f"http://{HOST}:{port}/session")
                await phone.call("/url", {"url": address})
                yield phone
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
            await driver.wait()


async def _new_window(session, url):
    options = {"binary": str(find_webkit()), "args": ["--automation", "--geometry=420x760"]}
    wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}}
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            with contextlib.suppress(aiohttp.ClientConnectionError):
                opened = await WebKitPhone(session, url).call("", wanted)
                return WebKitPhone(session, f"{url}/{opened['sessionId']}")
            await asyncio.sleep(0.1)
