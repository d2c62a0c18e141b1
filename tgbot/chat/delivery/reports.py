"""Sending a contest's report. It is made only now, so it has nobody who erased their data."""

import asyncio

from tgbot.chat.api import Content
from tgbot.chat.delivery.courier import Courier
from tgbot.chat.letters import Traits
from tgbot.screens.contests import report, sheets
from tgbot.screens.screen import Screen
from tgbot.store.mail import Letter
from tgbot.tables.competitions.model import KEPT_SECONDS
from tgbot.tables.ids import TableId
from tgbot.tables.places import ChatPlace


async def send_report(courier: Courier, place: ChatPlace, letter: Letter) -> None:
    """Its first page shows that the chat is open. The rest then take this letter's place."""
    held = await courier.competitions.load(TableId(letter.report_of))
    if held is None or not held.competition.has_result or not held.competition.opener:
        return
    contest, time_zone = held.competition, courier.timing.time_zone
    own = (await courier.store.chats.read(place.chat, contest.opener)).own_language
    voice = courier.voice(own or contest.language, place)
    first, *pages = report.report(voice, contest, time_zone)
    await courier.api.send(place, Content.of(first), rings=letter.rings)

    rest: list[tuple[Screen, Traits]] = [(page, {}) for page in pages]
    if contest.entrants:
        workbook = await asyncio.to_thread(sheets.workbook, voice.words, contest, time_zone)
        files = {"contest.xlsx": workbook, "contest.csv": sheets.csv_file(voice.words, contest)}
        rest += [(Screen(""), {"file_name": name, "file": file}) for name, file in files.items()]
    for number, (screen, traits) in enumerate(rest, 1):
        await courier.letters.post(
            place,
            f"{contest.id}:part {number}",
            screen,
            # In order, and ahead of whatever was posted after this letter.
            due=letter.due + (number - len(rest)) / 1000,
            life=2 * KEPT_SECONDS,
            must_arrive=True,
            **traits,
        )
