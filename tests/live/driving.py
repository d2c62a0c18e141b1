"""The live table on a phone, played by finger or by keyboard. A browser supplies the gestures."""

import asyncio
import contextlib
import json
import math
import time

from playwright.async_api import Error

from tests.browser.driver import PATIENCE_SECONDS, PHONE
from tests.support.pages import patched
from tgbot.playground.telegram.mini_app import launch_data, launch_url

# As a phone's app offers it.
_BRIDGE = """window.sent = [];
window.TelegramWebviewProxy = { postEvent: (name, data) => sent.push([name, JSON.parse(data)]) }"""
USABLE = ":not([aria-disabled=true])"
ASKED = ".prompt.asked"
OVER = "main[data-stage=over][aria-busy=false]"
PLAYING_BACK = "main.is-playing-back"
# The page takes a tap that is sooner and nearer than this for the echo of the last.
_ECHO_SECONDS, _ECHO_PIXELS = 0.45, 45
_MIDDLE = """const [selector, nth] = arguments;
const found = [...document.querySelectorAll(selector)].slice(nth)[0];
const isStill = each => each.playState !== "running" || !each.effect.target.contains(found);
if (!found || !document.getAnimations().every(isStill)) return null;
found.scrollIntoView({block: "nearest"});
const {x, y, width, height} = found.getBoundingClientRect();
return width ? [Math.round(x + width / 2), Math.round(y + height / 2)] : null;"""
_CLICKS = """if (!("clicks" in window)) addEventListener("click", () => clicks++, true);
return window.clicks ??= 0"""
_HOLD = """const [selector] = arguments, now = performance.now.bind(performance);
let last = now();
performance.now = () => (last = document.querySelector(selector) ? last : now());"""


def key(tag):
    """A button that the server has worded, by its intent's tag."""
    return f"button[value^='\"{tag}\"']"


def address_for(url, telegram, person, table, dark=False, data=None):
    return launch_url(url, table, data or launch_data(telegram.token, person, table), dark)


class Phone:
    """A subclass has `run`, `touch` and `slide`."""

    def __init__(self):
        self._last_tap = (0, 0)

    async def until(self, script, *arguments, seconds=PATIENCE_SECONDS):
        ends = time.monotonic() + seconds
        while not (found := await self.run(script, *arguments)):
            if time.monotonic() > ends:
                shown = await self.text("body")
                raise TimeoutError(f"waited in vain for {arguments or script}. It shows:\n{shown}")
            await asyncio.sleep(0.02)
        return found

    async def count(self, selector):
        return await self.run("return document.querySelectorAll(arguments[0]).length", selector)

    async def text(self, selector):
        return await self.run("return document.querySelector(arguments[0])?.innerText", selector)

    async def sees(self, selector, text="", **patience):
        script = """return [...document.querySelectorAll(arguments[0])]
            .some(each => each.textContent.includes(arguments[1]))"""
        await self.until(script, selector, text, **patience)

    async def sees_no(self, selector):
        await self.until("return !document.querySelector(arguments[0])", selector)

    async def middle_of(self, selector, nth=0):
        return await self.until(_MIDDLE, selector, nth)

    async def tap(self, selector, nth=0):
        """Once it can be used."""
        at = await self.middle_of(selector + USABLE, nth)
        if math.dist(at, self._last_tap) < _ECHO_PIXELS:
            await asyncio.sleep(_ECHO_SECONDS)
        await self.tap_at(at)

    async def tap_at(self, at):
        clicks, self._last_tap = await self.run(_CLICKS), at
        await self.touch(at)
        await self.until("return clicks > arguments[0]", clicks)

    async def drag(self, selector, to):
        await self.slide(await self.middle_of(selector), await self.middle_of(to))

    async def is_to_move(self, skips=True):
        """Wait for their turn, or for the result."""
        while True:
            await self.sees(", ".join([ASKED, OVER, *[PLAYING_BACK] * skips]))
            if await self.count(f"{ASKED}, {OVER}"):
                return bool(await self.count(ASKED))
            await self.tap(".near .seat")

    async def move(self, bid=False):
        """Pay, bid the least or pass; or play the cards in reverse, two of them by dragging."""
        if await self.count(".hand"):
            for position in (3, 2):
                await self.tap(f"#card-{position}")
            await self.drag("#card-0", "#place-3")
            await self.drag("#card-1", "#place-2")
            await self.tap("#confirm")
            return
        wanted = ["#pay", *["#bid"] * bid, "#pass"]
        usable = [each for each in wanted if await self.count(each + USABLE)]
        await self.tap(usable[0])

    async def play(self, bids=3, skips=True):
        """To the result. Gives the number of moves."""
        made = 0
        while await self.is_to_move(skips):
            await self.move(bid=made < bids)
            made += 1
        return made


class ChromiumPhone(Phone):
    """With a touch screen."""

    def __init__(self, page, devtools):
        super().__init__()
        self.page, self.devtools = page, devtools
        self.errors, self.received, self._sent = [], [], []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("websocket", self._listen)

    def _listen(self, socket):
        socket.on("framereceived", lambda frame: self.received.append(json.loads(frame)))
        socket.on("framesent", lambda frame: self._sent.append(json.loads(frame)))

    @classmethod
    async def open(cls, browser, address, clock=False, **options):
        """With `clock`, the page's time can be stopped."""
        page = await browser.new_page(**{"viewport": PHONE, "has_touch": True} | options)
        phone = cls(page, await page.context.new_cdp_session(page))
        await page.add_init_script(_BRIDGE)
        if clock:
            await page.clock.install()
        await page.goto(address)
        return phone

    async def run(self, script, *arguments):
        return await self.page.evaluate(f"all => (function () {{ {script} }})(...all)", arguments)

    async def touch(self, at):
        await self.page.touchscreen.tap(*at)

    async def slide(self, start, end):
        halfway = [(one + other) / 2 for one, other in zip(start, end, strict=True)]
        steps = [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]
        for kind, points in steps:
            touches = [{"x": x, "y": y} for x, y in points]
            event = {"type": f"touch{kind}", "touchPoints": touches}
            await self.devtools.send("Input.dispatchTouchEvent", event)
            # A finger that leaves at speed flings, and the next tap would only stop that.
            await asyncio.sleep(0.1 * (points == [end]))

    @contextlib.asynccontextmanager
    async def held_at(self, selector, after):
        """Tap `after`, and stop the page's playback at the beat that shows `selector`."""
        await self.run(_HOLD, selector)
        await self.tap(after)
        await self.sees(selector)
        yield
        await self.run("delete performance.now")

    async def app_says(self, event, data=None):
        await self.run("Telegram.WebView.receiveEvent(...arguments)", event, data or {})

    async def stop_the_clock(self):
        """It then moves only by `page.clock.run_for`."""
        while True:
            # Playwright wants a moment to come, which may have passed by the time it is asked.
            with contextlib.suppress(Error):
                return await self.page.clock.pause_at(
                    await self.run("return Date.now()") / 1000 + 0.2
                )

    async def has_heard(self, condition):
        """Wait for such a frame to reach the page, which may not show it yet."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not any(condition(frame) for frame in self.frames if not frame["cue"]):
                await self.run("")
        await self.run("")

    @property
    def frames(self):
        frame = None
        for message in self.received:
            if isinstance(message, list) or (isinstance(message, dict) and "felt" in message):
                frame = patched(frame, message[0]) if isinstance(message, list) else message
                yield frame

    @property
    def presses(self):
        """Each once, however often it was sent."""
        return [
            *{each["id"]: each["data"] for each in self._sent if each and "id" in each}.values()
        ]

    @property
    def refusals(self):
        answers = (each for each in self.received if isinstance(each, dict))
        return [each["text"] for each in answers if each.get("refused")]
