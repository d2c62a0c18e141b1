"""A pressed Stop, Leave or Erase asks first, and only whoever pressed can confirm."""

from tgbot.chat.handlers import at_table, in_chat, outcomes
from tgbot.chat.handlers.request import Reply, Request, done, refused
from tgbot.screens import intents, notices
from tgbot.screens.confirming import question
from tgbot.tables import commands

Grave = intents.Stop | intents.Leave | intents.Erase


async def ask(request: Request, intent: Grave) -> Reply:
    """Someone who would be refused is told so at once."""
    act: intents.Act = "erase"
    table_id = None
    if not isinstance(intent, intents.Erase):
        act, table_id = "stop" if isinstance(intent, intents.Stop) else "leave", intent.table
        command = commands.AskToStop() if act == "stop" else commands.Leave()
        if act == "stop":
            await request.look_up_role()
        loaded = await request.front.tables.load(table_id, request.user)
        foreseen = await request.front.tables.foresee(loaded, request.actor, command)
        if foreseen.refusal:
            return outcomes.reply_to(request, command, foreseen)
    screen = question(await request.voice(), act, request.user, request.name, table_id)
    await request.show(f"ask:{request.user}", screen, alone=True)
    return done(notices.PLEASE_CONFIRM)


async def answered(request: Request, answer: intents.Answer) -> Reply:
    if answer.user != request.user:
        return refused(notices.NOT_YOUR_QUESTION)
    if not answer.yes:
        reply = done(notices.NOTHING_CHANGED)
    elif answer.table is None:
        reply = await in_chat.handle(request, intents.Erase())
    else:
        kind = intents.Stop if answer.act == "stop" else intents.Leave
        reply = await at_table.handle(request, kind(answer.table))
    if request.message:
        request.front.tasks.start(request.front.api.delete(request.place.chat, request.message))
    return reply
