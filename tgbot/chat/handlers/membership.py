"""The bot and its players coming and going."""

from tgbot.chat.front import ChatFront
from tgbot.chat.handlers.request import Request
from tgbot.screens import menus
from tgbot.store.mail import GREETING
from tgbot.tables.commands import Actor, Leave, Role
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.model import AnyTable
from tgbot.tables.timing import HOUR
from tgbot.tables.venues import Place, Reopen, Repost, Shut


async def greet(request: Request, *, may_be_upgrade: bool = False) -> None:
    """Once, although Telegram says in several ways that the bot has been added.

    A group that becomes a supergroup first looks like a new one, so that greeting waits a moment.
    """
    letters, voice = request.front.letters, await request.voice()
    place = Place(request.place.chat)
    pause = request.front.timing.greeting_pause if may_be_upgrade else 0
    greeting = menus.greeting(voice)
    if await letters.post(place, GREETING, greeting, pause=pause, life=HOUR / 6, once=True):
        await letters.post_command_menu(place.chat, pause)


async def voice_changed(front: ChatFront, chat: ChatId, can_write: bool) -> None:
    """The bot has been muted or removed, or may write again."""
    change = Reopen(chat) if can_write else Shut(chat)
    await front.tables.rearrange(await front.store.tables.in_chat(chat), change)


async def person_left(front: ChatFront, chat: ChatId, user: UserId) -> None:
    leaver = Actor(Role.MEMBER, user, room=chat)
    await front.tables.execute_all(await front.store.tables.in_chat(chat), leaver, Leave())
    await front.store.chats.subscribe(chat, user, False)


async def welcome(
    front: ChatFront, user: UserId, place: Place, *, only_if_lost: bool = False
) -> list[AnyTable]:
    """A person has opened the private chat: send their hands. Returns the tables they sit at."""
    seated = await front.tables.load_all(await front.store.tables.of_person(user))
    for loaded in seated:
        repost = Repost(
            place.chat, only_if_lost or loaded.table.solo or bool(loaded.table.host), place.topic
        )
        await front.tables.rearrange([loaded.table.id], repost)
    await front.store.chats.set_reachable(user, True)
    return [loaded.table for loaded in seated]


async def blocked(front: ChatFront, user: UserId) -> None:
    """Where the private chat was their only view of a table, a computer stands in at once."""
    await front.store.chats.set_reachable(user, False)
    for loaded in await front.tables.load_all(await front.store.tables.of_person(user)):
        venue = loaded.record.venue_of(user)
        if venue and venue.announces and not venue.vital:
            await front.lose_venue(loaded.record, venue)
