"""What people ask of a table: read the command, have it executed, and word the outcome."""

from contextlib import suppress

from tgbot.chat import venues
from tgbot.chat.handlers.outcomes import reply_to
from tgbot.chat.handlers.request import Reply, Request, TooFast, done, to_private_chat
from tgbot.chat.limits import EDIT, MESSAGE
from tgbot.hosting.runner import Outcome
from tgbot.screens import intents, notices
from tgbot.screens import table as table_screens
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.store.tables import Loaded
from tgbot.tables import commands
from tgbot.tables.commands import Command
from tgbot.tables.ids import SeatId, TableId, UserId, private_chat_of
from tgbot.tables.model import Stamp
from tgbot.tables.venues import Attach, Attend, Note, Reopen, Repost, VenueChange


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
            return await ask(request, table_id, commands.Look(), Repost(request.place.chat))
        case intents.SendHand():
            return await _send_hand(request, table_id)
        case intents.Stop():
            await request.look_up_role()
            return await ask(request, table_id, commands.AskToStop())
        case _:
            return await _show_actions(request, table_id)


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
        if not reachable:
            to_private_chat(request.front, reply)
    return reply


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
    outcome = await execute(request, table_id, command, Repost(private_chat_of(request.user)))
    if reachable or request.place.private:
        return reply_to(request, command, outcome, done(notices.HAND_SENT))
    reply = to_private_chat(request.front, done(notices.OPEN_PRIVATE_CHAT, spoken=True))
    return reply_to(request, command, outcome, reply)


async def _show_actions(request: Request, table_id: TableId) -> Reply:
    outcome = await execute(request, table_id, commands.Look())
    if (record := outcome.record) and not outcome.refusal:
        request.place = record.board.place
        scene = request.front.voice.scene(record, record.board)
        await request.show("actions", table_screens.actions(scene))
    return reply_to(request, commands.Look(), outcome)
