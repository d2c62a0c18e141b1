"""Opening a lobby in a chat or on an inline message, afresh or for a rematch."""

from contextlib import suppress

from tgbot.chat import venues
from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.request import LONGEST_TITLE, Reply, Request, done, refused
from tgbot.chat.limits import MESSAGE
from tgbot.games import GAMES, game_named
from tgbot.games.interface import Refusal
from tgbot.hosting.runner import new_table_id
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.language import LANGUAGES
from tgbot.screens import menus, notices
from tgbot.screens import table as table_screens
from tgbot.screens.intents import Rematch
from tgbot.screens.settings import TURN_CHOICES
from tgbot.store.formats import NewerFormat
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables import rematch
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import private_chat_of
from tgbot.tables.model import AnyTable, Lineup, Options, Seat, Table
from tgbot.tables.record import TableRecord
from tgbot.tables.timing import HOUR
from tgbot.tables.venues import Place, Reopen, Venue, Venues


async def open_lobby(request: Request, game: str) -> Reply:
    """A solo lobby comes with enough computers to begin."""
    if game not in GAMES:
        return refused(notices.UNKNOWN_BUTTON)
    computers = [Seat()] * (game_named(game).players[0] - 1) if request.place.private else []
    return await _open(request, game, computers, None)


async def open_inline(request: Request, game: str, language: str) -> Reply:
    options = Options(request.front.timing.default_turn)
    return await _open(request, game, [], None, options, language)


async def open_rematch(request: Request, wanted: Rematch) -> Reply:
    """It takes the settings that hold now. An inline message has none but those on its button."""
    game = GAMES.get(wanted.game)
    if game is None:
        return refused(notices.UNKNOWN_BUTTON)
    previous = Lineup(wanted.marks, wanted.leader)
    computers = rematch.computers_in(previous)[: game.players[-1] - 1]
    if not request.handle:
        return await _open(request, game.name, computers, previous)
    rules = tuple(rule for bit, rule in enumerate(game.house_rules) if wanted.rules >> bit & 1)
    turn = (
        wanted.turn_seconds
        if wanted.turn_seconds in TURN_CHOICES
        else request.front.timing.default_turn
    )
    language = await request.own_language()
    return await _open(request, game.name, computers, previous, Options(turn, rules), language)


async def _open(
    request: Request,
    game: str,
    computers: list[Seat],
    previous: Lineup | None,
    options: Options | None = None,
    language: str = "",
) -> Reply:
    front, user, solo = request.front, request.user, request.place.private
    if language not in LANGUAGES:
        language = await (request.own_language() if request.handle else request.chat_language())
    chosen = (await request.profile()).preferences
    options = options or chosen.options_for(game, front.timing.default_turn)
    request.charge(MESSAGE)
    table: AnyTable = Table(
        id=new_table_id(),
        game=game,
        solo=solo,
        options=Options(0, options.rules) if solo else options,
        seats=(Seat(user, request.name), *computers),
        previous=previous,
        touched=front.now(),
    )
    shown_in = _venues(request, language)
    outcome = await front.tables.open(table, shown_in, request.action)
    if outcome.refusal is None:
        await at_table.note_played(request, language)
        front.tasks.start(_call_subscribers(request, game, shown_in[0]))
        return done(notices.JOINED) if request.handle else Reply()
    other = outcome.record
    if outcome.refusal.reason is not TableFault.PLACE_TAKEN or other is None:
        return refused(outcome.refusal)
    if request.handle or (previous and other.table.state is None and other.table.game == game):
        # Someone else was quicker to press the same button.
        return await at_table.join(request, other.table.id)
    return await point_to(request, other)


def _venues(request: Request, language: str) -> Venues:
    user, place = request.user, request.place
    if place.private:
        return (venues.solo_message(user, place, language),)
    if request.handle:
        return venues.inline_message(place, request.handle, language), venues.private_hand(user)
    names = (tidy_name(name, LONGEST_TITLE) for name in (request.chat_title, request.topic_name))
    return venues.group_board(place, language, *names), venues.private_hand(user)


async def point_to(request: Request, record: TableRecord) -> Reply:
    """Whoever asks for a second table may not be seeing the first, so its board is checked too."""
    front = request.front
    request.charge(MESSAGE)
    await front.tables.rearrange([record.table.id], Reopen(record.board.place.chat))
    if request.pressed:
        return refused(Refusal(TableFault.PLACE_TAKEN))
    await request.show("taken", table_screens.place_taken(front.voice.scene(record, record.board)))
    return Reply()


async def _call_subscribers(request: Request, game: str, board: Venue) -> None:
    """Apart from the request, which holds up the chat's other updates."""
    with suppress(StoreUnavailable, NewerFormat):
        await _call_each(request, game, board)


async def _call_each(request: Request, game: str, board: Venue) -> None:
    front, chat = request.front, board.place.chat
    for user in await front.store.chats.subscribers(chat):
        if user != request.user:
            place = Place(private_chat_of(user))
            language = (await front.store.chats.read(place.chat)).preferences.language
            screen = menus.lobby_opened(
                front.voice(language or board.language, place), game, board.title
            )
            await front.letters.post(
                place, f"lobby:{chat}", screen, life=HOUR / 4, rings=True, must_arrive=True
            )
        await front.store.chats.subscribe(chat, user, False)
