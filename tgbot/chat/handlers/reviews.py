"""/review and /history. Both answer in private."""

from tgbot.chat.handlers.request import Request
from tgbot.reception import intents
from tgbot.reception.afterwards import if_possible
from tgbot.reception.limits import MESSAGE
from tgbot.reception.outcomes import Refused
from tgbot.reception.records import ReviewTicket
from tgbot.screens import notices, reviews
from tgbot.screens.drawing import scene_of_ended
from tgbot.screens.replies import Reply, done, refused, to_private_chat
from tgbot.screens.screen import Screen, Voice
from tgbot.tables.ids import TableId


async def history(request: Request, intent: intents.History) -> Reply:
    if not request.caller.in_private:
        return to_private_chat(done(notices.IN_PRIVATE, spoken=True), "history")
    leaf = await request.reception.records.history(request.caller, intent.leaf)
    screen = reviews.history(await request.voice(), leaf, request.reception.now())
    await request.show("history", screen, in_place=intent.in_place)
    return Reply()


async def review(request: Request, table_id: TableId | None = None) -> Reply:
    """With no table, of the last game."""
    caller, reception = request.caller, request.reception
    if not caller.in_private:
        payload = reviews.PAYLOAD + (table_id or "")
        return to_private_chat(done(notices.IN_PRIVATE, spoken=True), payload)
    voice = await request.voice()
    if not reception.gate.affords(caller, MESSAGE):
        return refused(notices.REVIEW_UNDER_WAY)
    ticket = await reception.records.queue_review(caller, table_id)
    if isinstance(ticket, Refused):
        return request.reply_to(ticket)
    request.answering.tasks.start(_send(request, voice, ticket))
    return done(notices.REVIEWING, spoken=True)


async def _send(request: Request, voice: Voice, ticket: ReviewTicket) -> None:
    found = await request.reception.records.review(ticket)
    if isinstance(found, Refused):
        screen, picture = voice.screen([notices.explain(voice.words, found.refusal)]), ""
    else:
        scene = scene_of_ended(found.table, voice)
        screen, picture = reviews.review(scene, found), reviews.review_picture(scene, found)
    post, place, subject = (
        request.answering.letters.post,
        request.place,
        ticket.played.opening.table,
    )
    with if_possible():
        if picture:
            await post(place, f"money:{subject}", Screen(""), picture=picture)
        await post(place, f"review:{subject}", screen, alone=True)
