"""Asking which table is meant, and leading someone back to their tables."""

from collections.abc import Callable

from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.request import Request
from tgbot.reception import intents
from tgbot.reception.addressing import Doubt, Unclear
from tgbot.reception.callers import Sender
from tgbot.reception.visits import Visit
from tgbot.screens import choosing, notices
from tgbot.screens.replies import Reply, refused
from tgbot.tables.ids import NOBODY, UserId

_QUESTIONS = {
    Doubt.SEVERAL: notices.WHICH_TABLE,
    Doubt.ONE_HAS_ENDED: notices.ONE_HAS_ENDED,
    Doubt.REMOVED_FROM_ONE: notices.REMOVED_FROM_ONE,
}


def asked_of(request: Request) -> UserId:
    return request.caller.user if request.caller.sender is Sender.PERSON else NOBODY


async def ask_which(
    request: Request, unclear: Unclear, intent_at: Callable[[Visit], intents.Intent]
) -> Reply:
    voice, visits = await request.voice(), {each.table.id: each for each in unclear.visits}
    contest = unclear.contest and intents.Confirmation(
        asked_of(request), "contest", True, unclear.contest
    )
    screen = choosing.which_table(
        voice,
        voice.words.say(_QUESTIONS[unclear.doubt]),
        [request.scene(visit.record, voice) for visit in unclear.visits],
        lambda scene: intent_at(visits[scene.table.id]),
        contest or None,
    )
    await request.show(f"which:{request.caller.user}", screen, alone=True)
    return Reply()


async def lead_back(request: Request) -> Reply | None:
    """In private: bring up their only table, or list them. None if they are at none."""
    visits, some_aside = await request.reception.visits.seated(request.caller)
    if not visits:
        return refused(notices.TABLE_SET_ASIDE) if some_aside else None
    own = visits[0].record.venue_of(request.caller.user)
    if len(visits) == 1 and own and own.announces:
        return await at_table.worded(request, await request.reception.visits.show(visits[0]))
    voice = await request.voice()
    scenes = [request.scene(visit.record, voice) for visit in visits]
    await request.show("tables", choosing.own_tables(voice, scenes))
    return Reply()
