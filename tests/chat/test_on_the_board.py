"""Someone who plays only on the group's board knows what a tap will do, and what it did."""

import pytest

from tests.support.players import buttons_for, move_buttons, newest_with
from tests.support.stage import RICH_HAND, explains, readable
from tgbot.games.digits.model import Confirm, DigitsFault, Hint, Place, TakeBack
from tgbot.games.society.model import (
    AlwaysPay,
    Bid,
    Limit,
    NextWay,
    Pass,
    PayShown,
    SocietyFault,
    Withdraw,
)
from tgbot.reception import intents


@pytest.fixture
async def party(stage):
    return await stage.party(3, started=False)


async def test_a_bid_says_what_it_would_really_cost(party):
    await party.auction((15, 15, 13, 12, 1, 0), RICH_HAND, RICH_HAND)
    bidder = party.mover
    before = await party.press(bidder, intents.Glance)
    assert "A bid of 2–3, 5, 10 costs you 12" in readable(before.text)
    answer = await party.move(bidder, Bid(2))
    assert (answer.alert, "costs you 12" in answer.text) == (True, True)
    after = await party.press(bidder, intents.Glance)
    assert "A bid of 2 costs you 12" in readable(after.text)
    assert "costs" not in (await party.move(party.mover, Bid(3))).text


async def test_a_buyer_chooses_how_to_pay_and_the_group_sees_nothing_of_it(stage, party):
    await party.auction((5, 4, 3, 2, 1), RICH_HAND, RICH_HAND)
    buyer = party.mover
    for move in (Bid(5), Pass(), Pass()):
        await party.move(party.mover, move)
    calls = len(stage.telegram.calls)
    assert explains(await party.move(buyer, PayShown()), SocietyFault.NO_WAY_SHOWN, game="society")
    assert "4 + 1" not in (await party.move(party.waiting, NextWay())).text
    shown = [readable((await party.move(buyer, NextWay())).text) for _ in range(2)]
    assert "💳 pays: 4 + 1 (way 2 of 3)" in shown[0]
    assert "💳 pays: 3 + 2 (way 3 of 3)" in shown[1]
    assert not stage.writes_to(party.chat, calls)

    await party.move(buyer, PayShown())
    assert (party.state.sales[0].paid, party.state.way_shown) == ((3, 2), None)


async def test_the_board_shows_what_each_has_spent_and_how_the_last_lot_went(party):
    await party.auction(RICH_HAND, RICH_HAND, (15, 15))
    for move in (Bid(1), Bid(3), Bid(5), Pass(), Pass()):
        await party.move(party.mover, move)
    lines = readable(party.board.text).splitlines()
    assert {"🔨 Борис: 3, Anna: 1", "سارا ⭐8 💸15", "Борис ⭐0 💸0"} <= set(lines)


async def test_each_undo_takes_back_only_what_it_names(party):
    await party.auction()
    buyer = party.mover
    for move in (Bid(5), Pass(), Pass(), AlwaysPay(True), Bid(1)):
        await party.move(party.mover, move)
    await party.move(buyer, Limit(2))
    assert "limit is dropped" in (await party.move(buyer, Withdraw())).text
    assert explains(await party.move(buyer, Withdraw()), SocietyFault.NO_ORDER, game="society")
    assert party.state.always_paying == (0,)

    await party.press(buyer, intents.ShowActions)
    for _ in range(2):
        await party.move(party.mover, Pass())
    await party.press(buyer, intents.Prefer)
    assert party.state.always_paying == ()


async def test_undo_takes_back_one_card_and_coaching_waits_to_be_closed(party):
    await party.deal()
    mover = party.mover
    for move in (Place(1), Place(2), Place(0), TakeBack()):
        answer = await party.move(mover, move)
    assert readable(answer.text) == "Your number: 8 7 _ _"
    for move in (Place(0), Place(3), Confirm()):
        answer = await party.move(mover, move)
    assert (answer.alert, "5278 would be even closer" in answer.text) == (True, True)


async def test_there_are_no_hints_where_people_compete(stage, party):
    await party.deal()
    assert not move_buttons(party.board, "h")
    sent_earlier = intents.button_data(intents.Play(party.table_id, 1, 0, Hint()))
    answer = await party.tap(party.mover, party.board, sent_earlier)
    assert explains(answer, DigitsFault.NO_HINTS, game="digits")

    alone = await stage.party(1)
    await alone.begin("digits", computers=1)
    await stage.until(lambda: alone.mover)
    assert "Begin with" in (await alone.move(alone.mover, Hint())).text


async def test_namesakes_keep_their_labels_from_the_lobby_to_the_standings(stage):
    party = await stage.party(3, names=("Anna", "Борис", "Anna"))
    await party.lobby("digits")
    lines = readable(party.board.text).splitlines()
    labels = [line.removeprefix("👤 ") for line in lines if line.startswith("👤 Anna")]
    assert len(set(labels)) == 2
    await party.press(party.people[0], intents.Begin)
    await party.play()
    for person, label in zip(party.people[::2], labels, strict=True):
        assert f"📈 {label}" in readable((await party.say(person, "/me"))[0].text)
        assert f"{label}: " in readable((await party.say(person, "/top"))[0].text)


async def test_the_winner_is_named_first_and_a_rematch_calls_those_who_played(party):
    await party.begin("digits")
    result = await party.play()
    assert readable(result.text).splitlines()[0].endswith(" wins!")

    first, second, third = party.people
    await party.press(first, intents.Rematch)
    lobby = newest_with(party.chat, intents.Begin)

    def called():
        return [entity["user"]["id"] for entity in lobby.entities if "user" in entity]

    assert (lobby.silent, called()) == (False, [second.id, third.id])
    await party.press(second, intents.Join)
    assert called() == [third.id]


async def test_a_lobbys_options_are_under_one_button_and_anyone_can_still_join(party):
    await party.lobby("society")
    assert not buttons_for(party.board, intents.TableRule | intents.TableClock)
    await party.press(party.admin, intents.ShowOptions)
    assert not buttons_for(party.board, intents.TableRule)
    await party.press(party.people[0], intents.ShowOptions)
    await party.press(party.people[0], intents.TableClock, seconds=120)
    await party.press(party.people[0], intents.AddComputer, level="hard")
    await party.press(party.admin, intents.Join)
    await party.press(party.people[0], intents.Begin)
    assert (party.table.options.turn_seconds, len(party.table.seats)) == (120, 5)


async def test_a_hand_counts_down_only_in_the_language_of_the_app(stage):
    party = await stage.party(3, language="ru")
    for person in party.people:
        person.language_code = "ru"
    await party.whisper(party.people[0], "/lang fa")
    await party.auction()
    hands = [await party.play_in_private(person) for person in party.people[:2]]
    forms = [
        each["date_time_format"] for hand in hands for each in hand.entities if "unix_time" in each
    ]
    assert forms == ["T", "r"]


async def test_a_typed_bid_that_would_cost_more_is_answered_in_the_hand(stage):
    party = await stage.party(3)
    await party.auction((15, 15, 13, 12, 1, 0), RICH_HAND, RICH_HAND)
    bidder = party.mover
    assert await party.say(bidder, "/bid 2") == []
    assert "costs you 12" in party.hand(bidder).text


async def test_a_namesake_keeps_her_sign_when_the_other_has_left_or_not_yet_come(stage):
    party = await stage.party(3, names=("Anna", "Борис", "Anna"))
    first, _, other = party.people
    await party.lobby("digits")
    label = readable(party.board.text).partition("👤 ")[2].splitlines()[0]
    await party.press(first, intents.Begin)
    await party.say(other, "/leave")
    assert f"{label}: " in readable(party.board.text)
    await party.play()
    await party.press(first, intents.Rematch)
    assert f"👤 {label}" in readable(party.board.text)
