"""Asking which table is meant, and leading someone back to their tables."""

from collections.abc import Callable

from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.reading import Said
from tgbot.chat.handlers.request import Request
from tgbot.reception import intents
from tgbot.reception.addressing import Doubt, Replied, Unclear
from tgbot.reception.callers import Sender
from tgbot.reception.visits import Seated, Visit
from tgbot.screens import choosing, notices
from tgbot.screens.replies import Reply, refused
from tgbot.tables.competitions.model import Competition
from tgbot.tables.ids import NOBODY, UserId

# An old question, left among lists that look like it, would be answered by mistake.
_QUESTION_SECONDS = 120
_REASONS = {
    Doubt.SEVERAL: notices.WHICH_TABLE,
    Doubt.REPLY_TO_NO_TABLE: notices.REPLY_TO_NO_TABLE,
    Doubt.ONE_HAS_ENDED: notices.ONE_HAS_ENDED,
    Doubt.REMOVED_FROM_ONE: notices.REMOVED_FROM_ONE,
}


def asked_of(request: Request) -> UserId:
    return request.caller.user if request.caller.sender is Sender.PERSON else NOBODY


async def ask_which(
    request: Request, said: Said, unclear: Unclear, intent_at: Callable[[Visit], intents.Intent]
) -> Reply:
    voice, visits = await request.voice(), {each.table.id: each for each in unclear.visits}
    user = asked_of(request)
    by_kind = {each.is_night: _at_competition(said, user, each) for each in unclear.competitions}
    screen = choosing.which_table(
        voice,
        choosing.question_about(voice.words, said.command, said.text, _REASONS[unclear.doubt]),
        [request.scene(visit.record, voice) for visit in unclear.visits],
        lambda scene: intent_at(visits[scene.table.id]),
        intents.Confirmation(user, "stop", False, None),
        at_contest=by_kind.get(False),
        at_night=by_kind.get(True),
    )
    await request.show(
        f"which:{request.caller.user}", screen, alone=True, vanishes=_QUESTION_SECONDS
    )
    return Reply()


def _at_competition(said: Said, user: UserId, competition: Competition) -> intents.Intent:
    if said.command == "begin":
        return intents.BeginNight(competition.id)
    act: intents.Act = "night" if competition.is_night else "contest"
    return intents.Confirmation(user, act, True, competition.id, was_typed=True)


async def tables_meant(request: Request, replied: Replied | None) -> Seated:
    """In private: the one that is replied to, or else all."""
    if replied and (
        visits := await request.reception.addressing.game_meant(request.caller, replied)
    ):
        return Seated(visits, some_aside=False)
    return await request.reception.visits.seated(request.caller)


async def lead_back(request: Request, replied: Replied | None = None) -> Reply | None:
    """In private: bring up their only table, or list them. None if they are at none."""
    visits, some_aside = await tables_meant(request, replied)
    if not visits:
        return refused(notices.TABLE_SET_ASIDE) if some_aside else None
    own = visits[0].record.venue_of(request.caller.user)
    if len(visits) == 1 and own and (own.announces or replied):
        return await at_table.worded(request, await request.reception.visits.show(visits[0]))
    voice = await request.voice()
    scenes = [request.scene(visit.record, voice) for visit in visits]
    await request.show("tables", choosing.own_tables(voice, scenes))
    return Reply()
