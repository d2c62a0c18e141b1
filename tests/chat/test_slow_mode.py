"""A group whose new messages meet a long 429."""

import pytest

from tests.support.players import buttons_for, moment_of, move_buttons
from tgbot.reception import intents

WAIT = 40


@pytest.fixture
async def party(stage):
    party = await stage.party(3)
    await party.auction()
    return party


async def refuse_a_message(party, text, person=None, method="sendMessage"):
    telegram = party.telegram
    fault = telegram.inject("429", chat=party.chat, method=method, times=None, retry_after=WAIT)
    telegram.say(person or party.admin, party.chat, text)
    await party.stage.until(lambda: telegram.faults.struck["429"])
    return fault


async def pass_on(party, board):
    before = moment_of(board)
    await party.telegram.press(party.mover, board, move_buttons(board, "x")[0]).answered()
    await party.stage.until(lambda: not move_buttons(board, "x") or moment_of(board) != before)


async def end_the_wait(party, fault):
    fault.lift()
    await party.stage.pass_time(WAIT + 2)
    await party.stage.settle()


@pytest.mark.parametrize(
    ("text", "seat", "owed"),
    [
        ("/top", None, ["Standings"]),
        ("/board", None, ["Yacht"]),
        ("/stop", 2, ["asks to stop", "a mistake?"]),
    ],
    ids=["a reply", "the board anew", "an announcement"],
)
async def test_the_board_keeps_up_while_a_message_waits(stage, party, text, seat, owed):
    board, calls = party.board, len(stage.telegram.calls)
    fault = await refuse_a_message(party, text, seat and party.people[seat])
    for _ in range(2):
        await pass_on(party, board)
    # Two messages may both set out before the first is refused, but none is tried again.
    writes = stage.writes_to(party.chat, calls)
    tried = [each.params["text"] for each in writes if each.method == "sendMessage"]
    assert len(set(tried)) == len(tried) <= len(owed)

    last = party.chat.last_message_id
    await end_the_wait(party, fault)
    for words in owed:
        assert any(words in each.text for each in party.chat.messages if each.id > last)


async def test_a_reply_asked_for_during_the_wait_is_not_tried(stage, party):
    board, calls = party.board, len(stage.telegram.calls)
    await refuse_a_message(party, "/top")
    await pass_on(party, board)
    stage.telegram.say(party.admin, party.chat, "/settings")
    await pass_on(party, board)
    assert [each.method for each in stage.writes_to(party.chat, calls)].count("sendMessage") == 1


async def test_a_menu_is_still_edited_behind_a_reply_that_waits(stage, party):
    (menu,) = await party.say(party.admin, "/settings")
    before = menu.html, menu.buttons
    await refuse_a_message(party, "/top")
    stage.telegram.press(party.admin, menu, buttons_for(menu, intents.SetTurn, seconds=3600)[0])
    await stage.until(lambda: (menu.html, menu.buttons) != before)


async def test_the_result_shows_on_the_board_until_it_can_be_posted(stage, party):
    await party.rig(lots=party.state.lots[:1])
    board, fault = party.board, await refuse_a_message(party, "/top")
    for _ in range(3):
        await pass_on(party, board)
    await stage.until(lambda: buttons_for(board, intents.Rematch))
    await end_the_wait(party, fault)
    (result,) = (each for each in party.chat.messages if buttons_for(each, intents.Rematch))
    assert result.id > board.id


async def test_an_edit_that_is_refused_too_holds_everything_back(stage, party):
    board, calls = party.board, len(stage.telegram.calls)
    fault = await refuse_a_message(party, "/top", method=None)
    for person in party.people[:2]:
        await stage.telegram.press(person, board, move_buttons(board, "x")[0]).answered()
        await stage.until(lambda: stage.redis.exists(f"{stage.prefix}hold:{party.chat.id}"))
    await stage.pass_time(WAIT / 2)
    tried = [each.method for each in stage.writes_to(party.chat, calls)]
    assert tried == ["sendMessage", "editMessageText"]
    await end_the_wait(party, fault)
    assert party.mover is party.people[2]
