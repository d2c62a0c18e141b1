"""Wording what a table answers, where a chat adds something of its own."""

from tgbot.chat.handlers.request import Request
from tgbot.reception import intents
from tgbot.reception.callers import FromGroup, FromInline
from tgbot.reception.outcomes import Granted, Outcome, Refused
from tgbot.reception.visits import Visit
from tgbot.screens import notices
from tgbot.screens import table as table_screens
from tgbot.screens.replies import Reply, always, done, never, refused, to_private_chat
from tgbot.tables import commands
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import is_side_table, whereabouts

_OFFER_SECONDS = 45


async def handle(request: Request, intent: intents.AtTable) -> Reply:
    if isinstance(intent, intents.SendHand):
        visit = await request.reception.visits.to(request.caller, intent.table)
        return (
            request.reply_to(visit)
            if isinstance(visit, Refused)
            else await send_hand(request, visit)
        )
    if isinstance(intent, intents.PostBoard) and request.pressed:
        await request.reception.visits.limit_bystander(request.caller, "board")
    outcome = await request.reception.playing.ask(request.caller, intent)
    if isinstance(intent, intents.ShowActions) and isinstance(outcome, Granted):
        await _show_actions(request, outcome)
    return await worded(request, outcome)


async def worded(request: Request, outcome: Outcome | None) -> Reply:
    reply, caller = request.reply_to(outcome), request.caller
    if isinstance(outcome, Refused) and outcome.offer and request.pressed:
        return await _offer_another_table(request, reply, outcome.offer)
    if outcome is None or outcome.record is None:
        return reply
    if (
        isinstance(outcome, Refused)
        and outcome.reason is TableFault.PLACE_TAKEN
        and not request.pressed
    ):
        scene = request.scene(outcome.record, await request.voice())
        await request.show("taken", table_screens.place_taken(scene, outcome.offer))
        return Reply()
    if (
        isinstance(outcome, Granted)
        and not outcome.command
        and isinstance(caller.origin, FromInline)
    ):
        return done(notices.JOINED)
    is_move = isinstance(outcome, Granted) and isinstance(outcome.command, commands.Move)
    if is_move and caller.in_private:
        # In private the hand itself keeps what a pop-up on the board must hold open.
        reply.alert = never
    # Whoever plays on an inline message is not pulled out of their chat.
    opens_side_table = not outcome.command and is_side_table(outcome.record.table.home)
    joins = isinstance(outcome.command, commands.Join) or opens_side_table
    joins_group = joins and isinstance(caller.origin, FromGroup)
    has_seat = outcome.record.table.seat_of(caller.user) is not None
    if joins_group and has_seat and not (await request.profile()).reachable:
        to_private_chat(reply)
    return reply


async def _offer_another_table(request: Request, offer: Reply, game: str) -> Reply:
    """A pop-up has no buttons. One message serves a whole crowd that finds no room."""
    assert offer.text is not None
    assert offer.buttons is not None
    voice, place = await request.voice(), request.place
    screen = voice.screen([offer.text(voice.words)], offer.buttons(voice))
    subject = f"another:{place.topic}:{game}"
    await request.answering.letters.post(place, subject, screen, life=_OFFER_SECONDS, once=True)
    reply = refused(notices.ANOTHER_TABLE_BELOW)
    reply.language, reply.alert = offer.language, always
    return reply


async def send_hand(request: Request, visit: Visit) -> Reply:
    playing, in_private = request.reception.playing, request.caller.in_private
    reachable, plays_here = (await request.profile()).reachable, in_private and request.pressed
    outcome = await (playing.play_here(visit) if plays_here else playing.send_hand(visit))
    if isinstance(outcome, Refused):
        return request.reply_to(outcome)
    if reachable or in_private:
        reply = Reply() if plays_here else done(notices.HAND_SENT)
    else:
        reply = to_private_chat(done(notices.OPEN_PRIVATE_CHAT, spoken=True))
    reply.language = outcome.language
    return reply


async def _show_actions(request: Request, outcome: Granted) -> None:
    origin = request.caller.origin
    if isinstance(origin, FromGroup):
        # A press on an old message may not say in which topic it was.
        origin.place = whereabouts(outcome.record.table.home)
    scene = request.scene(outcome.record, await request.voice(outcome.language))
    await request.show("actions", table_screens.actions(scene))
