"""The guided game, practice and the daily puzzle."""

from tgbot.chat.handlers.request import Request
from tgbot.reception.outcomes import Denial, Outcome, Refused
from tgbot.screens import menus, notices
from tgbot.screens.replies import Reply, done, to_private_chat


async def practice(request: Request) -> Reply:
    if not request.caller.in_private:
        return _in_private("practice")
    return worded(request, await request.reception.lessons.practise(request.caller))


async def learn(request: Request, game: str) -> Reply:
    """With no game, it asks which."""
    if not request.caller.in_private:
        return _in_private(menus.LEARN_PAYLOAD + game)
    outcome = await request.reception.lessons.learn(request.caller, game)
    if not (isinstance(outcome, Refused) and outcome.reason is Denial.UNKNOWN_BUTTON):
        return request.reply_to(outcome)
    await request.show("learn", menus.which_to_learn(await request.voice()))
    return Reply()


async def daily(request: Request) -> Reply:
    if not request.caller.in_private:
        return _in_private("daily")
    return worded(request, await request.reception.lessons.daily(request.caller))


def _in_private(payload: str) -> Reply:
    return to_private_chat(done(notices.ALONE_IN_PRIVATE, spoken=True), payload)


def worded(request: Request, outcome: Outcome | None) -> Reply:
    """Whoever has had their turn is offered practice."""
    reply = request.reply_to(outcome)
    if isinstance(outcome, Refused) and outcome.reason in (
        Denial.DAILY_IS_DONE,
        Denial.CONTEST_IS_DONE,
    ):
        reply.buttons = lambda voice: [[menus.practice_button(voice)]]
    return reply
