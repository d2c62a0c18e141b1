"""Moves that are typed. Each counts as pressed on the board or hand that was last delivered."""

import asyncio
import time

from tgbot.chat.handlers import addressing, at_table, outcomes
from tgbot.chat.handlers.reading import Said
from tgbot.chat.handlers.request import Reply, Request, done, refused
from tgbot.games.interface import Refusal
from tgbot.hosting.runner import Outcome
from tgbot.i18n.reading import Unreadable
from tgbot.screens import notices
from tgbot.screens.games import extras_of, read_typed, screens_for
from tgbot.store.tables import Loaded
from tgbot.tables.commands import Move
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, private_chat_of
from tgbot.tables.model import Stamp
from tgbot.tables.progress import awaited, stamp_of
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import Note, Place, Repost, Shown, VenueChange
from tgbot.tables.view import hand_of

_RECORDING_PAUSES = (0.01, 0.03, 0.1, 0.2)
_LONG_AGO = Stamp(-1, 0)


async def handle(request: Request, said: Said) -> Reply:
    on_arrival = await addressing.table_meant(request, said)
    if isinstance(on_arrival, Reply):
        return on_arrival
    loaded = await _once_recorded(request, on_arrival)
    table, seat = loaded.table, loaded.table.seat_of(request.user)
    if not addressing.suits(said, table.game):
        return refused(Refusal(TableFault.OTHER_GAME))
    if seat is None or table.state is None:
        return await at_table.ask(request, table.id, Move(None))
    move = read_typed(table.game, said.command, said.text, hand_of(table, seat))
    if isinstance(move, Unreadable):
        reply = refused(Refusal(move))
        return await _in_the_hand(request, loaded, reply) if request.place.private else reply
    seen = _last_seen(request, loaded)
    command = Move(
        move, _LONG_AGO if _is_too_early(request, said, loaded, seen, move) else seen.stamp
    )
    return await (_in_private if request.place.private else _in_group)(request, loaded, command)


def _is_too_early(request: Request, said: Said, loaded: Loaded, seen: Shown, move: object) -> bool:
    """Whether it was typed before this page could be seen, and so was meant for the last one."""
    # As when a move is sent twice, and the first ends the page: the second is not for the next.
    arrived = request.front.now() - (time.monotonic() - request.arrived)
    if arrived < seen.page_at or said.date < seen.first_date:
        return True
    table = loaded.table
    if said.date > seen.first_date or seen.stamp.page <= 1 or table.solo:
        return False
    # Telegram dates both to the second, and no person reads and types within one. Scripts do,
    # so with the rates lifted only a pass out of turn is refused.
    is_early_pass = extras_of(table.game).passes(move) and awaited(table) != table.seat_of(
        loaded.user
    )
    return is_early_pass or request.front.limits.serves_people(request.place)


def _last_seen(request: Request, loaded: Loaded) -> Shown:
    """Someone who types in private may be looking at the group's board as well."""
    viewers = (NOBODY, loaded.user) if request.place.private else (NOBODY,)
    shown = (venue.shown for venue in loaded.record.venues if venue.viewer in viewers)
    return max(shown, key=lambda each: (each.stamp, -each.page_at))


async def _once_recorded(request: Request, loaded: Loaded) -> Loaded:
    """A quick player can answer a board before its delivery is recorded. Wait that moment out."""
    for pause in _RECORDING_PAUSES:
        table = loaded.table
        number = table.seat_of(request.user)
        if number is None or not loaded.delivering:
            break
        if _last_seen(request, loaded).stamp >= Stamp(
            stamp_of(table).page, table.seats[number].last_move
        ):
            break
        await asyncio.sleep(pause)
        loaded = await request.front.tables.load(table.id, request.user) or loaded
    return loaded


async def _in_private(request: Request, loaded: Loaded, command: Move) -> Reply:
    """What was typed has pushed the hand up the chat, so it is sent again, with the answer."""
    foreseen = await request.front.tables.foresee(loaded, request.actor, command)
    changes = _noting(request, foreseen, outcomes.reply_to(request, command, foreseen))
    outcome = await at_table.execute(request, loaded.table.id, command, *changes, loaded=loaded)
    reply = outcomes.reply_to(request, command, outcome)
    return await _in_the_hand(request, loaded, reply) if outcome.refusal else Reply()


async def _in_group(request: Request, loaded: Loaded, command: Move) -> Reply:
    table = loaded.table
    attending = at_table.attending(request)
    outcome = await at_table.execute(request, table.id, command, attending, loaded=loaded)
    reply = outcomes.reply_to(request, command, outcome)
    if outcome.repeated or outcome.table is None or outcome.table.ending:
        return reply
    if extras_of(table.game).is_private(command.move):
        await _in_the_hand(request, loaded, reply, outcome.record)
        return await _point_to_the_hand(request)
    if extras_of(table.game).secret_answers:
        return await _keep_secret(request, loaded, command, reply)
    if reply.refused and (neutral := screens_for(table.game).NEUTRAL_REFUSAL):
        await _in_the_hand(request, loaded, reply)
        reply = refused(neutral)
        reply.buttons = lambda voice: [[voice.private_chat_button()]]
    # A draft shows on no board, so it is acknowledged in words.
    reply.spoken = reply.draft
    return reply


async def _keep_secret(request: Request, loaded: Loaded, command: Move, reply: Reply) -> Reply:
    """The group sees the same whether the move was refused or not, unless it is only a draft."""
    warning = extras_of(loaded.table.game).warning_in_group(command.move)
    if reply.refused or (reply.draft and warning):
        await _in_the_hand(request, loaded, reply)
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
        subject, screen = f"private:{request.user}", voice.screen(lines, buttons)
        await request.front.letters.post(
            request.place, subject, screen, reply_to=request.message, once=True
        )
    return Reply()


async def _in_the_hand(
    request: Request, loaded: Loaded, reply: Reply, record: TableRecord | None = None
) -> Reply:
    """An answer in the hand does not bury it."""
    changes = _noting(request, Outcome(record or loaded.record, loaded), reply)
    records = await request.front.tables.rearrange([loaded.table.id], *changes)
    return Reply() if records and not records[0].table.ending else reply


def _noting(request: Request, outcome: Outcome, reply: Reply) -> list[VenueChange]:
    assert outcome.loaded is not None
    assert outcome.table is not None
    chat = private_chat_of(request.user)
    words = request.front.voice(outcome.loaded.language, Place(chat)).words
    text = ("⚠️ " if reply.refused else "") + reply.text(words) if reply.text else ""
    topic = request.place.topic if request.place.private else None
    note = Note(chat, text, stamp_of(outcome.table).page)
    return [note, Repost(chat, topic=topic), at_table.attending(request)]
