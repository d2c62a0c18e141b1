"""What people ask of a table: read the command, have it executed, and word the outcome."""

from tgbot.chat import venues
from tgbot.chat.handlers.outcomes import reply_to
from tgbot.chat.handlers.request import Reply, Request, TooFast, done
from tgbot.chat.limits import EDIT, MESSAGE
from tgbot.hosting.runner import Outcome
from tgbot.screens import intents, notices
from tgbot.screens import table as table_screens
from tgbot.store.tables import Loaded
from tgbot.tables import commands
from tgbot.tables.commands import Command
from tgbot.tables.ids import SeatId, TableId, UserId, private_chat_of
from tgbot.tables.model import Stamp
from tgbot.tables.venues import Attach, Reopen, Repost, VenueChange


async def handle(request: Request, intent: intents.AtTable) -> Reply:
    table_id = intent.table
    match intent:
        case intents.Play(page=page, moves=moves, move=move, seat=seat):
            whose = None if seat == intents.ANY_SEAT else SeatId(seat)
            return await ask(request, table_id, commands.Move(move, Stamp(page, moves), whose))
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
            return await ask(request, table_id, commands.Begin(request.front.new_seed()))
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
    request: Request, table_id: TableId, command: Command, *changes: VenueChange
) -> Reply:
    return reply_to(request, command, await execute(request, table_id, command, *changes))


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


async def join(request: Request, table_id: TableId) -> Reply:
    if not request.front.limits.may_join(request.place, request.user):
        raise TooFast
    reachable, command = (await request.profile()).reachable, commands.Join()
    outcome = await execute(request, table_id, command, Attach(venues.private_hand(request.user)))
    reply = reply_to(request, command, outcome)
    if not reachable and outcome.table and outcome.table.seat_of(request.user) is not None:
        reply.url = request.front.voice(None, request.place).private_chat_url
    return reply


async def unseat(request: Request, table_id: TableId, user: UserId) -> Reply:
    await request.look_up_role()
    return await ask(request, table_id, commands.Unseat(user))


async def _send_hand(request: Request, table_id: TableId) -> Reply:
    reachable, command = (await request.profile()).reachable, commands.Look(at_hand=True)
    request.charge(EDIT)
    outcome = await execute(request, table_id, command, Repost(private_chat_of(request.user)))
    if reachable or request.place.private:
        return reply_to(request, command, outcome, done(notices.HAND_SENT))
    reply = done(notices.HAND_UNREACHABLE, spoken=True)
    reply.url = request.front.voice(None, request.place).private_chat_url
    reply.buttons = lambda voice: [[voice.private_chat_button()]]
    return reply_to(request, command, outcome, reply)


async def _show_actions(request: Request, table_id: TableId) -> Reply:
    outcome = await execute(request, table_id, commands.Look())
    if (record := outcome.record) and not outcome.refusal:
        request.place = record.board.place
        scene = request.front.voice.scene(record, record.board)
        await request.show("actions", table_screens.actions(scene))
    return reply_to(request, commands.Look(), outcome)
