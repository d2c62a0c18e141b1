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
    assert sum("user" in entity for entity in call.entities) == 2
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


async def test_a_request_that_has_lapsed_leaves_the_board(stage):
    await stage.start(default_turn=3600)
    party = await stage.party(3)
    await party.auction()
    await party.press(party.people[1], intents.ShowActions)
    await party.press(party.people[1], intents.Pause)
    await party.say(party.people[2], "/stop")
    await stage.skip(182)
    assert "asks for a break" not in party.board.text
    assert (party.table.break_votes, party.table.stop_votes) == ((), ())


async def test_a_typed_move_is_told_of_the_break(party):
    mover = party.mover
    await party.press(party.people[2], intents.Pause, party.board)
    assert explains((await party.say(mover, "/bid 7"))[0], TableFault.ON_BREAK)
    assert explains((await party.whisper(mover, "7"))[0], TableFault.ON_BREAK)
    await party.press(mover, intents.Pause, party.board)
    assert "break" not in (await party.play_in_private(mover)).text


async def test_someone_who_plays_computers_is_not_rung_for_their_own_press(stage):
    party = await stage.party(1)
    await party.begin("society", computers=2)
    await stage.until(lambda: party.mover)
    await party.press(party.people[0], intents.ShowActions)
    for on in (True, False):
        await party.press(party.people[0], intents.Pause, on=on)
    assert party.mover
    assert all(each.silent for each in party.chat.messages if each.from_bot)
