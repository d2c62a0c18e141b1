"""Players agree on a break."""

import pytest

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import explains, readable
from tgbot.games.society.model import Bid
from tgbot.reception import intents
from tgbot.tables.faults import TableFault
from tgbot.tables.timing import DAY, HOUR


@pytest.fixture
async def party(stage):
    party = await stage.party(3)
    await party.auction()
    await party.press(party.people[1], intents.ShowActions)
    await party.press(party.people[1], intents.Pause)
    return party


async def test_one_player_alone_stops_no_clock(stage, party):
    assert "Борис asks for a break." in readable(party.board.text)
    assert explains(await party.press(party.people[1], intents.Pause), TableFault.BREAK_ASKED)
    assert explains(await party.press(party.admin, intents.Pause), TableFault.NOT_SEATED)
    for _ in range(2):
        await stage.skip(31)
    assert party.state.calls[0].timed_out


async def test_most_stop_the_clock_until_one_goes_on_and_all_are_called(stage, party):
    mover, bid = party.mover, move_buttons(party.board, "b")[0]
    await party.press(party.people[2], intents.Pause, party.board)
    assert not buttons_for(party.board, intents.Play)
    assert explains(await party.tap(mover, party.board, bid), TableFault.ON_BREAK)
    await stage.skip(HOUR)
    assert party.table.moves == 0

    go_on = buttons_for(party.board, intents.Pause)[0]
    await party.tap(party.people[2], party.board, go_on)
    assert explains(await party.tap(mover, party.board, go_on), TableFault.NO_BREAK)
    call, board = party.chat.messages[-2:]
    assert (call.silent, board) == (False, party.board)
    assert sum("user" in entity for entity in call.entities) == 3
    await stage.skip(25)
    await party.move(mover, Bid(1))
    assert party.state.calls[0].amount == 1


async def test_a_break_begins_when_those_who_had_not_agreed_leave(party):
    for person in (party.people[0], party.people[2]):
        await party.say(person, "/leave")
    assert party.table.on_break
    await party.press(party.people[1], intents.Pause, party.hand(party.people[1]))
    assert not party.table.on_break


async def test_a_break_that_nobody_ends_closes_the_table(stage, party):
    await party.press(party.people[2], intents.Pause, party.board)
    await stage.skip(DAY + 1)
    await stage.until(lambda: party.table is None)
