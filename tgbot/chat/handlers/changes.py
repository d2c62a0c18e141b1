"""Making a change to a table on someone's behalf, and telling them how it went."""

from collections.abc import Callable

from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.games.interface import Refusal
from tgbot.screens.lobby import computer_buttons
from tgbot.screens.menus import play_button
from tgbot.store.records import AnyTable
from tgbot.store.tables import Loaded
from tgbot.tables import seats
from tgbot.tables.faults import TableFault
from tgbot.tables.keeper import Outcome

TableChange = Callable[[AnyTable, float], AnyTable | Refusal]


async def apply(
    request: Request, table_id: str, change: TableChange, loaded: Loaded | None = None
) -> Outcome:
    """Change a live table, if the request comes from where that table is played."""
    host = request.host

    def guarded(found: Loaded) -> AnyTable | Refusal:
        table = found.table
        from_its_chat = request.place.chat in (table.place.chat, table.former_chat)
        seated = request.place.private and table.seat_of(request.user) is not None
        if table.ending:
            return Refusal(TableFault.GONE)
        if not (from_its_chat or seated):
            return Refusal(TableFault.NOT_SEATED)
        return change(table, host.now())

    outcome = await host.keeper.change(
        table_id, guarded, action=request.action, user=request.user, loaded=loaded
    )
    if outcome.table and outcome.table.silenced and outcome.table.place.chat == request.place.chat:
        # Someone can act here, so perhaps the bot can too.
        await host.change_all([table_id], lambda table: seats.resume(table, host.now()))
    return outcome


def reply_to(outcome: Outcome, success: Reply) -> Reply:
    table, reply = outcome.table, success
    if outcome.refusal:
        reply = refused(outcome.refusal, table.game if table else None)
        if table and outcome.refusal.reason is TableFault.TOO_FEW:
            reply.buttons = lambda voice: computer_buttons(voice, table.id)
    if (loaded := outcome.loaded) and loaded.table.seat_of(loaded.user) is not None:
        reply.language = loaded.language
    return reply


def no_table() -> Reply:
    reply = refused(Refusal(TableFault.NO_TABLE))
    reply.buttons = lambda voice: [[play_button(voice)]]
    return reply
