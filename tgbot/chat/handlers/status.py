"""/status, for the bot's owner."""

from tgbot.chat.handlers.request import Request
from tgbot.reception.afterwards import if_possible
from tgbot.reception.limits import MESSAGE
from tgbot.screens import notices, owner
from tgbot.screens.replies import Reply, done, to_private_chat


async def show(request: Request, in_place: bool) -> Reply:
    caller = request.caller
    if not request.reception.records.is_owner(caller):
        # Telegram's apps do not show people their id, which an owner needs for the setting.
        how = Reply(lambda words: owner.how_to_become_one(words, caller.user), refused=True)
        return how if caller.in_private else Reply()
    if not caller.in_private:
        return to_private_chat(done(notices.IN_PRIVATE, spoken=True), "status")
    request.reception.gate.charge(caller, MESSAGE)
    request.answering.tasks.start(_send(request, request.message if in_place else 0))
    return Reply()


async def _send(request: Request, replaces: int) -> None:
    with if_possible():
        screen = owner.status(await request.voice(), await request.reception.records.overview())
        await request.answering.letters.post(
            request.place, "status", screen, replaces=replaces, must_arrive=True
        )
