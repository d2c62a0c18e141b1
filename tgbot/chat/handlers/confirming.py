"""A pressed Stop, Leave or Erase asks first, and only whoever pressed can confirm."""

from tgbot.chat.handlers import at_table, contests, in_chat, outcomes
from tgbot.chat.handlers.request import Reply, Request, done, refused
from tgbot.screens import intents, notices
from tgbot.screens.confirming import question
from tgbot.tables import commands
from tgbot.tables.ids import NOBODY
from tgbot.tables.model import AnyTable

Grave = intents.Stop | intents.Leave | intents.Unseat | intents.Erase | intents.EndContest

_SECONDS_TO_PRESS_AGAIN = 30


async def ask(request: Request, intent: Grave) -> Reply:
    """Someone who would be refused is told so at once."""
    voice, user = await request.voice(), request.user
    if isinstance(intent, intents.Erase):
        screen = question(voice, "erase", user, request.name, None)
    elif isinstance(intent, intents.EndContest):
        if refusal := await contests.refusal_to_end(request, intent.contest):
            return refusal
        screen = question(voice, "contest", user, request.name, intent.contest)
    elif isinstance(foreseen := await _foresee(request, intent), Reply):
        return foreseen
    elif isinstance(intent, intents.Unseat):
        name = at_table.marked_seat(foreseen, intent.mark).name
        screen = question(voice, "unseat", user, name, intent.table, intent.mark)
    else:
        act: intents.Act = "stop" if isinstance(intent, intents.Stop) else "leave"
        screen = question(voice, act, user, request.name, intent.table)
    await request.show(f"ask:{user}", screen, alone=True)
    return done(notices.PLEASE_CONFIRM)


async def by_pressing_again(request: Request, intent: intents.Stop | intents.Leave) -> Reply:
    """Where no question can be posted, a pop-up asks it."""
    if isinstance(foreseen := await _foresee(request, intent), Reply):
        return foreseen
    front, key = request.front, f"asked:{request.user}:{intents.button_data(intent)}"
    asked = (await front.store.chats.read(request.place.chat, message=key)).seen_as / 1000
    if asked and front.now() - asked >= 2 * front.limits.tap_guard(request.place):
        return await at_table.handle(request, intent)
    await front.tables.forbid(request.action)
    await front.store.chats.mark_seen(key, _SECONDS_TO_PRESS_AGAIN, int(front.now() * 1000))
    reply = done(notices.PRESS_AGAIN)
    reply.alert = True
    return reply


async def _foresee(
    request: Request, intent: intents.Stop | intents.Leave | intents.Unseat
) -> AnyTable | Reply:
    """The table as it stands, or the refusal that is to be expected."""
    loaded = await request.front.tables.load(intent.table, request.user)
    command: commands.Command = commands.Leave()
    if isinstance(intent, intents.Stop):
        command = commands.AskToStop()
        await request.look_up_role()
    elif isinstance(intent, intents.Unseat) and loaded:
        command = commands.Unseat(at_table.marked_seat(loaded.table, intent.mark).user or NOBODY)
    foreseen = await request.front.tables.foresee(loaded, request.actor, command)
    if loaded is None or foreseen.refusal:
        return outcomes.reply_to(request, command, foreseen)
    return loaded.table


async def answered(request: Request, answer: intents.Answer) -> Reply:
    if answer.user != request.user:
        return refused(notices.NOT_YOUR_QUESTION)
    if not answer.yes:
        reply = done(notices.NOTHING_CHANGED)
    elif answer.table is None:
        reply = await in_chat.handle(request, intents.Erase())
    elif answer.act == "contest":
        reply = await contests.end(request, answer.table)
    elif answer.act == "unseat":
        reply = await at_table.handle(request, intents.Unseat(answer.table, answer.mark))
    else:
        kind = intents.Stop if answer.act == "stop" else intents.Leave
        reply = await at_table.handle(request, kind(answer.table))
    if request.message:
        request.front.tasks.start(request.front.api.delete(request.place.chat, request.message))
    return reply
