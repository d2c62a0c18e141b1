"""What may not be done is explained, and changes nothing."""

import pytest

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import RICH_HAND, explains, readable, says, written
from tgbot.games.digits.model import DigitsFault, Place
from tgbot.games.interface import Fault
from tgbot.games.society.model import Bid, Pass, SocietyFault
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.faults import TableFault

POOR_HAND = (7, 2)


@pytest.fixture
async def party(stage):
    party = await stage.party(3)
    await party.auction(RICH_HAND, POOR_HAND, RICH_HAND)
    return party


async def refused(party, person, message, button):
    """The pop-up, having checked that nothing was stored and nothing sent."""
    revision, calls = party.revision, len(party.telegram.calls)
    answer = await party.tap(person, message, button)
    assert party.revision == revision
    assert party.stage.writes_to(party.chat, calls) == []
    return answer


def button_for(message, move):
    return buttons_for(message, intents.Play, move=written(move))[0]


async def test_a_press_out_of_turn(party):
    answer = await refused(party, party.waiting, party.board, button_for(party.board, Bid(1)))
    assert explains(answer, Fault.NOT_YOUR_TURN)


@pytest.mark.parametrize("kind", [intents.Play, intents.Glance])
async def test_a_press_from_an_onlooker(party, kind):
    answer = await refused(party, party.admin, party.board, buttons_for(party.board, kind)[0])
    assert explains(answer, TableFault.NOT_SEATED)


async def test_a_double_tap_counts_once_even_when_the_turn_has_come_round(party):
    first, second, third = party.people
    old = button_for(party.board, Bid(5))
    for person, move in [(first, Bid(1)), (second, Bid(2)), (third, Bid(3))]:
        await party.move(person, move)
    assert explains(await refused(party, first, party.board, old), TableFault.ALREADY_MOVED)


async def test_a_press_on_an_earlier_auction(party):
    board, old = party.board, button_for(party.board, Bid(5))
    for person in party.people:
        await party.move(person, Pass())
    assert explains(await refused(party, party.mover, board, old), TableFault.OLD_PAGE)


async def test_the_next_player_can_use_a_lagging_board_but_not_bid_too_low(party):
    low, high = button_for(party.board, Bid(2)), button_for(party.board, Bid(5))
    await party.move(party.mover, Bid(3))

    answer = await refused(party, party.mover, party.board, low)
    assert explains(answer, SocietyFault.BID_TOO_LOW, 4, game="society")
    await party.tap(party.mover, party.board, high)
    assert party.state.calls[-1].amount == 5


async def test_a_bid_beyond_ones_money(party):
    await party.move(party.mover, Pass())
    answer = await refused(party, party.mover, party.board, move_buttons(party.board, "b")[-1])
    assert explains(answer, SocietyFault.BEYOND_MONEY, 9, game="society")


async def test_the_group_is_told_nothing_of_a_refused_typed_bid(party):
    await party.move(party.mover, Bid(3))
    poor, moves = party.mover, party.table.moves

    for typed, reason, numbers in [
        ("/bid 2", SocietyFault.BID_TOO_LOW, (4,)),
        ("/bid 10", SocietyFault.BEYOND_MONEY, (9,)),
    ]:
        assert await party.say(poor, typed) == []
        assert explains(party.hand(poor), reason, *numbers, game="society")
    assert party.table.moves == moves


async def test_with_no_private_chat_the_group_sees_the_same_of_any_typed_bid(stage):
    party = await stage.party(3, started=False)
    await party.auction(RICH_HAND, POOR_HAND, RICH_HAND)
    (to_accepted,) = await party.say(party.mover, "/bid 3")
    (to_refused,) = await party.say(party.mover, "/bid 10")

    assert (to_accepted.text, to_accepted.buttons) == (to_refused.text, to_refused.buttons)
    glance = await party.press(party.mover, intents.Glance)
    assert explains(glance, SocietyFault.BEYOND_MONEY, 9, game="society")


async def test_my_hand_is_a_pop_up_in_the_pressers_own_language(party):
    poor = party.people[1]
    await party.whisper(poor, "/lang fa")
    answer = await refused(party, poor, party.board, buttons_for(party.board, intents.Glance)[0])
    assert answer.alert
    assert all(digit in answer.text for digit in "۷۲۹")


@pytest.mark.parametrize(
    "data",
    [
        "",
        "x",
        '"m"',
        '"o","chess"',
        '"L","xx"',
        '"T",1',
        '"R","cheat",true',
        '"r","chess",60,0,"",0',
        "[" * 64,
        '"j","../../x"',
    ],
)
async def test_unknown_button_data(party, data):
    assert says(await refused(party, party.mover, party.board, data), notices.UNKNOWN_BUTTON)


@pytest.mark.parametrize(
    "move", [["b", -1], ["b", 10**30], ["b", "7"], ["p", [15]], ["c", 0], [], None, {"b": 1}]
)
async def test_a_forged_move(party, move):
    data = intents.button_data(intents.Play(party.table_id, 1, 0, move))
    assert (await refused(party, party.mover, party.board, data)).text


async def test_a_button_copied_to_another_group_seats_nobody(stage):
    party, strangers = await stage.party(1), await stage.party(1)
    await party.lobby("society")
    data = buttons_for(party.board, intents.Join)[0]
    answer = await refused(party, strangers.people[0], strangers.last, data)
    assert explains(answer, TableFault.NOT_SEATED)


async def test_the_boards_cards_belong_to_the_mover(stage):
    party = await stage.party(2)
    await party.deal()
    card = button_for(party.board, Place(0))

    assert explains(await refused(party, party.waiting, party.board, card), Fault.NOT_YOUR_TURN)
    assert "5 _ _ _" in readable((await party.tap(party.mover, party.board, card)).text)
    again = await refused(party, party.mover, party.board, card)
    assert explains(again, DigitsFault.ALREADY_PLACED, game="digits")


async def test_a_refused_press_stays_refused_when_it_is_delivered_again(stage, party):
    early = stage.telegram.press(party.people[1], party.board, button_for(party.board, Bid(2)))
    await early.answered()
    await party.move(party.mover, Bid(1))

    await stage.start()
    stage.telegram.repeat(early)
    await stage.settle()
    assert party.table.moves == 1


@pytest.mark.parametrize("app_language", ["ru", "de"])
async def test_an_onlooker_is_told_in_the_language_of_the_tables_group(stage, party, app_language):
    await party.say(party.admin, "/lang fa")
    onlooker = stage.telegram.add_person("Guest", language_code=app_language)
    answer = await party.press(onlooker, intents.Glance)
    assert explains(answer, TableFault.NOT_SEATED, language="fa")
