"""Tables that friends come to by a link, each in their own private chat."""

import asyncio

from msgspec.structs import replace

from tgbot.chat import venues
from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.chat.handlers.table_ids import table_for
from tgbot.chat.limits import MESSAGE
from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.hosting.runner import Outcome, new_table_id
from tgbot.screens import invitations, notices
from tgbot.screens.menus import play_button
from tgbot.store.tables import Loaded
from tgbot.tables import log, rematch
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId, private_chat_of
from tgbot.tables.model import AnyTable, Presence, Seat, Table
from tgbot.tables.timing import DAY
from tgbot.tables.venues import Place


async def invite(request: Request, game: str) -> Reply:
    if not request.place.private:
        return not_in_a_group()
    if game not in GAMES:
        return refused(notices.UNKNOWN_BUTTON)
    request.charge(MESSAGE)
    if (await request.profile()).seen_as or not (table_id := await table_for(request)):
        return Reply()
    outcome = await _open(request, await _new_table(request, game, table_id))
    if outcome.refusal:
        return refused(outcome.refusal)
    # A lobby that is closed leaves nothing by which a repeated update could be known.
    await request.front.store.chats.mark_seen(
        request.action, 2 * request.front.timing.stale_message
    )
    return Reply()


def not_in_a_group() -> Reply:
    reply = refused(notices.INVITE_IN_PRIVATE)
    reply.buttons = lambda voice: [[play_button(voice)]]
    return reply


async def _new_table(request: Request, game: str, table_id: TableId) -> AnyTable:
    front, chosen = request.front, (await request.profile()).preferences
    return Table(
        id=table_id,
        game=game,
        options=chosen.options_for(game, front.timing.default_turn),
        seats=(Seat(request.user, request.name, hosts=True),),
        invitation=at_table.new_invitation(),
        touched=front.now(),
    )


async def _open(request: Request, table: AnyTable) -> Outcome:
    own = venues.guest_message(request.user, request.place, await request.own_language())
    shown_in = venues.link(), replace(own, active=request.front.now())
    await at_table.note_played(request, own.language)
    return await request.front.tables.open(table, shown_in, request.action)


async def follow_link(request: Request, payload: str) -> Reply:
    """A link that leads to no seat says why, and offers a new table."""
    table_id, code = invitations.read_payload(payload)
    reply = await at_table.accept(request, table_id, code)
    if reply.refused:
        store = request.front.store
        if not await store.tables.index_entry(table_id) and not await store.logs.read(table_id):
            reply = refused(Refusal(TableFault.NOT_INVITED))
        reply.buttons = lambda voice: [[invitations.friends_button(voice)]]
    return reply


async def invite_again(request: Request, old_id: TableId) -> Reply:
    """The first to ask opens the table, and the others are sent a button that seats them."""
    front = request.front
    history = await front.store.logs.read(old_id) if request.place.private else None
    old = list(log.replay(history))[-1].table if history else None
    if old is None or not old.ending or old.seat_of(request.user) is None:
        reply = refused(Refusal(TableFault.GONE))
        await request.show("invite", invitations.choice(await request.voice()))
        return reply
    fresh, name_successor = new_table_id(), front.store.chats.name_successor
    named = await name_successor(old_id, "", fresh)
    while named != fresh:
        # Whoever named it may be in the act of opening it.
        other = await front.tables.load(named) or await _after_a_moment(request, named)
        if other and other.table.state is None and not other.table.ending:
            return await at_table.accept(request, named, other.table.invitation)
        named = await name_successor(old_id, named, fresh)
    request.charge(MESSAGE)
    table, lineup = await _new_table(request, old.game, fresh), rematch.lineup_of(old)
    seats = (*table.seats, *rematch.computers_in(lineup))
    table = replace(table, seats=seats, options=old.options, previous=lineup)
    if refusal := (await _open(request, table)).refusal:
        return refused(refusal)
    await _call_the_others(request, old, table)
    return Reply()


async def _after_a_moment(request: Request, table_id: TableId) -> Loaded | None:
    await asyncio.sleep(request.front.timing.first_retry)
    return await request.front.tables.load(table_id)


async def _call_the_others(request: Request, old: AnyTable, new: AnyTable) -> None:
    front = request.front
    for seat in old.seats:
        stayed = seat.user and seat.ranked and seat.presence is not Presence.LEFT
        if seat.user and stayed and seat.user != request.user:
            place = Place(private_chat_of(seat.user))
            profile = await front.store.chats.read(place.chat, seat.user)
            voice = front.voice(profile.own_language or profile.played_language, place)
            screen = invitations.rematch(voice, new.game, request.name, new.id, new.invitation)
            await front.letters.post(
                place, f"rematch:{old.id}", screen, life=DAY, rings=True, must_arrive=True
            )
