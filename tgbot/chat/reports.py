"""Posting a contest's report, with its spreadsheets."""

import asyncio
from functools import partial

from tgbot.chat.letters import Letters
from tgbot.screens.contests import report, sheets
from tgbot.screens.screen import Screen, Voice
from tgbot.tables.competitions.model import KEPT_SECONDS, Competition
from tgbot.tables.places import ChatPlace


async def post_report(
    letters: Letters,
    place: ChatPlace,
    voice: Voice,
    competition: Competition,
    time_zone: str,
    once_as: str = "",
) -> None:
    """It waits for an opener who has not pressed Start. Asked for twice, it waits only once."""
    subject, words = once_as or f"{competition.id}:again", voice.words
    post = partial(letters.post, place, life=KEPT_SECONDS, once=bool(once_as), must_arrive=True)
    for number, page in enumerate(report.report(voice, competition, time_zone)):
        await post(f"{subject}:{number}", page, rings=bool(once_as) and not number)
    if competition.entrants:
        workbook = await asyncio.to_thread(sheets.workbook, words, competition, time_zone)
        await post(f"{subject}:workbook", Screen(""), file_name="contest.xlsx", file=workbook)
        table = sheets.csv_file(words, competition)
        await post(f"{subject}:sheet", Screen(""), file_name="contest.csv", file=table)
