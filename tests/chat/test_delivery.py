"""Delivery when Telegram is slow, strict or broken."""

import pytest

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import readable, written
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents


async def press_unseen(party, person, move):
    """Without waiting for the board to follow."""
    button = buttons_for(party.board, intents.Play, move=written(move))[0]
    await party.telegram.press(person, party.board, button).answered()


async def test_quick_moves_cost_one_edit_that_shows_them_all(stage):
    party = await stage.party(4)
    await party.auction()
    edits = party.board.edits
    stage.telegram.inject("429", chat=party.chat, retry_after=60)

    for amount, person in zip((1, 2, 3, 5), party.people, strict=True):
        await press_unseen(party, person, Bid(amount))
    await stage.until(lambda: f"hold:{party.chat.id}" in stage.stored_keys)
    await stage.pass_time(62)
    await stage.settle()

    assert party.board.edits == edits + 1
    lines = readable(party.board.text).splitlines()
    for amount, person in zip((1, 2, 3, 5), party.people, strict=True):
        assert any(person.name in line and line.endswith(str(amount)) for line in lines)


async def test_a_429_delays_that_chat_alone_and_for_as_long_as_it_says(stage):
    flooded, calm = await stage.party(3), await stage.party(3)
    await flooded.auction()
    await calm.auction()
    calls = len(stage.telegram.calls)
    stage.telegram.inject("429", chat=flooded.chat, retry_after=40)

    await press_unseen(flooded, flooded.people[0], Bid(1))
    await stage.until(lambda: f"hold:{flooded.chat.id}" in stage.stored_keys)
    await press_unseen(flooded, flooded.people[1], Bid(2))
    stage.telegram.say(flooded.admin, flooded.chat, "/help")
    await press_unseen(calm, calm.people[0], Bid(1))
    await stage.until(lambda: calm.mover is calm.people[1])
    await stage.pass_time(20)
    assert len(stage.writes_to(flooded.chat, calls)) == 1

    await stage.pass_time(22)
    await stage.until(lambda: flooded.mover is flooded.people[2])


@pytest.mark.parametrize("method", ["editMessageText", "sendMessage"])
@pytest.mark.parametrize(
    "fault", ["5xx", "garbage", "garbage_after", "hang_before", "hang_after", "drop"]
)
async def test_a_sale_and_the_next_lot_arrive_despite(stage, fault, method):
    party = await stage.party(3)
    await party.auction()
    await stage.start(write_timeout=1)
    await party.move(party.mover, Pass())
    await party.move(party.mover, Pass())

    stage.telegram.inject(fault, method=method, chat=party.chat, times=2)
    await party.move(party.mover, Pass())
    await party.say(party.admin, "/board")

    assert stage.telegram.faults.struck[fault] == 2
    assert "Yacht" in party.board.text
    assert "Lot 2 of 16" in party.board.text
    await party.move(party.people[0], Bid(1))
    assert party.mover is party.people[1]


async def test_an_edit_that_may_have_landed_is_not_trusted(stage):
    await stage.start(first_retry=30)
    party = await stage.party(1)
    await party.lobby("society")
    before, opener = party.board.text, party.people[0]
    stage.telegram.inject("drop", method="editMessageText")

    stage.telegram.say(opener, party.chat, "/computer")
    await stage.until(lambda: f"hold:{party.chat.id}" in stage.stored_keys)
    remove = intents.button_data(intents.RemoveComputer(party.table_id))
    await stage.telegram.press(opener, party.board, remove).answered()
    await stage.pass_time(31)
    await stage.settle()

    assert party.board.text == before


async def test_a_delivery_that_a_dead_worker_held_is_taken_over(stage):
    await stage.start(lease=1000, default_turn=3600)
    party = await stage.party(3)
    await party.auction()
    stage.telegram.inject("hang_before", method="editMessageText")
    await press_unseen(party, party.mover, Bid(1))
    await stage.until(lambda: stage.telegram.faults.struck)
    # Death: the write is abandoned, and nothing is reported.
    await stage.service.dispatcher.pump.tasks.cancel()

    await stage.pass_time(900)
    assert party.mover is party.people[0]
    await stage.pass_time(101)
    await stage.until(lambda: party.mover is party.people[1])


async def test_the_result_arrives_in_words_where_pictures_are_forbidden(stage):
    party = await stage.party(2)
    stage.telegram.forbid_photos(party.chat)
    await party.begin("digits")
    result = await party.play()
    assert party.chat.messages[-1] is result


async def test_a_repeated_update_counts_once(stage):
    party = await stage.party(3)
    telegram, opener = stage.telegram, party.people[0]
    updates = [
        telegram.say(opener, party.chat, text) for text in ("/society", "/computer", "/rules")
    ]
    await stage.settle()
    updates.append(
        telegram.press(opener, party.board, buttons_for(party.board, intents.AddComputer)[0])
    )
    await stage.settle()
    messages = len(party.chat.messages)

    for update in updates:
        telegram.repeat(update)
    await stage.settle()

    assert (len(party.table.seats), len(party.chat.messages)) == (3, messages)


async def test_a_four_player_game_keeps_to_its_count_of_messages(stage):
    party = await stage.party(4)
    calls = len(stage.telegram.calls)
    await party.begin("society")
    moves = stage.service.courier.metrics.registry.get_sample_value
    await party.play()

    chats = [party.chat, *map(party.private, party.people)]
    written_in_all = sum(len(stage.writes_to(chat, calls)) for chat in chats)
    assert written_in_all <= moves("tgbot_moves_total", {"game": "society"}) + 4 * 16 + 15
    assert not move_buttons(party.last, "x")


@pytest.mark.parametrize("fault", ["429", "5xx"])
async def test_trouble_with_the_command_menu_holds_up_nothing_else(stage, fault):
    party = await stage.party(3)
    await party.auction()
    trouble = stage.telegram.inject(fault, method="setMyCommands", retry_after=900, times=None)
    stage.telegram.say(party.admin, party.chat, "/lang ru")
    await stage.until(lambda: stage.telegram.faults.struck)

    asked = stage.telegram.say(party.admin, party.chat, "/help")
    await press_unseen(party, party.mover, Bid(1))
    await stage.until(lambda: party.mover is party.people[1] and party.last.id > asked.id)

    trouble.lift()
    await stage.pass_time(901)
    await stage.settle()
    assert "игр" in str(stage.telegram.profile.menu(party.admin, party.chat))
