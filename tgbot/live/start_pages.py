"""Pages that are open at no table."""

import asyncio

import msgspec

from tgbot.live.pages import Page
from tgbot.reception.gate import if_possible
from tgbot.reception.parts import Reception
from tgbot.screens.drawing import scene_for
from tgbot.screens.start_page import start_page
from tgbot.screens.voices import Voices

# Nothing tells such a page of a change at one of its person's tables, so it looks.
_LOOK_SECONDS = 5


class StartPages:
    def __init__(self, reception: Reception, voices: Voices) -> None:
        assert voices.page_key is not None
        self._key_of = voices.page_key
        self._reception = reception
        self._voices = voices

    async def keep_showing(self, page: Page) -> None:
        while True:
            await self.show(page)
            await asyncio.sleep(_LOOK_SECONDS)

    async def show(self, page: Page) -> None:
        with if_possible():
            seated = await self._reception.visits.seated(page.launch.caller())
            page.language = page.speaker.language(self._voices.default_language)
            voice = self._voices.on_a_page(page.language)
            scenes = [scene_for(visit.record, voice, page.user) for visit in seated.visits]
            shown = start_page(voice, scenes, self._key_of)
            if (digest := hash(msgspec.json.encode(shown))) != page.digest:
                page.digest = digest
                page.post(shown)
