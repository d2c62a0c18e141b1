"""Telling someone how their request went, whichever front it came by."""

from collections.abc import Callable
from dataclasses import dataclass

from tgbot.games.interface import Fault, Refusal
from tgbot.i18n.words import Words
from tgbot.reception.outcomes import Denial, Granted, Outcome, Refused
from tgbot.screens import notices
from tgbot.screens.drawing import note_in
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.lobby import another_table_button, computer_buttons
from tgbot.screens.menus import play_button
from tgbot.screens.screen import Rows, Voice
from tgbot.screens.table import votes_missing
from tgbot.tables import breaks, commands, stopping
from tgbot.tables.events import Moved
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import is_side_table
from tgbot.tables.ids import SeatId, UserId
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
    commands.Undo: notices.UNDONE,
    commands.AddComputer: notices.COMPUTER_ADDED,
    commands.RemoveComputer: notices.COMPUTER_REMOVED,
    commands.Begin: notices.BEGUN,
    commands.ComeBack: notices.WELCOME_BACK,
}


def always(_: Words) -> bool:
    return True


def never(_: Words) -> bool:
    return False


@dataclass(slots=True)
class Reply:
    """A pop-up for a press, or a message for something typed.

    Typed things that succeed usually show on the board, so they are answered only if `spoken`.
    """

    text: Callable[[Words], str] | None = None
    refused: bool = False
    spoken: bool = False
    # Whether a pop-up must be dismissed. A game's screens say so together with the words.
    alert: Callable[[Words], bool] = never
    # The move only added to a draft, or changed nothing.
    draft: bool = False
    # A press opens the private chat with this payload, instead of showing the text.
    payload: str | None = None
    buttons: Callable[[Voice], Rows] | None = None
    # Of what the caller alone sees, if it is about a table.
    language: str | None = None


def done(notice: str, *, spoken: bool = False) -> Reply:
    return Reply(lambda words: words.say(notice), spoken=spoken)


def refused(notice: str, buttons: Callable[[Voice], Rows] | None = None) -> Reply:
    return Reply(lambda words: words.say(notice), refused=True, buttons=buttons)


def explained(refusal: Refusal, game: str | None = None) -> Reply:
    return Reply(lambda words: notices.explain(words, refusal, game), refused=True)


def to_private_chat(reply: Reply, payload: str = "hand") -> Reply:
    """For someone to whom the bot may be unable to write."""
    reply.payload = payload
    reply.buttons = lambda voice: [[voice.private_chat_button(voice.start_link(payload))]]
    return reply


def reply_to(outcome: Outcome | None, user: UserId) -> Reply:
    """With no outcome there is nothing to say."""
    if outcome is None:
        return Reply()
    reply = _refusal(outcome, user) if isinstance(outcome, Refused) else _success(outcome, user)
    reply.language = outcome.language
    return reply


def _refusal(outcome: Refused, user: UserId) -> Reply:
    table = outcome.record.table if outcome.record else None
    reply = explained(outcome.refusal, table.game if table else None)
    if outcome.offer:
        return _offer(outcome)
    match outcome.reason:
        case Fault.NOT_YOUR_TURN if table and (seat := table.seat_of(user)) is not None:
            why = extras_of(table.game).why_not_now(seat_view_of(table, seat), seat)
            return refused(why) if why else reply
        case TableFault.PLACE_TAKEN if isinstance(outcome.command, commands.Undo):
            return refused(notices.PLACE_IS_LOST)
        case TableFault.TOO_FEW if table:
            reply.buttons = lambda voice: computer_buttons(voice, table.id)
        case TableFault.NO_TABLE:
            reply.buttons = lambda voice: [[play_button(voice)]]
        case Denial.PLAYED_IN_PRIVATE:
            to_private_chat(reply)
        case Denial.REPORTS_WAIT:
            to_private_chat(reply, "report")
        case Denial.TABLE_SET_ASIDE:
            reply.alert = always
    return reply


def _offer(outcome: Refused) -> Reply:
    """That a table is full need not be said, where there is room at another."""
    is_kept = outcome.reason is TableFault.KEPT_FOR_FINAL

    def text(words: Words) -> str:
        why = [notices.explain(words, outcome.refusal)] * is_kept
        return " ".join([*why, words.say(notices.ANOTHER_TABLE)])

    return Reply(
        text, refused=True, buttons=lambda voice: [[another_table_button(voice, outcome.offer)]]
    )


def _success(outcome: Granted, user: UserId) -> Reply:
    table = outcome.record.table
    match outcome.command:
        case commands.Move():
            return _acknowledgement(outcome)
        case commands.Look(at_hand=True) if (seat := table.seat_of(user)) is not None:
            return _glance(outcome.record, user, seat)
        case commands.Join() | commands.Accept() if table.state is not None:
            return done(notices.WELCOME_BACK)
        case commands.Undo("leave") if table.state is not None and not table.solo:
            # The computer's moves stand, so not all is as it was.
            return done(notices.WELCOME_BACK)
        case commands.Pause(on=True) if not table.on_break:
            return Reply(lambda words: votes_missing(words, breaks.votes_missing(table)))
        case commands.Pause(on):
            return done(notices.ON_BREAK if on else notices.BREAK_OVER)
        case commands.AskToStop() if table.ending:
            return done(notices.STOPPED)
        case commands.AskToStop():
            missing = stopping.votes_missing(table)
            return Reply(lambda words: votes_missing(words, missing))
    if outcome.command in (None, commands.Join()) and is_side_table(table.home):
        return done(notices.SEATED_IN_PRIVATE)
    notice = _NOTICES.get(type(outcome.command))
    return done(notice) if notice else Reply()


def _glance(record: TableRecord, user: UserId, seat: SeatId) -> Reply:
    """Someone who has not opened the private chat finds the answer to a typed move here."""
    table, note = record.table, note_in(record, record.venue_of(user))

    def hand(words: Words) -> str:
        if peek := extras_of(table.game).peek:
            return peek(words, seat_view_of(table, seat), seat)
        return screens_for(table.game).glance(words, hand_of(table, seat))

    return Reply(lambda words: "\n".join(filter(None, (note, hand(words)))), alert=always)


def _acknowledgement(outcome: Granted) -> Reply:
    game = outcome.record.table.game
    moved = next((event for event in outcome.events if isinstance(event, Moved)), None)
    if moved is None:
        reply = done(notices.SAVED if outcome.repeated else notices.WELCOME_BACK)
        # After a restart the next tap comes right behind it, and is no second tap.
        reply.draft = outcome.repeated
        return reply
    said: dict[Words, tuple[str, bool]] = {}

    def say(words: Words) -> tuple[str, bool]:
        if words not in said:
            hands = [hand_in(game, state, moved.seat) for state in (moved.before, moved.after)]
            said[words] = screens_for(game).acknowledge(words, moved.move, *hands)
        return said[words]

    return Reply(lambda words: say(words)[0], alert=lambda words: say(words)[1], draft=moved.draft)
