"""Telling someone how their command went."""

from tgbot.chat.drawing import note_in
from tgbot.chat.handlers.request import Reply, Request, done, refused
from tgbot.games.interface import Fault, Refusal
from tgbot.hosting.runner import Outcome
from tgbot.i18n.words import Words
from tgbot.screens import notices
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.lobby import computer_buttons
from tgbot.screens.menus import play_button
from tgbot.screens.table import votes_missing
from tgbot.tables import commands, stopping
from tgbot.tables.commands import Command
from tgbot.tables.events import Moved
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import private_chat_of
from tgbot.tables.model import AnyTable, OfGame
from tgbot.tables.record import TableRecord
from tgbot.tables.view import hand_in, hand_of, seat_view_of

_NOTICES: dict[type, str] = {
    commands.Join: notices.JOINED,
    commands.Accept: notices.JOINED,
    commands.SetClock: notices.SAVED,
    commands.SetRule: notices.SAVED,
    commands.Invite: notices.SAVED,
    commands.Unseat: notices.UNSEATED,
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
    seat = table.seat_of(request.user) if table else None
    if table and seat is not None and refusal.reason is Fault.NOT_YOUR_TURN:
        why = extras_of(table.game).why_not_now(seat_view_of(table, seat), seat)
        reply = refused(why) if why else reply
    if table and refusal.reason is TableFault.TOO_FEW:
        reply.buttons = lambda voice: computer_buttons(voice, table.id)
    return reply


def _success(request: Request, command: Command, outcome: Outcome) -> Reply:
    assert outcome.record is not None
    table = outcome.record.table
    match command:
        case commands.Move():
            return _acknowledgement(table, outcome)
        case commands.Look(at_hand=True) if (seat := table.seat_of(request.user)) is not None:
            return _glance(request, outcome.record, hand_of(table, seat))
        case commands.Join() | commands.Accept() if table.state is not None:
            return done(notices.WELCOME_BACK)
        case commands.AskToStop() if table.ending:
            return done(notices.STOPPED)
        case commands.AskToStop():
            missing = stopping.votes_missing(table)
            # The first vote is announced.
            return Reply(lambda words: votes_missing(words, missing), spoken=not outcome.events)
    notice = _NOTICES.get(type(command))
    return done(notice) if notice else Reply()


def _glance(request: Request, record: TableRecord, hand: OfGame) -> Reply:
    """Someone who has not opened the private chat finds the answer to a typed move here."""
    note = note_in(record, record.venue_in(private_chat_of(request.user)))
    glance = screens_for(record.table.game).glance
    return Reply(lambda words: "\n".join(filter(None, (note, glance(words, hand)))), alert=True)


def _acknowledgement(table: AnyTable, outcome: Outcome) -> Reply:
    moved = next((event for event in outcome.events if isinstance(event, Moved)), None)
    if moved is None:
        return done(notices.SAVED if outcome.repeated else notices.WELCOME_BACK)
    hands = [hand_in(table.game, state, moved.seat) for state in (moved.before, moved.after)]

    def said(words: Words) -> str:
        text, reply.alert = screens_for(table.game).acknowledge(words, moved.move, *hands)
        return text

    reply = Reply(said, draft=moved.draft)
    return reply
