"""Telegram does not say when a topic is deleted. Only a write to its board shows it."""

import asyncio

from tgbot.hosting.runner import TableRunner
from tgbot.store.store import Store
from tgbot.tables.ids import ChatId
from tgbot.tables.rearranging import Reopen
from tgbot.tables.timing import MINUTE

# The chat's other updates wait meanwhile: for the edits, and if a board is gone for its new post.
_EDIT_SECONDS, _POST_SECONDS = 1, 8
_LOOK_SECONDS = 0.05


async def finds_dead_board(store: Store, tables: TableRunner, chat: ChatId) -> bool:
    """For a chat with no room for another table. One that is found later frees its place too."""
    digests = {
        each.table.id: board.shown.digest
        for each in await tables.load_all(await store.tables.in_chat(chat))
        if (board := each.record.board) and not board.shut and not each.table.ending
        # A game that is being played is written to anyway.
        if not each.table.moves or store.clock() - each.table.touched > MINUTE
    }
    await tables.rearrange(digests, Reopen(chat))
    clock = asyncio.get_running_loop().time
    began, patience = clock(), _EDIT_SECONDS
    while digests and clock() - began < patience:
        await asyncio.sleep(_LOOK_SECONDS)
        for each in await tables.load_all(list(digests)):
            board = each.record.board
            if board is None or board.shut:
                return True
            if board.announces and not board.shown.message:
                patience = _POST_SECONDS
            elif board.shown.digest != digests[each.table.id]:
                del digests[each.table.id]
    return False
