"""A group whose talk the bot cannot see."""

import pytest

from tests.support.players import buttons_for
from tgbot.games.digits.model import Place
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents


async def playing(stage, kind):
    party = await stage.party(3, kind=kind)
    await party.auction()
    return party


def talk(party, messages=30):
    for _ in range(messages):
        assert party.telegram.say(party.admin, party.chat, "hello").update is None


def posts(party, since):
    return [
        each for each in party.stage.writes_to(party.chat, since) if each.method == "sendMessage"
    ]


def is_in_sight(party):
    return party.chat.messages[-1] is party.board


@pytest.mark.parametrize("kind", ["group", "supergroup", "forum"])
async def test_a_mover_who_does_not_answer_gets_the_board_back_silently(stage, kind):
    party = await playing(stage, kind)
    buried = party.board
    talk(party)
    await stage.skip(13)
    assert not is_in_sight(party)
    await stage.skip(3)
    assert (is_in_sight(party), party.board.silent) == (True, True)
    assert buried not in party.chat.messages


@pytest.mark.parametrize("kind", ["supergroup", "forum"])
async def test_that_goes_on_while_the_ids_show_talk(stage, kind):
    party = await playing(stage, kind)
    for _ in range(8):
        talk(party)
        await stage.skip(16)
        assert is_in_sight(party)
        await party.move(party.mover, Pass())


async def test_amid_talk_a_move_is_shown_at_the_bottom_for_the_same_one_write(stage):
    party = await playing(stage, "supergroup")
    talk(party)
    await stage.skip(16)
    talk(party)
    await stage.skip(5)
    calls = len(stage.telegram.calls)
    await party.move(party.mover, Bid(1))
    assert (is_in_sight(party), len(stage.writes_to(party.chat, calls))) == (True, 1)

    # When the talk has ended, so does that.
    posted = []
    for _ in range(30):
        calls = len(stage.telegram.calls)
        await stage.skip(10)
        await party.move(party.mover, Pass())
        posted.append(len(posts(party, calls)))
    assert (posted[0], sum(posted[20:])) == (1, 0)


@pytest.mark.parametrize("kind", ["group", "supergroup"])
async def test_a_quiet_group_gets_three_more_messages_however_busy_the_bot_is(stage, kind):
    party = await playing(stage, kind)
    elsewhere = await stage.party(1)
    calls, first_id = len(stage.telegram.calls), party.board.id
    for _ in range(10):
        talk(elsewhere)
        await stage.skip(20)
        await party.move(party.mover, Pass())
    assert len(posts(party, calls)) == 3
    assert (party.board.id - first_id > 3) == (kind == "group")


async def test_talk_that_begins_late_is_found_by_the_reminder(stage):
    party = await playing(stage, "supergroup")
    for _ in range(3):
        await stage.skip(20)
        await party.move(party.mover, Pass())
    talk(party)
    await stage.skip(31)
    await party.move(party.mover, Pass())
    talk(party)
    await stage.skip(16)
    assert is_in_sight(party)


async def test_the_board_stays_put_under_someone_who_is_placing_cards(stage):
    party = await stage.party(2, kind="supergroup")
    await party.deal()
    board = party.board
    for position in range(4):
        await stage.skip(10)
        await party.move(party.mover, Place(position))
    assert party.board is board


async def test_it_is_not_lifted_for_someone_who_plays_in_private(stage):
    party = await playing(stage, "supergroup")
    await party.play_in_private(party.mover)
    calls = len(stage.telegram.calls)
    await stage.skip(20)
    assert not posts(party, calls)


async def test_a_slow_table_does_not_follow_the_talk_all_day(stage):
    await stage.start(default_turn=12 * 3600)
    party = await stage.party(3, kind="supergroup", started=False)
    await party.auction()
    await stage.skip(121)
    calls = len(stage.telegram.calls)
    for _ in range(5):
        talk(party)
        await stage.skip(60)
    assert not posts(party, calls)


@pytest.mark.parametrize("kind", [intents.ShowActions, intents.PostBoard, intents.Show])
async def test_a_bystander_who_keeps_pressing_is_not_answered_with_a_post_each_time(stage, kind):
    party = await playing(stage, "supergroup")
    old = party.board
    wish = intents.Show("settings") if kind is intents.Show else kind(party.table_id)
    calls = len(stage.telegram.calls)
    answers = [await party.tap(party.admin, old, intents.button_data(wish)) for _ in range(10)]
    asked_for = [call for call in posts(party, calls) if "Lot 1" not in call.params["text"]]
    assert len(posts(party, calls) if kind is intents.PostBoard else asked_for) == 2
    assert answers[-1].text
    assert buttons_for(party.board, intents.Play)


async def test_talk_is_remembered_only_where_a_table_is(stage):
    idle, busy = await stage.party(3), await playing(stage, "supergroup")
    for party in (idle, busy):
        await party.say(party.admin, "/help")
    await stage.settle()
    assert [chat for chat, _ in stage.service.courier.chatter._seen] == [busy.chat.id]
