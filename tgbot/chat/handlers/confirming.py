"""A pressed Stop, Leave or Erase asks first. A typed /stop or /leave can be undone instead."""

from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.choosing import asked_of
from tgbot.chat.handlers.request import Request
from tgbot.reception import intents
from tgbot.reception.desk import Desk
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Refused
from tgbot.reception.playing import marked_seat
from tgbot.reception.visits import Visit
from tgbot.screens import notices
from tgbot.screens.confirming import offer_to_undo, question
from tgbot.screens.contests import poster
from tgbot.screens.names import named
from tgbot.screens.nights.own import cost_of_leaving
from tgbot.screens.nights.parts import heading as night_heading
from tgbot.screens.replies import Reply, always, done, refused
from tgbot.screens.screen import Screen
from tgbot.screens.table import heading, votes_missing
from tgbot.tables import commands, stopping
from tgbot.tables.competitions.commands import End
from tgbot.tables.ids import NOBODY, TableId
from tgbot.tables.model import UndoableAct
from tgbot.tables.undoing import UNDO_SECONDS

NeedsConfirming = (
    intents.Stop
    | intents.Leave
    | intents.Unseat
    | intents.Erase
    | intents.EndContest
    | intents.EndNight
)


async def ask(request: Request, intent: NeedsConfirming) -> Reply:
    """Someone who would be refused is told so at once."""
    caller, reception, voice = request.caller, request.reception, await request.voice()
    user, name = caller.user, named(voice.words, caller.name)
    if isinstance(intent, intents.Erase):
        screen = question(voice, "erase", user, name)
    elif isinstance(intent, intents.EndContest | intents.EndNight):
        kind: intents.Act = "night" if isinstance(intent, intents.EndNight) else "contest"
        ended = intent.night if isinstance(intent, intents.EndNight) else intent.contest
        foreseen = await _desk(request, kind).foresee(caller, ended, End())
        if isinstance(foreseen, Refused):
            return request.reply_to(foreseen)
        is_weekly = foreseen.is_night and foreseen.night.weekly
        warning = voice.words.say("It will not come round next week.") if is_weekly else None
        screen = question(voice, kind, user, name, ended, warning)
    elif isinstance(visit := await reception.playing.foresee(caller, intent), Refused):
        return request.reply_to(visit)
    else:
        voice = await request.voice(visit.language)
        scene = request.scene(visit.record, voice)
        title, name = heading(scene), scene.person(user, caller.name)
        if isinstance(intent, intents.Unseat):
            name = scene.person(marked_seat(visit.table, intent.mark).user or NOBODY)
            screen = question(voice, "unseat", user, name, intent.table, title, intent.mark)
        else:
            act: intents.Act = "stop" if isinstance(intent, intents.Stop) else "leave"
            title = "\n".join(filter(None, (title, cost_of_leaving(scene))))
            screen = question(voice, act, user, name, intent.table, title)
    await request.show(f"ask:{user}", screen, alone=True)
    return done(notices.PLEASE_CONFIRM)


async def by_pressing_again(request: Request, intent: intents.Stop | intents.Leave) -> Reply:
    """Where no question can be posted, a pop-up asks it."""
    visit = await request.reception.playing.foresee(request.caller, intent)
    if isinstance(visit, Refused):
        return request.reply_to(visit)
    if await request.reception.gate.is_pressed_again(request.caller, intent):
        return await at_table.handle(request, intent)
    reply = done(notices.PRESS_AGAIN)
    reply.alert, reply.language = always, visit.language
    return reply


async def answered(request: Request, answer: intents.Confirmation) -> Reply:
    caller, reception = request.caller, request.reception
    if answer.user and answer.user != caller.user:
        return refused(notices.NOT_YOUR_QUESTION)
    if not answer.yes:
        reply = done(notices.NOTHING_CHANGED)
    elif answer.table is None and not answer.user:
        reply = refused(notices.UNKNOWN_BUTTON)
    elif answer.table is None:
        reply = done(notices.ERASED)
        reply.alert, reply.language = always, await reception.profiles.own_language(caller)
        await reception.choices.erase(caller)
    elif answer.was_typed:
        reply = await _as_typed(request, answer.act, answer.table)
    elif answer.act in ("contest", "night"):
        ended = await _desk(request, answer.act).execute(caller, answer.table, End())
        reply = request.reply_to(ended if isinstance(ended, Refused) else None)
    elif answer.act == "unseat":
        reply = await at_table.handle(request, intents.Unseat(answer.table, answer.mark))
    else:
        kind = intents.Stop if answer.act == "stop" else intents.Leave
        reply = await at_table.handle(request, kind(answer.table))
    if answer.user or not reply.refused:
        _take_down(request)
    return reply


async def _as_typed(request: Request, act: intents.Act, table: TableId) -> Reply:
    if act in ("contest", "night"):
        return await end_at_once(request, act, table)
    visit = await request.reception.visits.to(request.caller, table)
    if isinstance(visit, Refused):
        return request.reply_to(visit)
    return await part_at_once(request, visit, "stop" if act == "stop" else "leave")


async def part_at_once(request: Request, visit: Visit, act: UndoableAct) -> Reply:
    command = commands.Leave(undoable=True) if act == "leave" else commands.AskToStop(undoable=True)
    outcome = await request.reception.seating.part(visit, command)
    if isinstance(outcome, Refused):
        return request.reply_to(outcome)
    voice, table = await request.voice(outcome.language), outcome.record.table
    here, remark = outcome.record.venue_in(request.place.chat), None
    # Only the first vote is announced, and not in a hand's chat.
    if act == "stop" and not table.ending and not (outcome.events and here and here.announces):
        remark = votes_missing(voice.words, stopping.votes_missing(table))
    scene = request.scene(outcome.record, voice)
    title, name = heading(scene), scene.person(request.caller.user, request.caller.name)
    undo = intents.Undo(table.id, act, asked_of(request))
    await _offer(request, offer_to_undo(voice, title, name, undo, remark))
    return Reply()


def _desk(request: Request, kind: intents.Act) -> Desk:
    return request.reception.nights if kind == "night" else request.reception.contests


async def end_at_once(request: Request, kind: intents.Act, competition: TableId) -> Reply:
    ended = await _desk(request, kind).execute(request.caller, competition, End(undoable=True))
    if isinstance(ended, Refused):
        return request.reply_to(ended)
    voice = await request.voice()
    words, name = voice.words, named(voice.words, request.caller.name)
    title = night_heading(words, ended.night) if ended.is_night else poster.heading(words)
    await _offer(request, offer_to_undo(voice, title, name, intents.UndoEnd(competition)))
    return Reply()


async def _offer(request: Request, screen: Screen) -> None:
    """Whatever the sender's share of the chat: undoing is limited instead."""
    await request.answering.letters.post(
        request.place,
        f"undo:{request.caller.action}",
        screen,
        reply_to=0 if request.pressed else request.message,
        alone=True,
        vanishes=UNDO_SECONDS,
    )


async def undo(request: Request, intent: intents.Undo | intents.UndoEnd) -> Reply:
    if isinstance(intent, intents.Undo):
        reply = await at_table.handle(request, intent)
    else:
        contests = request.reception.contests
        undone = await contests.undo_end(request.caller, intent.contest, MESSAGE)
        reply = request.reply_to(undone) if isinstance(undone, Refused) else done(notices.UNDONE)
    if not reply.refused:
        _take_down(request)
    return reply


def _take_down(request: Request) -> None:
    if request.message:
        request.answering.delete(request.place.chat, request.message)
