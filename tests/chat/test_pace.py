"""What is written, where, and whether it rings."""

import time
from functools import partial

import pytest

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import RICH_HAND, readable, says
from tgbot.games.society.model import AlwaysPay, Bid, Limit, Pass, PaySuggested, Withdraw
from tgbot.i18n.language import LANGUAGES
from tgbot.reception import intents

WILL_PASS = "I will pass for you when your turn comes. The ↩️ button takes that back too."


@pytest.fixture
async def party(stage):
    party = await stage.party(3)
    await party.auction()
    return party


def ringing(stage):
    chats = stage.telegram.chats.values()
    return [each for chat in chats for each in chat.messages if each.from_bot and not each.silent]


async def test_a_run_of_computers_is_one_write_and_only_the_result_rings(stage):
    party = await stage.party(1)
    await party.begin("society", computers=6)
    for _ in range(5):
        calls = len(stage.telegram.calls)
        await party.move(party.mover, Pass())
        await stage.until(lambda: party.table.state.turn == 0)
        await stage.settle()
        assert len(stage.writes_to(party.chat, calls)) == 1
    result = await party.play()
    assert ringing(stage) == [result]


async def test_with_nothing_left_to_decide_the_result_follows_at_once(stage):
    party = await stage.party(1)
    await party.begin("society", computers=2)
    await stage.until(lambda: party.mover)
    calls = len(stage.telegram.calls)
    await party.rig(hands=((), RICH_HAND, RICH_HAND), turn=1, calls=())
    first, *_ = await stage.until(lambda: stage.writes_to(party.chat, calls))
    assert "the result" in first.params["text"]


async def test_earlier_sales_are_folded_under_the_last(party):
    await party.rig(always_paying=(0,))
    for _ in range(3):
        for move in (Bid(1), Pass(), Pass()):
            await party.move(party.mover, move)
    (quote,) = (each for each in party.board.entities if each["type"] == "expandable_blockquote")
    folded = party.board.text.encode("utf-16-le")[2 * quote["offset"] :][: 2 * quote["length"]]
    folded = folded.decode("utf-16-le")
    assert "Anna buys for" in readable(folded)
    assert readable(folded).splitlines()[-2].startswith("🛥️ ⭐8 · Anna: 1")


async def test_an_order_from_the_board_costs_no_write_and_acts_in_turn(stage, party):
    first, second, third = party.people
    calls = len(stage.telegram.calls)
    answer = await party.move(second, Limit(16))
    assert says(answer, "I bid for you on this lot, up to {limit}.", limit=16)
    assert says(await party.move(third, Pass()), WILL_PASS)
    assert [each.method for each in stage.telegram.calls[calls:]].count("editMessageText") == 0

    await party.move(first, Bid(5))
    assert {call.seat: call.amount for call in party.state.calls} == {0: 5, 1: 6, 2: None}
    await party.move(second, Withdraw())
    await party.move(first, Bid(7))
    assert party.mover is second


async def test_typed_orders(party):
    first, second, third = party.people
    (warning,) = await party.say(second, "/limit ۹")
    assert "Everyone can read" in warning.text
    assert warning.buttons[0][0].url
    (answer,) = await party.say(third, "/pass")
    assert says(answer, WILL_PASS)
    (hand,) = await party.whisper(second, "/limit 12")
    assert says(hand, "I bid for you on this lot, up to {limit}.", limit=12)
    await party.move(first, Bid(10))
    assert party.state.calls[1].amount == 11


async def test_paying_from_the_board_shows_the_cards_and_can_be_left_to_the_bot(party):
    buyer = party.mover
    for move in (Bid(5), Pass(), Pass()):
        await party.move(party.mover, move)
    answer = await party.move(buyer, PaySuggested())
    assert (answer.alert, readable(answer.text)) == (True, "You pay 5")
    for move in (Bid(3), Pass(), Pass(), AlwaysPay(True), Bid(10), Pass(), Pass()):
        await party.move(party.mover, move)
    assert [sale.paid for sale in party.state.sales] == [(5,), (3,), (10,)]


async def test_a_game_goes_on_in_the_hands_while_the_group_takes_no_write(stage, party):
    for person in party.people:
        await party.play_in_private(person)
    stage.telegram.inject("429", chat=party.chat, retry_after=600)
    for page in (1, 2, 3):
        for person in party.people:
            hand = party.hand(person)
            await stage.until(partial(buttons_for, hand, intents.Play, page=page))
            await stage.telegram.press(person, hand, move_buttons(hand, "x")[0]).answered()
    assert len(party.state.sales) == 3
    assert "Lot 1 of 16" in party.board.text


async def test_the_hand_follows_the_bidding_only_while_its_owner_plays_there(stage, party):
    first, second, third = party.people
    calls = len(stage.telegram.calls)
    await party.move(first, Bid(1), await party.play_in_private(first))
    await party.move(second, Bid(2))
    assert "Highest bid: 2, Борис" in readable(party.hand(first).text)
    assert not stage.writes_to(party.private(second), calls)

    await party.move(third, Bid(3))
    await party.move(first, Bid(4))
    calls = len(stage.telegram.calls)
    await party.move(second, Bid(5))
    assert not stage.writes_to(party.private(first), calls)


async def test_a_hand_shows_no_lot_but_the_present_one(party):
    first = party.mover
    old_bid = move_buttons(await party.play_in_private(first), "b")[0]
    for person in party.people:
        await party.move(person, Pass())
    for hand in map(party.hand, party.people):
        assert ("Yacht" in hand.text, buttons_for(hand, intents.Play)) == (False, [])

    await party.tap(first, party.hand(first), old_bid)
    assert party.state.calls == ()
    assert "Lot 2 of 16" in party.hand(first).text


async def test_the_hand_marks_what_it_pays_exactly(stage):
    party = await stage.party(3)
    await party.auction((10, 3, 1), RICH_HAND, RICH_HAND)
    bids = move_buttons(await party.play_in_private(party.mover), "b")
    assert [bid.text for bid in bids if bid.style] == ["1", "3", "10"]


@pytest.mark.parametrize("seconds", [0, 3600])
@pytest.mark.parametrize("started", [True, False])
async def test_on_a_slow_clock_the_mover_is_called_at_once(stage, seconds, started):
    await stage.start(default_turn=seconds)
    party = await stage.party(3, started=started)
    await party.auction()
    await stage.skip(1)
    before = ringing(stage)

    await party.move(party.mover, Bid(1))
    await stage.skip(61)
    (call,) = (each for each in ringing(stage) if each not in before)
    assert call is (party.hand(party.mover) if started else party.board)
    assert move_buttons(call, "b")


async def test_a_call_that_cannot_be_made_in_private_is_made_in_the_group(stage):
    await stage.start(default_turn=0)
    party = await stage.party(3)
    await party.auction()
    stage.telegram.block(party.people[1])
    await party.move(party.mover, Bid(1))
    await stage.skip(61)
    assert party.board in ringing(stage)


async def test_a_lively_game_with_no_clock_does_not_ring_at_each_turn(stage):
    await stage.start(default_turn=0)
    party = await stage.party(3)
    await party.auction()
    for amount in (1, 2, 3):
        await party.move(party.mover, Bid(amount))
    calls = len(stage.telegram.calls)
    for amount in (4, 5, 6):
        await stage.skip(5)
        await party.move(party.mover, Bid(amount))
    assert "sendMessage" not in [call.method for call in stage.telegram.calls[calls:]]


async def test_the_deadline_is_a_moment_that_a_new_post_keeps(stage, party):
    def deadline():
        return next(each["unix_time"] for each in party.board.entities if "unix_time" in each)

    began = time.time()
    await party.move(party.mover, Bid(1))
    first = deadline()
    assert began + 58 <= first <= time.time() + 61
    stage.skipped += 20
    await party.say(party.admin, "/board")
    # Only the bot's clock has skipped, not Telegram's.
    assert abs(deadline() - (first - 20)) <= 3


async def test_a_board_buried_by_talk_that_the_bot_cannot_see_is_posted_again(stage):
    party = await stage.party(3, kind="supergroup")
    await party.auction()
    buried = party.board
    for _ in range(8):
        stage.telegram.say(party.admin, party.chat, "hello")
    await party.say(party.mover, "/bid 1")
    assert party.chat.messages[-1] is party.board
    assert (buried in party.chat.messages, party.board.silent) == (False, True)


async def test_replies_that_have_had_to_wait_share_a_message(stage, party):
    stage.telegram.inject("429", chat=party.chat, retry_after=5)
    for person, command in zip(
        [*party.people, party.admin], ("top", "me", "begin", "lang"), strict=True
    ):
        stage.telegram.say(person, party.chat, f"/{command}")
    await stage.telegram.acknowledged()
    await stage.until(lambda: f"hold:{party.chat.id}:new" in stage.stored_keys)
    await stage.until(lambda: not stage.redis.hlen(stage.prefix + "leases"))
    await stage.pass_time(7)
    await stage.settle()
    (shared,) = (each for each in party.chat.messages if says(each, "Standings"))
    for sentence in (
        "You have not finished a game in this group yet.",
        "This game has already begun.",
    ):
        assert says(shared, sentence)
    assert buttons_for(shared, intents.SetLanguage)


async def test_the_rules_at_a_table_take_none_of_the_groups_allowance(stage):
    party = await stage.party(3)
    await party.lobby("society")
    calls = len(stage.telegram.calls)
    answer = await party.press(party.people[1], intents.Show, menu="rules")
    assert answer.alert
    assert "poorest" in answer.text
    assert "secret money cards" in party.hand(party.people[1]).text
    assert not stage.writes_to(party.chat, calls)


async def test_the_bot_describes_itself_in_each_language(stage):
    await stage.start()
    profile = stage.telegram.profile
    await stage.until(lambda: len(profile.short_descriptions) > len(LANGUAGES))
    assert len({profile.descriptions[code] for code in LANGUAGES}) == len(LANGUAGES)
