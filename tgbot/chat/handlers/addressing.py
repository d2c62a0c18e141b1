"""Which game a typed move plainly addresses. A guess could spoil another, so none is made."""

from tgbot.chat.handlers import outcomes
from tgbot.chat.handlers.reading import Replied, Said
from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.games.interface import Refusal
from tgbot.screens import notices
from tgbot.screens.commands import games_with_command
from tgbot.store.tables import Loaded
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId
from tgbot.tables.progress import stamp_of
from tgbot.tables.venues import Repost


def suits(said: Said, game: str) -> bool:
    return said.command is None or game in games_with_command(said.command)


async def table_meant(request: Request, said: Said) -> Loaded | Reply:
    return await (_in_private if request.place.private else _in_group)(request, said)


def is_played_here(loaded: Loaded) -> bool:
    """Whether the reader's private chat is where the table has its board."""
    own = loaded.record.venue_of(loaded.user)
    return own is not None and own.announces


async def table_commanded(request: Request, said: Said, for_a_lobby: bool) -> TableId | Reply:
    """The table that a command such as /stop means, in a private chat."""
    front, user = request.front, request.user
    table_ids = await front.store.tables.of_person(user)
    found = await front.tables.load_all(table_ids, user)
    if said.replied and (meant := [e for e in found if _is_its_message(request, said.replied, e)]):
        return meant[0].table.id
    here = [each for each in found if is_played_here(each)]
    here = here or [each for each in found if each.record.board.handle]
    here = [each for each in here if for_a_lobby and each.table.state is None] or here
    if len(here) == 1:
        return here[0].table.id
    if here:
        return refused(notices.WHICH_TABLE)
    if len(found) < len(table_ids):
        return refused(notices.TABLE_SET_ASIDE)
    return refused(notices.SEND_IN_GROUP) if found else outcomes.no_table()


async def _in_group(request: Request, said: Said) -> Loaded | Reply:
    loaded = await request.front.tables.load_at(request.place, request.user)
    seated = loaded is not None and loaded.table.seat_of(request.user) is not None
    if not seated and (said.command is None or said.in_passing):
        # From someone who is not playing, that is just talk.
        return Reply()
    if loaded is None:
        return outcomes.no_table()
    if said.in_passing:
        return refused(notices.COMMAND_FIRST)
    if seated and said.replied and not _is_its_message(request, said.replied, loaded):
        return _misdirected(said.replied, [loaded])
    return loaded


async def _in_private(request: Request, said: Said) -> Loaded | Reply:
    front, user = request.front, request.user
    table_ids = await front.store.tables.of_person(user)
    found = await front.tables.load_all(table_ids, user)
    if said.in_passing:
        return refused(notices.COMMAND_FIRST)
    if replied := said.replied:
        meant = [each for each in found if _is_its_message(request, replied, each)]
        if meant or found or replied.tells_of_an_end:
            return meant[0] if meant else _misdirected(replied, found)
    playing = [each for each in found if each.table.state is not None] or found
    if not playing:
        return refused(notices.TABLE_SET_ASIDE) if table_ids else outcomes.no_table()
    meant = [each for each in playing if suits(said, each.table.game)] or playing
    # One that is set aside may be the one that they are thinking of.
    if len(meant) > 1 or len(found) < len(table_ids):
        return refused(notices.WHICH_TABLE)
    venue = meant[0].record.venue_in(request.place.chat)
    if venue and 0 < venue.shown.message < (await request.profile()).last_ended_message:
        # The game in front of them is one that has just ended.
        await front.tables.rearrange([meant[0].table.id], Repost(request.place.chat))
        return refused(notices.OTHER_GAME_GOES_ON)
    return meant[0]


def _is_its_message(request: Request, replied: Replied, loaded: Loaded) -> bool:
    venue = loaded.record.venue_in(request.place.chat)
    if venue and replied.by_bot and replied.message == venue.shown.message:
        return True
    return (replied.table, replied.page) == (loaded.table.id, stamp_of(loaded.table).page)


def _misdirected(replied: Replied, live: list[Loaded]) -> Reply:
    is_live = any(each.table.id == replied.table for each in live)
    if replied.tells_of_an_end or (replied.table and not is_live):
        return refused(Refusal(TableFault.GONE))
    return refused(Refusal(TableFault.OLD_PAGE) if is_live else notices.NOT_THE_BOARD)
