"""What people ask of a table: read the command, have it executed, and word the outcome."""

import secrets
from contextlib import suppress

from tgbot.chat import venues
from tgbot.chat.handlers.outcomes import reply_to
from tgbot.chat.handlers.request import Reply, Request, TooFast, done, refused, to_private_chat
from tgbot.chat.limits import EDIT, MESSAGE
from tgbot.games.interface import Refusal
from tgbot.hosting.runner import Outcome
from tgbot.screens import intents, notices
from tgbot.screens import table as table_screens
from tgbot.screens.settings import TURN_CHOICES
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.tables import Loaded
from tgbot.tables import commands
from tgbot.tables.commands import Command, Role
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, SeatId, TableId, UserId, private_chat_of
from tgbot.tables.model import AnyTable, Seat, Stamp
from tgbot.tables.venues import Attach, Attend, Call, Note, Reopen, Repost, VenueChange


async def handle(request: Request, intent: intents.AtTable) -> Reply:
    table_id = intent.table
    match intent:
        case intents.Play(page=page, moves=moves, move=move, seat=seat):
            whose = None if seat == intents.ANY_SEAT else SeatId(seat)
            return await _move(request, table_id, commands.Move(move, Stamp(page, moves), whose))
        case intents.Glance():
            return await ask(request, table_id, commands.Look(at_hand=True))
        case intents.Join():
            return await join(request, table_id)
        case intents.Accept(code=code):
            return await accept(request, table_id, code)
        case intents.SetLink(on=on):
            request.charge(EDIT)
            invite = commands.Invite(new_invitation() if on else "")
            return await ask(request, table_id, invite, Repost(request.place.chat))
        case intents.TableClock(seconds=seconds) if seconds in TURN_CHOICES:
            return await _choose(request, table_id, commands.SetClock(seconds))
        case intents.TableRule(rule=rule, on=on):
            return await _choose(request, table_id, commands.SetRule(rule, on))
        case intents.Unseat(mark=mark):
            loaded = await request.front.tables.load(table_id)
            user = marked_seat(loaded.table, mark).user if loaded else None
            return await ask(request, table_id, commands.Unseat(user or NOBODY))
        case intents.Leave():
            return await ask(request, table_id, commands.Leave())
        case intents.AddComputer(level=level):
            request.charge(EDIT)
            return await ask(request, table_id, commands.AddComputer(level))
        case intents.RemoveComputer():
            request.charge(EDIT)
            return await ask(request, table_id, commands.RemoveComputer())
        case intents.Begin():
            begin = commands.Begin(request.front.new_seed())
            return await ask(request, table_id, begin, attending(request))
        case intents.ComeBack():
            return await ask(request, table_id, commands.ComeBack())
        case intents.Browse(leaf=leaf):
            return await ask(request, table_id, commands.Browse(leaf))
        case intents.PostBoard():
            request.charge(MESSAGE)
            there = [attending(request)] if request.place.private else []
            return await ask(request, table_id, commands.Look(), Repost(request.place.chat), *there)
        case intents.SendHand():
            return await _send_hand(request, table_id)
        case intents.Stop():
            await request.look_up_role()
            return await ask(request, table_id, commands.AskToStop())
        case intents.ShowActions():
            return await _show_actions(request, table_id)
    return refused(notices.UNKNOWN_BUTTON)


async def ask(
    request: Request,
    table_id: TableId,
    command: Command,
    *changes: VenueChange,
    success: Reply | None = None,
) -> Reply:
    return reply_to(request, command, await execute(request, table_id, command, *changes), success)


async def execute(
    request: Request,
    table_id: TableId,
    command: Command,
    *changes: VenueChange,
    loaded: Loaded | None = None,
) -> Outcome:
    tables, chat = request.front.tables, request.place.chat
    outcome = await tables.execute(
        table_id, request.actor, command, *changes, action=request.action, loaded=loaded
    )
    if outcome.record and outcome.record.board.shut and outcome.record.board.place.chat == chat:
        # Someone can act here, so perhaps the bot can too.
        await tables.rearrange([table_id], Reopen(chat))
    return outcome


def attending(request: Request) -> Attend:
    return Attend(request.user, there=request.place.private)


async def _move(request: Request, table_id: TableId, command: commands.Move) -> Reply:
    """Even a refused press in the hand shows that its owner wants to play there."""
    changes = Note(private_chat_of(request.user)), attending(request)
    outcome = await execute(request, table_id, command, *changes)
    venue = outcome.record and outcome.record.venue_of(request.user)
    if outcome.refusal and request.place.private and venue and not venue.follows:
        await request.front.tables.rearrange([table_id], attending(request))
    return reply_to(request, command, outcome)


async def join(request: Request, table_id: TableId) -> Reply:
    if not request.front.limits.may_join(request.place, request.user):
        raise TooFast
    reachable, command = (await request.profile()).reachable, commands.Join()
    outcome = await execute(request, table_id, command, Attach(venues.private_hand(request.user)))
    reply = reply_to(request, command, outcome)
    if outcome.record and outcome.record.table.seat_of(request.user) is not None:
        await note_played(request, outcome.record.board.language)
        # Whoever plays on an inline message is not pulled out of their chat.
        if not reachable and not request.handle:
            to_private_chat(request.front, reply)
    return reply


def new_invitation() -> str:
    return secrets.token_urlsafe(12)


async def accept(request: Request, table_id: TableId, code: str) -> Reply:
    front, place, command = request.front, request.place, commands.Accept(code)
    if not place.private:
        return refused(notices.UNKNOWN_BUTTON)
    if not front.limits.may_join(place, request.user):
        raise TooFast
    language = await request.own_language()
    changes: list[VenueChange] = [
        Attach(venues.guest_message(request.user, place, language)),
        Repost(place.chat, topic=place.topic),
        attending(request),
    ]
    loaded = await front.tables.load(table_id, request.user)
    if loaded and loaded.record.board.kind != venues.Kind.LINK:
        return refused(Refusal(TableFault.NOT_INVITED))
    host = loaded and loaded.table.state is None and loaded.record.venue_of(loaded.table.host)
    if host and host.viewer != request.user and front.now() - host.active > front.timing.attention:
        changes.append(Call(host.key))
    outcome = await execute(request, table_id, command, *changes)
    if outcome.refusal and outcome.refusal.reason is TableFault.ALREADY_SEATED:
        return await handle(request, intents.PostBoard(table_id))
    if not outcome.refusal:
        await note_played(request, language)
    return reply_to(request, command, outcome)


async def _choose(
    request: Request, table_id: TableId, choice: commands.SetClock | commands.SetRule
) -> Reply:
    """It becomes the chat's setting too, and so is for admins alone where settings are."""
    is_guarded = (await request.profile()).preferences.admins_only
    if is_guarded and await request.look_up_role() is not Role.ADMIN:
        return request.admins_only()
    request.charge(EDIT)
    outcome = await execute(request, table_id, choice)
    chats, chat = request.front.store.chats, request.place.chat
    if not outcome.refusal and not request.handle:
        with suppress(StoreUnavailable, NewerFormat):
            if isinstance(choice, commands.SetRule):
                await chats.set_rule(chat, choice.rule, choice.on)
            else:
                await chats.set_turn_seconds(chat, choice.turn_seconds)
    return reply_to(request, choice, outcome)


def marked_seat(table: AnyTable, mark: int) -> Seat:
    """An empty seat if nobody has this mark."""
    marked = (
        seat for seat in table.seats if seat.user and intents.mark_of(table.id, seat.user) == mark
    )
    return next(marked, Seat())


async def note_played(request: Request, language: str) -> None:
    # The seat is taken by now, so a failure here must not be answered with "try again".
    with suppress(StoreUnavailable, NewerFormat):
        await request.front.store.chats.note_played(request.user, language)


async def unseat(request: Request, table_id: TableId, user: UserId) -> Reply:
    await request.look_up_role()
    return await ask(request, table_id, commands.Unseat(user))


async def _send_hand(request: Request, table_id: TableId) -> Reply:
    reachable, command = (await request.profile()).reachable, commands.Look(at_hand=True)
    request.charge(EDIT)
    if request.place.private and request.pressed:
        return await ask(request, table_id, command, attending(request), success=Reply())
    # From an inline message, this is the way to carry on in private.
    carry_on = [Attend(request.user, there=True)] if request.handle else []
    repost = Repost(private_chat_of(request.user))
    outcome = await execute(request, table_id, command, repost, *carry_on)
    if reachable or request.place.private:
        return reply_to(request, command, outcome, done(notices.HAND_SENT))
    reply = to_private_chat(request.front, done(notices.OPEN_PRIVATE_CHAT, spoken=True))
    return reply_to(request, command, outcome, reply)


async def _show_actions(request: Request, table_id: TableId) -> Reply:
    outcome = await execute(request, table_id, commands.Look())
    if (record := outcome.record) and not outcome.refusal:
        venue = record.venue_in(request.place.chat) or record.board
        request.place = venue.place
        own_language = outcome.loaded.own_language if outcome.loaded and venue.viewer else None
        scene = request.front.voice.scene(record, venue, own_language)
        await request.show("actions", table_screens.actions(scene))
    return reply_to(request, commands.Look(), outcome)
