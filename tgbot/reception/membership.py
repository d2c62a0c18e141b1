"""The bot and its players coming and going, and what becomes of their tables and competitions."""

from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.i18n.direction import tidy_name
from tgbot.reception.callers import LONGEST_TITLE, Caller
from tgbot.reception.telegram import Messenger
from tgbot.store.chats import Parting
from tgbot.store.store import Store
from tgbot.tables.commands import Actor, Leave, Role, StepAway
from tgbot.tables.competitions import commands as facts
from tgbot.tables.homes import group_of
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.rearranging import (
    Attend,
    OfferLanguages,
    Relocate,
    Reopen,
    Repost,
    Retitle,
    Shut,
    VenueChange,
)
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import HandMessage, SeatMessage, TableMessage


class Membership:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        competitions: CompetitionRunner,
        messenger: Messenger,
    ) -> None:
        self._store = store
        self._tables = tables
        self._competitions = competitions
        self._messenger = messenger

    async def _change_all(self, chat: ChatId, change: VenueChange) -> None:
        await self._tables.rearrange(await self._store.tables.in_chat(chat), change)

    async def set_writable(self, chat: ChatId, can_write: bool) -> None:
        """The bot has been muted or removed, or may write again."""
        await self._change_all(chat, Reopen(chat) if can_write else Shut(chat))
        for each in await self._competitions.in_chat(chat) if can_write else ():
            await self._store.competitions.show(each.id)

    async def removed_from(self, chat: ChatId) -> None:
        await self._competitions.tell_all(await self._competitions.in_chat(chat), facts.Abandon())

    async def retitle(self, chat: ChatId, name: str, topic: int = 0) -> None:
        name = tidy_name(name, LONGEST_TITLE)
        await self._change_all(chat, Retitle(name, topic))
        if not topic:
            still_open = [
                each for each in await self._competitions.in_chat(chat) if not each.closing
            ]
            await self._competitions.tell_all(still_open, facts.Retitle(name))

    async def move_chat(self, old_chat: ChatId, new_chat: ChatId) -> None:
        """A group has become a supergroup. Any of several signs may say so first."""
        await self._store.chats.move(old_chat, new_chat)
        competitions = await self._competitions.in_chat(old_chat)
        await self._competitions.tell_all(competitions, facts.Relocate(old_chat, new_chat))
        # After its nights, which could otherwise open more tables under the old id.
        await self._change_all(old_chat, Relocate(old_chat, new_chat))
        await self._messenger.renew_menu(new_chat)

    async def person_left(self, chat: ChatId, user: UserId) -> None:
        store = self._store
        here = await store.tables.in_chat(chat)
        seats = set(here) & set(await store.tables.of_person(user))
        if await self._tables.execute_all(seats, Actor(Role.MEMBER, user), Leave()):
            await store.chats.note_parted(user, Parting(store.clock(), was_removed=False))
        await self._tables.unseat_from_stopped(set(here) - seats, user)
        await store.chats.subscribe(chat, user, False)
        await self._competitions.person_left(chat, user)

    async def person_joined(self, chat: ChatId, user: UserId) -> None:
        theirs = await self._competitions.of_person(user, chat)
        await self._competitions.tell_all(theirs, facts.Return(), Actor(Role.MEMBER, user))

    async def welcome(self, caller: Caller, *, only_if_lost: bool = False) -> list[TableRecord]:
        """A person has opened the private chat: send their hands. Gives the tables they sit at."""
        user, place = caller.user, caller.private_place
        seated = await self._tables.load_all(await self._store.tables.of_person(user))
        for loaded in seated:
            is_hand = isinstance(loaded.record.venue_of(user), HandMessage)
            repost = Repost(place.chat, only_if_lost or not is_hand, place.topic)
            offer = [OfferLanguages(user)] * (caller.is_new and is_hand)
            await self._tables.rearrange([loaded.table.id], repost, *offer)
        await self._store.chats.set_reachable(user, True)
        return [loaded.record for loaded in seated]

    async def blocked_by(self, user: UserId) -> None:
        """Where the private chat was their only view of a table, a computer stands in at once."""
        await self._store.chats.set_reachable(user, False)
        for loaded in await self._tables.load_all(await self._store.tables.of_person(user)):
            if isinstance(venue := loaded.record.venue_of(user), SeatMessage):
                await self.lose_venue(loaded.record, venue)

    async def lose_venue(self, record: TableRecord, venue: TableMessage) -> None:
        """A message that shows the whole table takes no more writes."""
        table, shut = record.table, Shut(venue.place.chat, venue.version)
        if venue.vital:
            await self._tables.rearrange([table.id], shut)
        elif venue.viewer:
            await self._store.chats.set_reachable(venue.viewer, False)
            # Whoever has joined from a group may still be on their way to the private chat.
            is_on_the_way = table.state is None and group_of(table.home)
            if not (is_on_the_way or record.is_on_page(venue.viewer)):
                away = Actor(Role.MEMBER, venue.viewer)
                await self._tables.execute_all([table.id], away, StepAway())
            await self._tables.rearrange([table.id], shut)
        else:
            in_private = [Attend(seat.user, there=True) for seat in table.seats if seat.user]
            await self._tables.rearrange([table.id], shut, *in_private)
