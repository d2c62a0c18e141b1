"""Keeping a contest's message up to date, and closing the contest. Any step may be repeated."""

import logging
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tgbot.chat.delivery.courier import Courier
from tgbot.games.lessons import Mark
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.background import Alarm, Pump
from tgbot.screens import contests as screens
from tgbot.screens.screen import Screen
from tgbot.store.contests import StoredContest
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.commands import OPERATOR, AskToStop
from tgbot.tables.contests import lesson_at
from tgbot.tables.ids import TableId, private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY, HOUR

log = logging.getLogger(__name__)

# The count is written ever more rarely, and only so often. Its button always has the latest.
_MOST_UPDATES = 14
_FIRST_PAUSE, _PAUSE_GROWTH = 2, 1.5
_LIFE = 7 * DAY
# For an opener who has not pressed Start.
_REPORT_LIFE = 30 * DAY


def tending(courier: Courier) -> Pump[TableId]:
    claim = partial(courier.store.contests.claim, lease_seconds=courier.timing.deadline_lease)
    return Pump(claim, partial(_tend, courier), Alarm(courier.store.clock))


async def _tend(courier: Courier, contest_id: TableId) -> None:
    # It is claimed again when its lease runs out.
    with suppress(StoreUnavailable, NewerFormat):
        contests, now = courier.store.contests, courier.now()
        stored = await contests.read(contest_id)
        if stored is None:
            await contests.remove(contest_id)
        elif stored.ended:
            if stored.reported or await _report(courier, stored):
                # It is deleted last, when all that it has to say is stored in letters.
                may_be_undone = now < stored.undo_until
                await (
                    contests.note_reported(stored) if may_be_undone else contests.remove(contest_id)
                )
        elif now >= stored.contest.closes:
            await contests.end(contest_id)
        else:
            contest, may_update = stored.contest, stored.updates < _MOST_UPDATES
            if may_update:
                voice = courier.voice(contest.language, contest.place)
                screen = screens.open_contest(voice, contest, len(stored.pupils), stored.finished)
                await courier.letters.post(
                    contest.place, contest.id, screen, life=_LIFE, slot=contest.id, must_arrive=True
                )
            await contests.postpone(
                stored, may_update, now + _FIRST_PAUSE * _PAUSE_GROWTH**stored.updates
            )


async def _report(courier: Courier, stored: StoredContest) -> bool:
    """False if it has to wait."""
    contest, marks = stored.contest, await _stop_tables(courier, stored)
    if marks is None:
        return False
    # Each of its ends has a report of its own.
    subject = f"{contest.id}{stored.reopenings or ''}"
    post = partial(courier.letters.post, life=_LIFE, must_arrive=True)
    # Read again: a table that has gone meanwhile has left its marks here.
    stored = await courier.store.contests.read(contest.id) or stored
    pupils = [
        replace(each, marks=marks.get(each.table, each.marks)) for each in stored.pupils.values()
    ]

    voice = courier.voice(contest.language, contest.place)
    await post(contest.place, contest.id, screens.closed(voice), slot=contest.id)
    if not contest.place.private:
        await post(
            contest.place,
            f"{subject}:end",
            screens.results(voice, contest, pupils),
            once=True,
            rings=True,
            alone=True,
        )
    if stored.has_opener:
        place = (
            contest.place if contest.place.private else ChatPlace(private_chat_of(contest.opener))
        )
        own = (await courier.store.chats.read(place.chat, contest.opener)).own_language
        voice = courier.voice(own or contest.language, place)
        post = partial(post, life=_REPORT_LIFE)
        for number, page in enumerate(screens.report(voice, contest, pupils)):
            await post(place, f"{subject}:{number}", page, once=True, rings=not number)
        if pupils:
            sheet = Screen(screens.spreadsheet(voice.words, contest, pupils))
            await post(place, f"{subject}:sheet", sheet, once=True, file_name="contest.csv")
    return True


async def _stop_tables(
    courier: Courier, stored: StoredContest
) -> dict[TableId, tuple[Mark, ...]] | None:
    """Their marks, or None while the report should wait for a table that is set aside."""
    marks, must_wait, stop = {}, False, AskToStop(undoable=courier.now() < stored.undo_until)
    for pupil in stored.pupils.values():
        try:
            table = (await courier.tables.execute(pupil.table, OPERATOR, stop)).table
        except TableSetAside as aside:
            if courier.now() - aside.since < HOUR:
                must_wait = True
            else:
                log.warning(
                    "A contest's report lacks a pupil's marks", extra={"table": pupil.table}
                )
        else:
            if table:
                marks[table.id] = lesson_at(table).marks
    return None if must_wait else marks
