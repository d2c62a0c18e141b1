"""Moves that are typed. The answer goes where it betrays no hand, and buries no board."""

from tgbot.chat.handlers import choosing
from tgbot.chat.handlers.reading import Said
from tgbot.chat.handlers.request import Request
from tgbot.games.interface import Refusal
from tgbot.i18n.reading import Unreadable
from tgbot.reception import intents
from tgbot.reception.addressing import Unclear
from tgbot.reception.outcomes import Denial, Granted, Outcome, Refused
from tgbot.reception.typed import TypedAt
from tgbot.reception.visits import Visit
from tgbot.screens import notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.games import extras_of, read_typed, screens_for
from tgbot.screens.replies import Reply, done, explained, refused
from tgbot.tables.commands import Move
from tgbot.tables.faults import TableFault
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import stamp_of
from tgbot.tables.rearranging import Note, Repost, VenueChange
from tgbot.tables.view import hand_of

_BUTTON_BYTES = 64
_NOT_PLAYING_HERE = (TableFault.NO_TABLE, Denial.USE_ITS_BUTTONS, Denial.PLAYED_IN_PRIVATE)


async def handle(request: Request, said: Said) -> Reply:
    caller, reception = request.caller, request.reception
    if said.in_passing and caller.in_private:
        return refused(notices.COMMAND_FIRST)
    meant = await reception.addressing.of_move(
        caller, said.replied, lambda game: _could_take(said, game)
    )
    if isinstance(meant, Unclear):
        return await choosing.ask_which(
            request, said, meant, lambda visit: _as_a_button(visit, said)
        )
    is_playing = (
        meant.seat is not None
        if isinstance(meant, Visit)
        else meant.reason not in _NOT_PLAYING_HERE
    )
    if not (caller.in_private or is_playing) and (said.command is None or said.in_passing):
        # From someone who is not playing, that is just talk.
        return Reply()
    if said.in_passing:
        return refused(notices.COMMAND_FIRST)
    if isinstance(meant, Refused):
        return request.reply_to(meant)
    return await _make(request, await reception.typed_moves.once_recorded(meant), said)


def _suits(said: Said, game: str) -> bool:
    return said.command is None or game in games_with_command(said.command)


def _could_take(said: Said, game: str) -> bool:
    return _suits(said, game) if said.command else extras_of(game).is_attempt(said.text)


def _read(visit: Visit, said: Said) -> object | None:
    """None if they have no hand there."""
    table, seat = visit.table, visit.seat
    if seat is None or table.state is None:
        return None
    return read_typed(table.game, said.command, said.text, hand_of(table, seat))


def _as_a_button(visit: Visit, said: Said) -> intents.Intent:
    """So that it need not be typed again. Where it is no move, the button brings the table up."""
    table, stamp = visit.table, stamp_of(visit.table)
    move = _read(visit, said) if _suits(said, table.game) else None
    if move is None or isinstance(move, Unreadable):
        return intents.PostBoard(table.id)
    play = intents.Play(table.id, stamp.page, stamp.moves, move)
    return play if len(intents.button_data(play)) <= _BUTTON_BYTES else intents.PostBoard(table.id)


async def _make(request: Request, visit: Visit, said: Said) -> Reply:
    game, in_private = visit.table.game, request.caller.in_private
    if not _suits(said, game):
        return explained(Refusal(TableFault.OTHER_GAME))
    if (move := _read(visit, said)) is None:
        return request.reply_to(await request.reception.visits.execute(visit, Move(None)))
    if isinstance(move, Unreadable):
        reply = explained(Refusal(move))
        return await _in_the_hand(request, visit, reply) if in_private else reply
    typed_at, is_pass = TypedAt(said.date, said.arrived), extras_of(game).passes(move)
    command = Move(move, request.reception.typed_moves.moment_of(visit, typed_at, is_pass))
    return await (_in_private if in_private else _in_group)(request, visit, command)


async def _in_private(request: Request, visit: Visit, command: Move) -> Reply:
    """What was typed has pushed the hand up the chat, so it is sent again, with the answer."""
    visits = request.reception.visits
    foreseen = await visits.foresee(visit, command)
    changes = _noting(request, visit, _table_after(visit, foreseen), request.reply_to(foreseen))
    outcome = await visits.execute(visit, command, *changes)
    if _met_a_break(outcome):
        return request.reply_to(outcome)
    if isinstance(outcome, Refused):
        return await _in_the_hand(request, visit, request.reply_to(outcome))
    return Reply()


def _met_a_break(outcome: Outcome) -> bool:
    """That is no secret, and in the hand it would still stand when the break is over."""
    return isinstance(outcome, Refused) and outcome.reason is TableFault.ON_BREAK


async def _in_group(request: Request, visit: Visit, command: Move) -> Reply:
    outcome = await request.reception.visits.execute(visit, command, visit.attending)
    reply, table = request.reply_to(outcome), _table_after(visit, outcome)
    if (isinstance(outcome, Granted) and outcome.repeated) or not outcome.record or table.ending:
        return reply
    if _met_a_break(outcome):
        return reply
    if extras_of(table.game).is_private(command.move):
        await _in_the_hand(request, visit, reply, table)
        return await _point_to_the_hand(request)
    if extras_of(table.game).secret_answers:
        return await _keep_secret(request, visit, command, reply)
    if reply.refused and (neutral := screens_for(table.game).NEUTRAL_REFUSAL):
        await _in_the_hand(request, visit, reply)
        reply = refused(neutral, lambda voice: [[voice.private_chat_button()]])
    # A draft shows on no board, so it is acknowledged in words.
    reply.spoken = reply.draft
    return reply


def _table_after(visit: Visit, outcome: Outcome) -> AnyTable:
    return outcome.record.table if outcome.record else visit.table


async def _keep_secret(request: Request, visit: Visit, command: Move, reply: Reply) -> Reply:
    """The group sees the same whether the move was refused or not, unless it is only a draft."""
    warning = extras_of(visit.table.game).warning_in_group(command.move)
    words = request.answering.voices(visit.language, request.place).words
    if reply.refused or (reply.draft and warning) or reply.alert(words):
        await _in_the_hand(request, visit, reply)
    if warning:
        warned = done(warning, spoken=True)
        warned.buttons = lambda voice: [[voice.private_chat_button()]]
        return warned
    if reply.draft:
        reply.spoken = True
        return reply
    return await _point_to_the_hand(request)


async def _point_to_the_hand(request: Request) -> Reply:
    if not (await request.profile()).reachable:
        voice = await request.voice()
        lines, buttons = [notices.answers_are_private(voice.words)], [[voice.private_chat_button()]]
        subject, screen = f"private:{request.caller.user}", voice.screen(lines, buttons)
        await request.answering.letters.post(
            request.place, subject, screen, reply_to=request.message, once=True
        )
    return Reply()


async def _in_the_hand(
    request: Request, visit: Visit, reply: Reply, table: AnyTable | None = None
) -> Reply:
    """An answer in the hand does not bury it."""
    changes = _noting(request, visit, table or visit.table, reply)
    record = await request.reception.visits.rearrange(visit, *changes)
    return Reply() if record and not record.table.ending else reply


def _noting(request: Request, visit: Visit, table: AnyTable, reply: Reply) -> list[VenueChange]:
    caller, place = request.caller, request.caller.private_place
    words = request.answering.voices(visit.language, place).words
    text = ("⚠️ " if reply.refused else "") + reply.text(words) if reply.text else ""
    repost = Repost(place.chat, topic=place.topic if caller.in_private else None)
    return [Note(caller.user, text, stamp_of(table).page), repost, visit.attending]
