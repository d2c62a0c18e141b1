"""Opening a lobby, afresh or for a rematch."""

from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.limits import MESSAGE
from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.screens import menus, notices
from tgbot.screens import table as table_screens
from tgbot.screens.intents import Rematch
from tgbot.screens.scene import Scene
from tgbot.store.records import AnyTable, Lineup, Options, Place, Seat, Table
from tgbot.tables import rematch, seats
from tgbot.tables.faults import TableFault
from tgbot.tables.keeper import new_table_id
from tgbot.tables.timing import HOUR
from tgbot.tables.view import view_of


async def open_lobby(request: Request, game: str) -> Reply:
    """A solo lobby comes with enough computers to begin."""
    if game not in GAMES:
        return refused(notices.UNKNOWN_BUTTON)
    chosen = (await request.known()).preferences
    turn = chosen.turn_or(request.host.timing.default_turn)
    rules = tuple(rule for rule in GAMES[game].house_rules if rule in chosen.rules)
    computers = [Seat()] * (GAMES[game].players[0] - 1) if request.place.private else []
    return await _open(request, game, Options(turn, rules), computers, None)


async def open_rematch(request: Request, wanted: Rematch) -> Reply:
    game = GAMES.get(wanted.game)
    if game is None:
        return refused(notices.UNKNOWN_BUTTON)
    rules = tuple(rule for bit, rule in enumerate(game.house_rules) if wanted.rules >> bit & 1)
    previous = Lineup(wanted.marks, wanted.leader)
    computers = rematch.computers_in(previous)[: game.players[-1] - 1]
    return await _open(request, game.name, Options(wanted.turn_seconds, rules), computers, previous)


async def _open(
    request: Request, game: str, options: Options, computers: list[Seat], previous: Lineup | None
) -> Reply:
    host, language = request.host, await request.chat_language()
    request.charge(MESSAGE)
    table: AnyTable = Table(
        id=new_table_id(),
        game=game,
        place=request.place,
        language=language,
        options=Options(0, options.rules) if request.place.private else options,
        seats=(request.seat(), *computers),
        title=request.title,
        previous=previous,
        touched=host.now(),
    )
    outcome = await host.keeper.open(table, request.action)
    if outcome.refusal is None:
        await _call_subscribers(request, table)
        return Reply()
    other = outcome.table
    if outcome.refusal.reason is not TableFault.PLACE_TAKEN or other is None:
        return refused(outcome.refusal)
    if previous and other.state is None and other.game == game:
        # Someone else was quicker to ask for the same rematch.
        return await at_table.join(request, other.id)
    return await point_to(request, other)


async def point_to(request: Request, table: AnyTable) -> Reply:
    """Whoever asks for a second table may not be seeing the first, so its board is checked too."""
    host = request.host
    request.charge(MESSAGE)
    await host.change_all([table.id], lambda found: seats.resume(found, host.now()))
    if request.pressed:
        return refused(Refusal(TableFault.PLACE_TAKEN))
    scene = Scene(view_of(table), host.voice(table.language, table.place))
    await request.show("taken", table_screens.place_taken(scene))
    return Reply()


async def _call_subscribers(request: Request, table: AnyTable) -> None:
    host, chat = request.host, table.place.chat
    for user in await host.store.chats.subscribers(chat):
        if user != request.user:
            language = (await host.store.chats.read(user)).preferences.language or table.language
            screen = menus.lobby_opened(host.voice(language, Place(user)), table.game, table.title)
            await host.post(Place(user), f"lobby:{chat}", screen, life=HOUR / 4)
        await host.store.chats.subscribe(chat, user, False)
