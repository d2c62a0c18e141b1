"""Keeping a contest's message up to date, and closing the contest. Any step may be repeated."""

import logging
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tgbot.chat.front import ChatFront
from tgbot.games.lessons import Mark
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.background import Alarm, Pump
from tgbot.screens import contests as screens
from tgbot.screens.screen import Screen
from tgbot.store.contests import Held
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.commands import OPERATOR, AskToStop
from tgbot.tables.contests import lesson_at
from tgbot.tables.ids import TableId, private_chat_of
from tgbot.tables.timing import DAY, HOUR
from tgbot.tables.venues import Place

log = logging.getLogger(__name__)

# The count is written ever more rarely, and only so often. Its button always has the latest.
_MOST_UPDATES = 14
_FIRST_PAUSE, _PAUSE_GROWTH = 2, 1.5
_LIFE = 7 * DAY
# For an opener who has not pressed Start.
_REPORT_LIFE = 30 * DAY


def tending(front: ChatFront) -> Pump[TableId]:
    claim = partial(front.store.contests.claim, lease_seconds=front.timing.deadline_lease)
    return Pump(claim, partial(_tend, front), Alarm(front.store.clock))


async def _tend(front: ChatFront, contest_id: TableId) -> None:
    # It is claimed again when its lease runs out.
    with suppress(StoreUnavailable, NewerFormat):
        contests, now = front.store.contests, front.now()
        held = await contests.read(contest_id)
        if held is None:
            await contests.remove(contest_id)
        elif held.ended:
            await _close(front, held)
        elif now >= held.contest.closes:
            await contests.end(contest_id)
        else:
            contest, may_update = held.contest, held.updates < _MOST_UPDATES
            if may_update:
                voice = front.voice(contest.language, contest.place)
                screen = screens.open_contest(voice, contest, len(held.pupils), held.finished)
                await front.letters.post(
                    contest.place, contest.id, screen, life=_LIFE, slot=contest.id, must_arrive=True
                )
            await contests.rest(held, may_update, now + _FIRST_PAUSE * _PAUSE_GROWTH**held.updates)


async def _close(front: ChatFront, held: Held) -> None:
    """The contest is deleted last, when all that it has to say is stored in letters."""
    contest, marks = held.contest, await _stop_tables(front, held)
    if marks is None:
        return
    post = partial(front.letters.post, life=_LIFE, must_arrive=True)
    # Read again: a table that has gone meanwhile has left its marks here.
    held = await front.store.contests.read(contest.id) or held
    pupils = [
        replace(each, marks=marks.get(each.table, each.marks)) for each in held.pupils.values()
    ]

    voice = front.voice(contest.language, contest.place)
    await post(contest.place, contest.id, screens.closed(voice), slot=contest.id)
    if not contest.place.private:
        await post(
            contest.place,
            f"{contest.id}:end",
            screens.results(voice, contest, pupils),
            once=True,
            rings=True,
            alone=True,
        )
    if held.has_opener:
        place = contest.place if contest.place.private else Place(private_chat_of(contest.opener))
        own = (await front.store.chats.read(place.chat, contest.opener)).own_language
        voice = front.voice(own or contest.language, place)
        post = partial(post, life=_REPORT_LIFE)
        for number, page in enumerate(screens.report(voice, contest, pupils)):
            await post(place, f"{contest.id}:{number}", page, once=True, rings=not number)
        if pupils:
            sheet = Screen(screens.spreadsheet(voice.words, contest, pupils))
            await post(place, f"{contest.id}:sheet", sheet, once=True, file_name="contest.csv")
    await front.store.contests.remove(contest.id)


async def _stop_tables(front: ChatFront, held: Held) -> dict[TableId, tuple[Mark, ...]] | None:
    """Their marks, or None while the report should wait for a table that is set aside."""
    marks, must_wait = {}, False
    for pupil in held.pupils.values():
        try:
            table = (await front.tables.execute(pupil.table, OPERATOR, AskToStop())).table
        except TableSetAside as aside:
            if front.now() - aside.since < HOUR:
                must_wait = True
            else:
                log.warning(
                    "A contest's report lacks a pupil's marks", extra={"table": pupil.table}
                )
        else:
            if table:
                marks[table.id] = lesson_at(table).marks
    return None if must_wait else marks
