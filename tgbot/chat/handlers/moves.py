"""Moves made by button, and the pop-up that acknowledges any move."""

from tgbot.chat.handlers.changes import apply, reply_to
from tgbot.chat.handlers.request import Reply, Request, done
from tgbot.games.interface import Fault, Refusal
from tgbot.i18n.language import SOURCE_LANGUAGE
from tgbot.i18n.words import Words, words_in
from tgbot.screens import intents, notices
from tgbot.screens.games import SCREENS
from tgbot.store.records import AnyTable, Stamp
from tgbot.tables import play
from tgbot.tables.keeper import Outcome
from tgbot.tables.view import hand_of


def acknowledgement(outcome: Outcome, user: int, move: object) -> Reply:
    if outcome.refusal or not outcome.table or not outcome.loaded:
        return reply_to(outcome, Reply())
    if outcome.repeated:
        return reply_to(outcome, done(notices.SAVED))
    before, after = outcome.loaded.table, outcome.table
    number = after.seat_of(user)
    assert number is not None
    if after.state is before.state:
        return reply_to(outcome, done(notices.WELCOME_BACK))
    hands = hand_of(before, number), hand_of(after, number)

    def said(words: Words) -> tuple[str, bool]:
        return SCREENS[after.game].acknowledge(words, move, *hands)

    _, alert = said(words_in(SOURCE_LANGUAGE))
    return reply_to(outcome, Reply(lambda words: said(words)[0], alert=alert))


async def pressed(request: Request, intent: intents.Play) -> Reply:
    move: object = None

    def change(table: AnyTable, now: float) -> AnyTable | Refusal:
        nonlocal move
        move = intents.read_move(table.game, intent.move)
        number = table.seat_of(request.user)
        if number is not None and intent.seat not in (intents.ANY_SEAT, number):
            return Refusal(Fault.NOT_YOUR_TURN)
        return play.move_or_come_back(
            table, request.user, Stamp(intent.page, intent.moves), move, now
        )

    outcome = await apply(request, intent.table, change)
    return acknowledgement(outcome, request.user, move)
