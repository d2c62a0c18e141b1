"""The bot and its players coming and going."""

from tgbot.chat.handlers.request import Request
from tgbot.chat.host import Host
from tgbot.games.interface import Refusal
from tgbot.screens import menus
from tgbot.store.mail import GREETING
from tgbot.store.records import AnyTable, Place
from tgbot.tables import seats
from tgbot.tables.timing import HOUR


async def greet(request: Request, *, may_be_upgrade: bool = False) -> None:
    """Once, although Telegram says in several ways that the bot has been added.

    A group that becomes a supergroup first looks like a new one, so that greeting waits a moment.
    """
    host, voice = request.host, await request.voice()
    place = Place(request.place.chat)
    pause = host.timing.greeting_pause if may_be_upgrade else 0
    greeting = menus.greeting(voice)
    if await host.post(place, GREETING, greeting, pause=pause, life=HOUR / 6, once=True):
        await host.post_command_menu(place.chat, pause)


async def voice_changed(host: Host, chat: int, can_write: bool) -> None:
    """The bot has been muted or removed, or may write again."""

    def change(table: AnyTable) -> AnyTable:
        if can_write:
            return seats.resume(table, host.now())
        return seats.silence(table, table.board_checks, host.now())

    await host.change_all(await host.store.tables.in_chat(chat), change)


async def person_left(host: Host, chat: int, user: int) -> None:
    def change(table: AnyTable) -> AnyTable:
        left = table if table.ending else seats.leave(table, user, host.now())
        return table if isinstance(left, Refusal) else left

    await host.change_all(await host.store.tables.in_chat(chat), change)
    await host.store.chats.subscribe(chat, user, False)


async def welcome(host: Host, user: int, *, only_if_lost: bool = False) -> list[AnyTable]:
    """A person has opened the private chat: send their hands. Returns the tables they sit at."""
    tables: dict[str, AnyTable] = {}

    def change(table: AnyTable) -> AnyTable:
        tables[table.id] = table
        if table.place.private:
            return seats.resume(table, host.now()) if table.silenced else table
        lost = any(seat.user == user and not seat.reachable for seat in table.seats)
        return table if only_if_lost and not lost else seats.get_in_touch(table, user)

    await host.change_all(await host.store.tables.of_person(user), change)
    await host.store.chats.set_reachable(user, True)
    return list(tables.values())
