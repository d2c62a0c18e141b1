"""Telling someone how their command went."""

from tgbot.chat.handlers.request import Reply, Request, done, refused
from tgbot.games.interface import Refusal
from tgbot.hosting.runner import Outcome
from tgbot.i18n.words import Words
from tgbot.screens import notices
from tgbot.screens.announcements import votes_missing
from tgbot.screens.games import SCREENS
from tgbot.screens.lobby import computer_buttons
from tgbot.screens.menus import play_button
from tgbot.tables import commands, stopping
from tgbot.tables.commands import Command
from tgbot.tables.events import Moved
from tgbot.tables.faults import TableFault
from tgbot.tables.model import AnyTable
from tgbot.tables.view import hand_in, hand_of

_NOTICES: dict[type, str] = {
    commands.Join: notices.JOINED,
    commands.Leave: notices.LEFT,
    commands.AddComputer: notices.COMPUTER_ADDED,
    commands.RemoveComputer: notices.COMPUTER_REMOVED,
    commands.Begin: notices.BEGUN,
    commands.ComeBack: notices.WELCOME_BACK,
}


def reply_to(
    request: Request, command: Command, outcome: Outcome, success: Reply | None = None
) -> Reply:
    table, loaded = outcome.table, outcome.loaded
    if outcome.refusal:
        reply = _refusal(request, outcome.refusal, table)
    else:
        reply = success or _success(request, command, outcome)
    if loaded and loaded.table.seat_of(loaded.user) is not None:
        reply.language = loaded.language
    return reply


def no_table() -> Reply:
    reply = refused(Refusal(TableFault.NO_TABLE))
    reply.buttons = lambda voice: [[play_button(voice)]]
    return reply


def _refusal(request: Request, refusal: Refusal, table: AnyTable | None) -> Reply:
    if refusal.reason is TableFault.ADMINS_ONLY:
        return request.admins_only()
    reply = refused(refusal, table.game if table else None)
    if table and refusal.reason is TableFault.TOO_FEW:
        reply.buttons = lambda voice: computer_buttons(voice, table.id)
    return reply


def _success(request: Request, command: Command, outcome: Outcome) -> Reply:
    table = outcome.table
    assert table is not None
    match command:
        case commands.Move():
            return _acknowledgement(table, outcome)
        case commands.Look(at_hand=True) if (seat := table.seat_of(request.user)) is not None:
            hand = hand_of(table, seat)
            return Reply(lambda words: SCREENS[table.game].glance(words, hand), alert=True)
        case commands.AskToStop() if table.ending:
            return done(notices.STOPPED)
        case commands.AskToStop():
            missing = stopping.votes_missing(table)
            # The first vote is announced.
            return Reply(lambda words: votes_missing(words, missing), spoken=not outcome.events)
    notice = _NOTICES.get(type(command))
    return done(notice) if notice else Reply()


def _acknowledgement(table: AnyTable, outcome: Outcome) -> Reply:
    moved = next((event for event in outcome.events if isinstance(event, Moved)), None)
    if moved is None:
        return done(notices.SAVED if outcome.repeated else notices.WELCOME_BACK)
    hands = [hand_in(table.game, state, moved.seat) for state in (moved.before, moved.after)]

    def said(words: Words) -> str:
        text, reply.alert = SCREENS[table.game].acknowledge(words, moved.move, *hands)
        return text

    reply = Reply(said)
    return reply
