from collections import Counter

import pytest
from msgspec.structs import replace

from tests.games.playing import after, every_setup, make, play, states
from tests.games.society_table import GAME, RICH, said, table
from tgbot.games.interface import Fault, Refusal
from tgbot.games.society.model import (
    EQUAL_HANDS,
    LUXURY_POINTS,
    MONEY_DECK,
    SHORT_GAME,
    Bid,
    Call,
    Pass,
    Pay,
    PaySuggested,
    Sale,
    SocietyFault,
)


def choosing():
    """Seat 0 has bought for 8, and may pay with its 12 or its 10."""
    return said(table((12, 10), RICH, RICH), 8, "pass", "pass")


def test_the_decks():
    assert len(MONEY_DECK) == 40
    copies = {0: 4} | dict.fromkeys(range(1, 7), 3) | dict.fromkeys(range(7, 16), 2)
    assert Counter(MONEY_DECK) == copies
    assert LUXURY_POINTS == (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10)


@every_setup("society")
def test_the_deal(setup):
    deck = Counter(MONEY_DECK * (1 if setup.players == 3 else 2))
    equal = EQUAL_HANDS in setup.rules
    deals = [setup.start(seed) for seed in range(20)]
    for state in deals:
        assert [len(hand) for hand in state.hands] == [11] * setup.players
        assert (len(set(state.hands)) == 1) == equal
        assert Counter(sum(state.hands[:1] if equal else state.hands, ())) <= deck
        assert len(set(state.lots)) == len(state.lots) == (8 if SHORT_GAME in setup.rules else 16)
    assert len({state.lots for state in deals}) == len(deals)


@every_setup("society")
def test_cards_are_conserved_and_the_banker_keeps_nothing(setup):
    for seed in range(3):
        history = states(play(setup, seed))
        first = history[0]
        for state in history:
            assert state.banker == first.banker
            assert tuple(sale.luxury for sale in state.sales) == first.lots[: len(state.sales)]
            for seat, hand in enumerate(state.hands):
                paid = [card for sale in state.sales if sale.buyer == seat for card in sale.paid]
                assert Counter([*hand, *paid]) == Counter(first.hands[seat])
        assert all(sum(sale.paid) >= sale.price and 0 not in sale.paid for sale in state.sales)


def test_the_four_player_example():
    state = table(RICH, RICH, RICH, RICH)
    speakers = []
    for call in (3, 5, "pass", 7, "pass", 8, "pass"):
        speakers.append(GAME.awaited(state))
        state = said(state, call)
    assert speakers == [0, 1, 2, 3, 0, 1, 3]
    assert state.sales == (Sale(1, state.lots[0], buyer=1, price=8, paid=(5, 3)),)
    buyer = GAME.view(state).players[1]
    assert (buyer.luxuries, buyer.points, buyer.card_count) == (state.lots[:1], 5, 4)


def test_the_banker_opens_every_auction_and_a_pass_holds_for_one():
    state = table(RICH, RICH, RICH, banker=2)
    assert state.turn == 2
    state = said(state, "pass", 1, 2)
    assert state.turn == 0
    assert said(state, 3, "pass").turn == 2


def test_a_bid_runs_from_one_above_the_last_to_all_ones_money():
    state = table(RICH, (4, 2), RICH)
    assert GAME.legal_moves(state, 0) == [Pass(), *map(Bid, range(1, 45))]
    assert GAME.legal_moves(said(state, 4), 1) == [Pass(), Bid(5), Bid(6)]


@pytest.mark.parametrize(
    ("calls", "seat", "move", "refusal"),
    [
        ((), 0, Bid(0), Refusal(SocietyFault.BID_TOO_LOW, (1,))),
        ((3,), 1, Bid(3), Refusal(SocietyFault.BID_TOO_LOW, (4,))),
        ((), 0, Bid(23), Refusal(SocietyFault.BEYOND_MONEY, (22,))),
        ((), 1, Pass(), Refusal(Fault.NOT_YOUR_TURN)),
        ((), 0, PaySuggested(), Refusal(SocietyFault.NOTHING_TO_PAY)),
        ((8, "pass", "pass"), 0, Pass(), Refusal(SocietyFault.MUST_PAY)),
        ((8, "pass", "pass"), 0, Pay((12, 10)), Refusal(SocietyFault.WRONG_PAYMENT)),
        ((8, "pass", "pass"), 0, Pay((8,)), Refusal(SocietyFault.WRONG_PAYMENT)),
        ((8, "pass", "pass"), 1, PaySuggested(), Refusal(Fault.NOT_YOUR_TURN)),
    ],
)
def test_a_refusal_says_why(calls, seat, move, refusal):
    assert GAME.apply(said(table((12, 10), RICH, RICH), *calls), seat, move) == refusal


def test_a_luxury_nobody_bids_for_is_withdrawn():
    state = said(table(RICH, RICH, RICH), "pass", "pass", "pass")
    assert state.sales == (Sale(1, state.lots[0]),)
    assert [player.points for player in GAME.view(state).players] == [0, 0, 0]


def test_the_last_to_speak_buys_with_one_bid():
    (sale,) = said(table(RICH, RICH, RICH), "pass", "pass", 3).sales
    assert (sale.buyer, sale.price, sale.paid) == (2, 3, (3,))


@pytest.mark.parametrize("nothing", [(), (0, 0)])
def test_a_player_with_no_money_only_watches_even_as_banker(nothing):
    state = said(table((3, *nothing), RICH, RICH), 3, "pass", "pass")
    assert GAME.view(state).players[0].broke
    assert state.turn == 1
    assert said(state, 1, 2).turn == 1


def test_a_player_too_poor_to_raise_is_still_asked():
    assert GAME.legal_moves(said(table(RICH, (2,), RICH), 9), 1) == [Pass()]


def test_with_several_ways_the_buyer_chooses():
    state = choosing()
    assert (state.sales, GAME.view(state).paying) == ((), True)
    assert GAME.hand(state, 0).ways == ((10,), (12,))
    assert after(GAME, state, Pay((12,))).hands[0] == (10,)
    assert after(GAME, state, PaySuggested()).hands[0] == (12,)


def test_when_time_runs_out_a_bidder_passes_and_a_buyer_pays_the_suggested_way():
    assert GAME.time_out(table(RICH, RICH, RICH)).state.calls == (Call(0, None, timed_out=True),)
    assert GAME.time_out(choosing()) == make(GAME, choosing(), Pay((10,)))


def test_the_game_ends_with_the_last_luxury_and_everyone_shows_their_money():
    state = table(RICH, (9, 1), (7,), points=(5,))
    assert [player.money for player in GAME.view(state).players] == [None] * 3
    state = said(state, 3, "pass", "pass")
    assert [player.money for player in GAME.view(state).players] == [41, 10, 7]
    assert GAME.result(state).winners == (0,)


def test_the_game_ends_once_nobody_has_money():
    state = table((1,), (1, 0), (1,), points=(1, 2, 3, 4, 5))
    state = said(state, 1, "pass", "pass", 1, "pass", 1)
    assert len(state.sales) == 3
    assert GAME.result(state).winners == ()


@pytest.mark.parametrize(
    ("money", "points", "winners", "places"),
    [
        pytest.param((1, 5, 9), (10, 6, 4), (1,), (2, 0, 1), id="the poorest is out"),
        pytest.param((1, 1, 9), (10, 6, 1), (2,), (1, 1, 0), id="so are all equally poorest"),
        pytest.param((1, 5, 9), (2, 6, 6), (2,), (2, 1, 0), id="on equal points, more money"),
        pytest.param((1, 5, 5), (2, 6, 6), (1, 2), (2, 0, 0), id="equal in both share"),
        pytest.param((4, 4, 4), (2, 6, 9), (), (0, 0, 0), id="all equally poor: nobody"),
    ],
)
def test_who_wins(money, points, winners, places):
    state = table(*((each,) for each in money), points=points)
    sales = tuple(Sale(seat + 1, luxury, seat) for seat, luxury in enumerate(state.lots))
    result = GAME.result(replace(state, sales=sales, turn=None))
    assert (result.winners, result.places) == (winners, places)


def test_a_call_keeps_the_seats_earlier_bids():
    state = said(table(RICH, RICH, RICH), 1, 2, 3, 4, "pass", 6, 7)
    assert [(call.earlier, call.amount) for call in state.calls] == [
        ((2,), None),
        ((3,), 6),
        ((1, 4), 7),
    ]
