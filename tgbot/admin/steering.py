"""`tgbot close`, `resume`, `block`, `unblock`, `drain` and `announce`."""

import html
import secrets
from collections.abc import Callable

from tgbot.admin.access import CannotDo, Console
from tgbot.hosting.aside import TableSetAside
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.i18n.words import Words
from tgbot.reception.language import Speaker
from tgbot.screens import notices
from tgbot.store.formats import BrokenTable
from tgbot.tables.commands import OPERATOR, Actor, AskToStop, Leave, Role
from tgbot.tables.competitions.commands import Abandon, Depart
from tgbot.tables.ids import ChatId, TableId, UserId
from tgbot.tables.places import ChatPlace
from tgbot.tables.rearranging import Restart
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import DAY, HOUR
from tgbot.tables.venues import GroupBoard, TableMessage

LONGEST_ANNOUNCEMENT = 1000


async def close(console: Console, table_id: TableId) -> None:
    try:
        outcome = await console.tables.execute(table_id, OPERATOR, AskToStop())
    except TableSetAside:
        await console.store.tables.remove(table_id, keep_copy=True)
        print("It could not go on, so it is taken out of play. A copy stays in Redis for 30 days.")
        return
    if outcome.refusal:
        raise CannotDo("No live table has this id.")
    print("The table is closed, and its players are told.")


async def resume(console: Console, table_id: TableId) -> None:
    try:
        loaded = await console.store.tables.load(table_id)
        if loaded is None:
            raise CannotDo("No live table has this id.")
        if loaded.aside_from is None:
            print("This table is not set aside.")
            return
        await console.tables.quarantine.resume(loaded)
    except BrokenTable as broken:
        why = repr(broken.__cause__) if broken.__cause__ else "another table has taken its place"
        raise CannotDo(f"It still cannot go on: {why}") from None
    print("The table goes on.")


async def block(console: Console, chat_or_user: int) -> None:
    store = console.store
    await store.controls.block(chat_or_user, True)
    await _shut_out_of_nights(console.competitions, chat_or_user)
    here = await store.tables.in_chat(ChatId(chat_or_user))
    closed = await console.tables.execute_all(here, OPERATOR, AskToStop())
    seated = await store.tables.of_person(UserId(chat_or_user))
    leaver = Actor(Role.OUTSIDER, UserId(chat_or_user))
    left = await console.tables.execute_all(seated, leaver, Leave())
    await console.tables.unseat_from_stopped(await store.tables.left_by(leaver.user), leaver.user)
    print(f"Blocked. Tables closed: {len(closed)}. Seats given up: {len(left)}.")
    if aside := len(here) + len(seated) - len(closed) - len(left):
        print(f"Not changed, since they are set aside: {aside}. `tgbot tables` lists them.")


async def _shut_out_of_nights(competitions: CompetitionRunner, chat_or_user: int) -> None:
    user = UserId(chat_or_user)
    await competitions.tell_all(await competitions.in_chat(ChatId(chat_or_user)), Abandon(True))
    theirs = [each for each in await competitions.of_person(user) if each.is_night]
    await competitions.tell_all(theirs, Depart(), Actor(Role.OUTSIDER, user))


async def unblock(console: Console, chat_or_user: int) -> None:
    was_blocked = await console.store.controls.block(chat_or_user, False)
    print("Unblocked." if was_blocked else "This id was not blocked.")


async def drain(console: Console, on: bool) -> None:
    await console.store.controls.drain(on)
    live = (await console.store.jobs.census()).live_tables
    if on:
        print(f"No new tables open until `tgbot drain --off`, even after a restart. Live: {live}.")
        if nights := await console.store.competitions.nights_under_way():
            print(f"Game nights under way, which do open their further rounds: {nights}.")
    else:
        print("New tables open again.")


async def announce(console: Console, text: str) -> None:
    text = text.encode(errors="replace").decode().strip()
    if not 0 < len(text) <= LONGEST_ANNOUNCEMENT:
        raise CannotDo(f"An announcement takes 1 to {LONGEST_ANNOUNCEMENT} characters.")
    subject, told = f"announcement:{secrets.token_hex(4)}", set[ChatPlace]()
    async for listed in console.store.tables.all_live():
        if listed.record:
            marked = "📣 " + html.escape(text, quote=False)
            await _tell(console, listed.record, subject, lambda _: marked, told)  # noqa: B023
    print(f"On its way to {len(told)} chats, as the allowance permits.")


async def say_wound_back(console: Console) -> None:
    """After a restore, each table says so, and it and each contest post their messages again."""
    told = set[ChatPlace]()
    await console.store.competitions.show_all_again()
    async for listed in console.store.tables.all_live():
        if listed.record:
            await _tell(
                console, listed.record, "restored", lambda w: w.say(notices.WOUND_BACK), told, DAY
            )
        await console.tables.rearrange([listed.id], Restart())


async def _tell(
    console: Console,
    record: TableRecord,
    subject: str,
    text: Callable[[Words], str],
    told: set[ChatPlace],
    life: float = HOUR,
) -> None:
    for venue in _listeners(record):
        if (place := ChatPlace(venue.place.chat, venue.place.topic)) not in told:
            told.add(place)
            own = (await console.store.chats.read(place.chat, venue.viewer)).own_language
            default = console.voice.default_language
            voice = console.voice(Speaker(own).language_at(record, venue.viewer, default), place)
            screen = voice.screen([text(voice.words)])
            await console.letters.post(
                venue.place,
                f"{subject}:{place.topic}",
                screen,
                life=life,
                bulk=True,
                must_arrive=True,
            )


def _listeners(record: TableRecord) -> list[TableMessage]:
    """With no group to post in, its players are told in private."""
    if isinstance(record.board, GroupBoard):
        return [] if record.board.shut else [record.board]
    return [
        each
        for each in record.private_messages
        if not each.shut and record.table.seat_of(each.viewer) is not None
    ]
