"""Playing any stored table to its end, by the buttons of the messages that show it."""

import asyncio
from contextlib import suppress
from random import Random

from tests.support.players import (
    buttons_for,
    choose_presses,
    moment_of,
    move_buttons,
    right_answer,
)
from tgbot.reception import intents
from tgbot.store.table_fields import read_record
from tgbot.tables import lobby
from tgbot.tables.progress import awaited, stamp_of
from tgbot.tables.venues import InlineMessage

_LOOK_SECONDS = 0.05
_ANSWER_SECONDS = 15


def stored_record(redis, prefix, table_id):
    """`redis` is a client that decodes its replies."""
    stored = redis.hgetall(f"{prefix}table:{table_id}")
    fields = {name.encode(): value.encode() for name, value in stored.items()}
    return read_record(table_id, fields) if fields else None


async def finish_table(telegram, redis, prefix, table_id, patience=30):
    """Raises TimeoutError if nobody is shown a way on for `patience` seconds."""
    chance, clock = Random(0), asyncio.get_running_loop().time
    async with asyncio.timeout(patience) as stuck:
        while (record := stored_record(redis, prefix, table_id)) and not record.table.ending:
            person, message, buttons = _next_presses(telegram, record, chance)
            for button in buttons:
                # As a person would, it goes by the board if no answer comes.
                with suppress(TimeoutError):
                    await telegram.press(person, message, button).answered(_ANSWER_SECONDS)
            after = stored_record(redis, prefix, table_id)
            if after and after.table == record.table:
                await asyncio.sleep(_LOOK_SECONDS)
            else:
                stuck.reschedule(clock() + patience)


def _next_presses(telegram, record, chance):
    table = record.table
    people = [seat.user for seat in table.seats if seat.playing]
    user = table.seats[awaited(table)].user if table.state else table.host or people[0]
    user = people[0] if table.on_break else user
    if user not in people or (message := _message_for(telegram, record, user)) is None:
        return None, None, []
    if table.state is None:
        kind = intents.AddComputer if lobby.missing_players(table) else intents.Begin
        return telegram.people[user], message, buttons_for(message, kind, table=table.id)[:1]
    if table.on_break:
        return telegram.people[user], message, buttons_for(message, intents.Pause, on=False)
    if not buttons_for(message, intents.Play) and (answer := right_answer(message)):
        return telegram.people[user], message, [answer]
    now = (table.id, stamp_of(table).page, table.moves)
    if not buttons_for(message, intents.Play) or moment_of(message) != now:
        return None, None, []
    presses = choose_presses(message, chance)
    # A bid may be beyond the presser's money. If it stands, the pass is refused.
    fallback = move_buttons(message, "x") if presses[0] in move_buttons(message, "b") else []
    return telegram.people[user], message, presses + fallback


def _message_for(telegram, record, user):
    own = record.venue_of(user)
    venue = own if own and (own.announces or record.board.shut) else record.board
    if isinstance(venue, InlineMessage):
        return telegram.inline_messages[venue.handle]
    return telegram.chats[venue.place.chat].find(venue.shown.message)
