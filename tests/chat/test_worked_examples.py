"""The examples in the rules, played through the chat."""

import pytest

from tests.support.players import intent_of, move_buttons
from tests.support.stage import RICH_HAND, readable
from tgbot.games.digits.model import Arrange, BackTo, Confirm, Place
from tgbot.games.society.model import Bid, Pass, Pay, PaySuggested
from tgbot.reception import intents


async def second_player_buys_for_8(stage, hand):
    party = await stage.party(4)
    await party.auction(RICH_HAND, hand, RICH_HAND, RICH_HAND)
    banker, second, third, fourth = party.people
    auction = party.board
    for person, move in [
        (banker, Bid(3)),
        (second, Bid(5)),
        (third, Pass()),
        (fourth, Bid(7)),
        (banker, Pass()),
        (second, Bid(8)),
        (fourth, Pass()),
    ]:
        assert party.mover is person
        await party.move(person, move)
    return party, auction


@pytest.mark.parametrize(("hand", "paid"), [((10, 5, 3), (5, 3)), ((10, 5, 4), (10,))])
async def test_the_only_way_to_pay_is_paid_at_once(stage, hand, paid):
    party, auction = await second_player_buys_for_8(stage, hand)

    (sale,) = party.state.sales
    assert (sale.buyer, sale.price, sale.paid) == (1, 8, paid)
    announced = readable(auction.text)
    assert "Yacht" in announced
    assert "Борис" in announced
    assert " + ".join(map(str, paid)) in announced
    assert party.board is auction


@pytest.mark.parametrize(
    ("hand", "ways"), [((12, 10), [[10], [12]]), ((6, 5, 4), [[5, 4], [6, 4], [6, 5]])]
)
async def test_the_buyer_chooses_in_private_among_several_ways(stage, hand, ways):
    party, _ = await second_player_buys_for_8(stage, hand)
    buyer = party.people[1]

    assert [intent_of(way).move[1] for way in move_buttons(party.hand(buyer), "p")] == ways
    assert not move_buttons(party.board, "p")
    await party.move(buyer, Pay(tuple(ways[-1])), party.hand(buyer))

    assert list(party.state.sales[0].paid) == ways[-1]
    assert not move_buttons(party.hand(buyer), "p")


async def test_the_board_pays_the_suggested_way(stage):
    party, _ = await second_player_buys_for_8(stage, (12, 10))
    await party.move(party.people[1], PaySuggested())
    assert party.state.sales[0].paid == (10,)


async def test_more_shows_every_way_to_pay(stage):
    party, _ = await second_player_buys_for_8(stage, (8, 7, 6, 5, 4, 3, 2, 1))
    buyer, offered = party.people[1], set()
    for _ in range(6):
        offered |= {tuple(intent_of(way).move[1]) for way in move_buttons(party.hand(buyer), "p")}
        await party.press(buyer, intents.Browse, party.hand(buyer))
    assert offered == {(8,), (7, 1), (6, 2), (5, 3), (5, 2, 1), (4, 3, 1)}


@pytest.mark.parametrize(
    ("language", "sums"),
    [
        ("ru", ["5278 − 4239 = 1039", "9324 − 8631 = 693"]),
        ("fa", ["۵۲۷۸ − ۴۲۳۹ = ۱۰۳۹", "۹۳۲۴ − ۸۶۳۱ = ۶۹۳"]),
    ],
)
async def test_the_two_sides_read_the_centre_in_opposite_directions(stage, language, sums):
    party = await stage.party(2, language)
    await party.deal((5, 8, 7, 2), (3, 8, 6, 10))
    near, far = party.people
    first_round = party.board
    edits = first_round.edits

    for position in (0, 3, 2, 1):
        await party.move(near, Place(position))
    assert first_round.edits == edits
    await party.move(near, Confirm())
    for position in (1, 2, 0, 3):
        await party.move(far, Place(position), party.hand(far))
    await party.move(far, Arrange(8631), party.hand(far))

    assert [tally.score for tally in party.state.tallies] == [1039, 693]
    assert all(each in readable(first_round.text) for each in sums)
    assert party.board is first_round


async def test_a_number_arranged_ahead_can_change_until_the_turn_comes(stage):
    party = await stage.party(3)
    await party.deal()
    first, second, third = party.people

    await party.whisper(second, "8752")
    await party.move(second, BackTo(3), party.hand(second))
    await party.whisper(second, "2578")
    assert "2578" not in party.board.text
    await party.say(first, "/number 5278")

    assert [play.number for play in party.state.plays] == [5278, 2578]
    assert party.mover is third


async def test_a_closer_number_is_pointed_out_in_private_alone(stage):
    party = await stage.party(2)
    await party.deal()
    await party.say(party.mover, "/number 8752")

    assert "5278" in party.hand(party.people[0]).text
    assert not any("5278" in message.text for message in party.chat.messages)
