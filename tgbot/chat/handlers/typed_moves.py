"""Moves that are typed. Each counts as pressed on the board or hand that was last delivered."""

import asyncio
from dataclasses import dataclass

from tgbot.chat.handlers import changes, moves
from tgbot.chat.handlers.limits import MESSAGE
from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.games.interface import Refusal
from tgbot.i18n.reading import Unreadable
from tgbot.screens import notices
from tgbot.screens.games import SCREENS
from tgbot.store.records import AnyTable, Place, Shown, Stamp
from tgbot.store.tables import Loaded
from tgbot.tables import play, seats
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import stamp_of
from tgbot.tables.view import hand_of

_RECORDING_PAUSES = (0.01, 0.03, 0.1, 0.2)
_LONG_AGO = Stamp(-1, 0)


@dataclass(frozen=True, slots=True)
class Typed:
    text: str
    date: int
    # The game that its command belongs to. A bare number or word has none.
    game: str | None
    # The bot's message to which it replies.
    reply_to: int


async def handle(request: Request, typed: Typed) -> Reply:
    loaded = await (_in_private(request, typed) if request.place.private else _in_group(request))
    if isinstance(loaded, Reply):
        # A number sent by someone who is not playing may be just talk.
        return loaded if typed.game or request.place.private else Reply()
    if typed.game is None and loaded.table.seat_of(request.user) is None:
        return Reply()
    latest = await _once_recorded(request, loaded)
    too_early = _typed_before_page(request, typed, loaded.board, latest.board)
    return await _move(request, typed, latest, _LONG_AGO if too_early else _delivered(latest))


async def _in_group(request: Request) -> Loaded | Reply:
    loaded = await request.host.store.tables.load_at(request.place, request.user)
    return loaded or changes.no_table()


async def _in_private(request: Request, typed: Typed) -> Loaded | Reply:
    """The one game that this can be meant for. A guess could spoil another, so none is made."""
    tables = request.host.store.tables
    found = [await tables.load(each, request.user) for each in await tables.of_person(request.user)]
    playing = [each for each in found if each and each.table.state is not None]
    if not playing:
        return changes.no_table()
    named = [each for each in playing if each.table.game == typed.game]
    replied = [each for each in playing if 0 < typed.reply_to == _here(request, each).message]
    meant = replied or named or playing
    if len(meant) > 1:
        return refused(notices.WHICH_TABLE)
    if 0 < typed.reply_to < _here(request, meant[0]).first_message:
        return refused(Refusal(TableFault.OLD_PAGE))
    return meant[0]


def _here(request: Request, loaded: Loaded) -> Shown:
    """The table's message in the chat where the move was typed."""
    return loaded.board if loaded.table.place.chat == request.place.chat else loaded.hand


def _delivered(loaded: Loaded) -> Stamp:
    return max(loaded.board.stamp, loaded.hand.stamp)


async def _once_recorded(request: Request, loaded: Loaded) -> Loaded:
    """A quick player can answer a board before its delivery is recorded. Wait that moment out."""
    for pause in _RECORDING_PAUSES:
        table = loaded.table
        number = table.seat_of(request.user)
        if number is None or not loaded.delivering:
            break
        if _delivered(loaded) >= Stamp(stamp_of(table).page, table.seats[number].moved_at):
            break
        await asyncio.sleep(pause)
        loaded = await request.host.store.tables.load(table.id, request.user) or loaded
    return loaded


def _typed_before_page(request: Request, typed: Typed, on_arrival: Shown, board: Shown) -> bool:
    """As when /pass is sent twice, and the first ends the auction: the second is not for the next.

    Within one chat, message ids tell which came first. Across chats there are only dates.
    """
    if board.chat != request.place.chat:
        return typed.date < board.first_date or on_arrival.stamp.page != board.stamp.page
    replies_to_earlier = typed.game is None and 0 < typed.reply_to < board.first_message
    return replies_to_earlier or request.message < board.first_message


async def _move(request: Request, typed: Typed, loaded: Loaded, seen: Stamp) -> Reply:
    user, game = request.user, loaded.table.game
    move: object = None

    def change(table: AnyTable, now: float) -> AnyTable | Refusal:
        nonlocal move
        if typed.game not in (None, game):
            return Refusal(TableFault.OTHER_GAME)
        if refusal := seats.unless_in_game(table, user):
            return refusal
        move = SCREENS[game].read(typed.text, hand_of(table, table.seat_of(user) or 0))
        if isinstance(move, Unreadable):
            return Refusal(move)
        moved = play.move_or_come_back(table, user, seen, move, now)
        if isinstance(moved, Refusal) or not request.place.private:
            return moved
        # What was typed has pushed the hand up the chat, so it is sent again below.
        return seats.send_hand_again(moved, user)

    outcome = await changes.apply(request, loaded.table.id, change, loaded)
    reply = moves.acknowledgement(outcome, user, move)
    if request.place.private or outcome.repeated or outcome.table is None:
        return reply
    if not outcome.refusal:
        # A draft shows on no board, so it is acknowledged in words.
        reply.spoken = outcome.table.moves == loaded.table.moves
        return reply
    neutral = SCREENS[game].NEUTRAL_REFUSAL
    if neutral is None or loaded.table.state is None or typed.game not in (None, game):
        return reply
    return await _refuse_in_private(request, loaded, reply, neutral)


async def _refuse_in_private(
    request: Request, loaded: Loaded, reason: Reply, neutral: str
) -> Reply:
    assert reason.text is not None
    host, place = request.host, Place(request.user)
    voice = host.voice(loaded.language, place)
    lines = [voice.words.name(loaded.table.title), reason.text(voice.words)]
    if request.desk.limits.may_cause(place, request.user, MESSAGE):
        await host.post(place, f"refusal:{request.action}", voice.screen(lines))
    reply = refused(neutral)
    reply.buttons = lambda voice: [[voice.private_chat_button()]]
    return reply
