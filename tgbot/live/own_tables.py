"""A person's own tables: all of them on the start page, and at a table, another that waits."""

import asyncio
import logging
from collections.abc import Callable
from math import inf

import msgspec

from tgbot.live.pages import Page
from tgbot.reception.afterwards import if_possible
from tgbot.reception.parts import Reception
from tgbot.screens.drawing import scene_for
from tgbot.screens.start_page import TurnElsewhere, start_page, table_in_short
from tgbot.screens.voices import Voices
from tgbot.tables.ids import UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import awaited, awaits_person
from tgbot.tables.record import TableRecord
from tgbot.tables.schedule import deadline, time_allowed

log = logging.getLogger(__name__)

_LOOK_SECONDS = 4
# Enough to share the wait for Redis, and too few to hold up a press.
_PAGES_AT_ONCE = 50


class OwnTables:
    def __init__(self, reception: Reception, voices: Voices) -> None:
        assert voices.page_key is not None
        self._key_of = voices.page_key
        self._reception = reception
        self._voices = voices

    async def keep_showing(self, open_pages: Callable[[], list[Page]]) -> None:
        """Nothing tells a page of a change at its person's other tables, so this looks."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            pages = open_pages()
            for first in range(0, len(pages), _PAGES_AT_ONCE):
                showing = map(self.show, pages[first : first + _PAGES_AT_ONCE])
                for error in filter(None, await asyncio.gather(*showing, return_exceptions=True)):
                    log.error("Could not show a live page its person's tables", exc_info=error)

    async def show(self, page: Page) -> None:
        with if_possible():
            if page.table is None:
                await self._list_all(page)
            elif not page.is_older:
                await self._point_to_turn(page)

    async def _list_all(self, page: Page) -> None:
        seated = await self._reception.visits.seated(page.launch.caller())
        page.language = page.speaker.language(self._voices.default_language)
        voice = self._voices.on_a_page(page.language)
        scenes = [scene_for(visit.record, voice, page.user) for visit in seated.visits]
        shown = start_page(voice, scenes, self._key_of)
        if (digest := hash(msgspec.json.encode(shown))) != page.digest:
            page.digest = digest
            page.post(shown)

    async def _point_to_turn(self, page: Page) -> None:
        others = await self._reception.visits.seated(page.launch.caller(), besides=page.table)
        waiting = [each.record for each in others.visits if _waits_for(each.table, page.user)]
        turn = TurnElsewhere("")
        if urgent := min(waiting, key=self._due, default=None):
            scene = scene_for(urgent, self._voices.on_a_page(page.language), page.user)
            turn = TurnElsewhere(self._key_of(urgent.table.id), table_in_short(scene))
        if turn != page.turn_elsewhere:
            page.turn_elsewhere = turn
            page.post(turn)

    def _due(self, record: TableRecord) -> float:
        return deadline(record, self._reception.now()) if time_allowed(record) else inf


def _waits_for(table: AnyTable, user: UserId) -> bool:
    """A game for one always waits for its player, and keeps nobody else waiting."""
    if table.solo or table.on_break:
        return False
    return awaits_person(table) and awaited(table) == table.seat_of(user)
