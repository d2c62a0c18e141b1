"""Moves that are typed. Each counts as pressed on the board or hand that was last delivered."""

import asyncio
from dataclasses import dataclass

from tgbot.chat.handlers import at_table, outcomes
from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.chat.limits import MESSAGE
from tgbot.games.interface import Refusal
from tgbot.i18n.reading import Unreadable
from tgbot.screens import notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.games import SCREENS, read_typed
from tgbot.store.tables import Loaded
from tgbot.tables.commands import Move
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import NOBODY, private_chat_of
from tgbot.tables.model import Stamp
from tgbot.tables.progress import stamp_of
from tgbot.tables.venues import NOTHING_SHOWN, Place, Repost, Shown
from tgbot.tables.view import hand_of

_RECORDING_PAUSES = (0.01, 0.03, 0.1, 0.2)
_LONG_AGO = Stamp(-1, 0)


@dataclass(frozen=True, slots=True)
class Typed:
    # A bare number or word has no command.
    command: str | None
    text: str
    date: int
    # The bot's message to which it replies.
    reply_to: int

    def suits(self, game: str) -> bool:
        return self.command is None or game in games_with_command(self.command)


async def handle(request: Request, typed: Typed) -> Reply:
    loaded = await (_in_private(request, typed) if request.place.private else _in_group(request))
    if isinstance(loaded, Reply):
        # A number sent by someone who is not playing may be just talk.
        return loaded if typed.command or request.place.private else Reply()
    if typed.command is None and loaded.table.seat_of(request.user) is None:
        return Reply()
    latest = await _once_recorded(request, loaded)
    too_early = _typed_before_page(
        request, typed, loaded.record.board.shown, latest.record.board.shown
    )
    return await _move(request, typed, latest, _LONG_AGO if too_early else _delivered(latest))


async def _in_group(request: Request) -> Loaded | Reply:
    return await request.front.tables.load_at(request.place, request.user) or outcomes.no_table()


async def _in_private(request: Request, typed: Typed) -> Loaded | Reply:
    """The one game that this can be meant for. A guess could spoil another, so none is made."""
    front, user = request.front, request.user
    table_ids = await front.store.tables.of_person(user)
    found = await front.tables.load_all(table_ids, user)
    playing = [each for each in found if each.table.state is not None]
    if not playing:
        return (
            refused(notices.TABLE_SET_ASIDE) if len(found) < len(table_ids) else outcomes.no_table()
        )
    named = [each for each in playing if typed.command and typed.suits(each.table.game)]
    replied = [each for each in playing if 0 < typed.reply_to == _here(request, each).message]
    meant = replied or named or playing
    if len(meant) > 1:
        return refused(notices.WHICH_TABLE)
    if 0 < typed.reply_to < _here(request, meant[0]).first_message:
        return refused(Refusal(TableFault.OLD_PAGE))
    return meant[0]


def _here(request: Request, loaded: Loaded) -> Shown:
    """The table's message in the chat where the move was typed."""
    venue = loaded.record.venue_in(request.place.chat)
    return venue.shown if venue else NOTHING_SHOWN


def _delivered(loaded: Loaded) -> Stamp:
    viewers = (NOBODY, loaded.user)
    return max(venue.shown.stamp for venue in loaded.record.venues if venue.viewer in viewers)


async def _once_recorded(request: Request, loaded: Loaded) -> Loaded:
    """A quick player can answer a board before its delivery is recorded. Wait that moment out."""
    for pause in _RECORDING_PAUSES:
        table = loaded.table
        number = table.seat_of(request.user)
        if number is None or not loaded.delivering:
            break
        if _delivered(loaded) >= Stamp(stamp_of(table).page, table.seats[number].last_move):
            break
        await asyncio.sleep(pause)
        loaded = await request.front.tables.load(table.id, request.user) or loaded
    return loaded


def _typed_before_page(request: Request, typed: Typed, on_arrival: Shown, board: Shown) -> bool:
    """As when a move is sent twice, and the first ends the page: the second is not for the next.

    Within one chat, message ids tell which came first. Across chats there are only dates.
    """
    if board.chat != request.place.chat:
        return typed.date < board.first_date or on_arrival.stamp.page != board.stamp.page
    replies_to_earlier = typed.command is None and 0 < typed.reply_to < board.first_message
    return replies_to_earlier or request.message < board.first_message


async def _move(request: Request, typed: Typed, loaded: Loaded, seen: Stamp) -> Reply:
    table, private = loaded.table, request.place.private
    if not typed.suits(table.game):
        return refused(Refusal(TableFault.OTHER_GAME))
    seat, move = table.seat_of(request.user), None
    if seat is not None and table.state is not None:
        move = read_typed(table.game, typed.command, typed.text, hand_of(table, seat))
    if isinstance(move, Unreadable):
        reply = refused(Refusal(move))
    else:
        # What was typed in private has pushed the hand up the chat, so it is sent again below.
        command, changes = Move(move, seen), [Repost(request.place.chat)] * private
        outcome = await at_table.execute(request, table.id, command, *changes, loaded=loaded)
        reply = outcomes.reply_to(request, command, outcome)
        if outcome.repeated or outcome.table is None:
            return reply
        # A draft shows on no board, so it is acknowledged in words.
        reply.spoken = not private and outcome.table.moves == table.moves
    neutral = SCREENS[table.game].NEUTRAL_REFUSAL
    if private or not reply.refused or neutral is None or table.state is None:
        return reply
    return await _refuse_in_private(request, loaded, reply, neutral)


async def _refuse_in_private(
    request: Request, loaded: Loaded, reason: Reply, neutral: str
) -> Reply:
    assert reason.text is not None
    front, place = request.front, Place(private_chat_of(request.user))
    voice = front.voice(loaded.language, place)
    lines = [voice.words.name(loaded.record.board.title), reason.text(voice.words)]
    if front.limits.may_cause(place, request.user, MESSAGE):
        await front.letters.post(place, f"refusal:{request.action}", voice.screen(lines))
    reply = refused(neutral)
    reply.buttons = lambda voice: [[voice.private_chat_button()]]
    return reply
