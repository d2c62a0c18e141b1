"""The live table in Chromium, played by tapping."""

from playwright.async_api import expect

from tests.browser.driver import PATIENCE_SECONDS, PHONE
from tgbot.playground.telegram.mini_app import launch_data, launch_url

# As a phone's app offers it.
_BRIDGE = "window.sent = []; window.TelegramWebviewProxy = { postEvent: name => sent.push(name) }"
READY = "body.own-turn:not(:has([inert])), body[data-stage=over]"


class Phone:
    def __init__(self, page):
        self.page = page
        self.errors = []
        self.received = []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("websocket", lambda socket: socket.on("framereceived", self._note))

    def _note(self, frame):
        self.received.append(frame)

    @classmethod
    async def open(cls, browser, url, telegram, person, key, dark=False, data=None, **options):
        phone = cls(await browser.new_page(**{"viewport": PHONE} | options))
        await phone.page.add_init_script(_BRIDGE)
        data = data or launch_data(telegram.token, person, key)
        await phone.page.goto(launch_url(url, key, data, dark))
        return phone

    def key(self, tag):
        """By how its data begins or ends."""
        return self.page.locator(f"button[value^='\"{tag}\"'], button[value*='[\"{tag}\"']")

    async def is_to_move(self):
        await expect(self.page.locator(READY)).to_be_visible()
        return await self.page.locator("body.own-turn").count() > 0

    async def move(self, bid=False):
        page = self.page
        if await page.locator(".hand.order").count():
            for position in range(4):
                await page.locator(".hand .card").nth(position).click()
        confirm = page.locator("#holding .key")
        exact = page.locator("#keys .success").first
        speak = exact if bid and await exact.count() else self.key("x")
        await self.tap(confirm if await confirm.count() else speak)

    async def tap(self, key):
        """And wait until it is gone."""
        data = await key.get_attribute("value")
        await key.click()
        await expect(self.page.locator(f"button[value='{data}']")).to_have_count(0)
