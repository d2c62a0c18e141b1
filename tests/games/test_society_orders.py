"""Limits and passes given ahead, and always paying the suggested way."""

from random import Random

import pytest
from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Fault, Refusal
from tgbot.games.society.model import (
    PASS_AHEAD,
    AlwaysPay,
    Bid,
    Limit,
    Pass,
    SocietyFault,
    Withdraw,
)

GAME = GAMES["society"]
FULL = (8, 4, 2, 1, 1)


def table(*hands):
    return replace(GAME.start(3, 0, seed=1), hands=hands or (FULL,) * 3)


def after(state, *moves):
    for seat, move in moves:
        state = GAME.apply(state, seat, move).state
    return state


def said(state):
    return {call.seat: (*call.earlier, call.amount) for call in state.calls}


def test_a_limit_raises_by_the_least_in_its_turn_and_then_passes():
    state = after(table(), (1, Limit(5)), (0, Bid(2)))
    assert (said(state), state.turn) == ({0: (2,), 1: (3,)}, 2)
    state = after(state, (2, Bid(4)), (0, Bid(5)))
    assert said(state)[1] == (3, None)


def test_a_limit_skips_what_the_hand_would_overpay():
    state = after(table(FULL, (10, 6), FULL), (1, Limit(9)), (0, Bid(2)))
    assert said(state)[1] == (6,)
    assert said(after(state, (2, Bid(7)), (0, Pass()))) == {}


def test_an_order_shows_to_nobody_else_and_can_be_changed_or_withdrawn():
    start = table()
    for order in (Limit(7), Pass(ahead=True), AlwaysPay(True)):
        step = GAME.apply(start, 1, order)
        assert step.draft
        assert [GAME.view(step.state, seat) for seat in (None, 0, 2)] == [
            GAME.view(start, seat) for seat in (None, 0, 2)
        ]
        assert after(step.state, (1, Withdraw())) == start
    changed = after(start, (1, Limit(7)), (1, Pass(ahead=True)), (0, Bid(1)))
    assert said(changed)[1] == (None,)


def test_an_order_lapses_with_the_lot():
    state = after(table(), (1, Limit(9)), (1, AlwaysPay(True)), (2, Pass(True)), (0, Pass()))
    assert (state.sales[0].buyer, state.sales[0].price, state.orders) == (1, 1, ())
    assert after(state, (0, Bid(1))).turn == 1


def test_a_limit_that_the_bidding_has_overtaken_is_a_pass():
    state = after(table(), (0, Bid(5)), (2, Limit(4)), (1, Bid(6)))
    assert said(state)[2] == (None,)


def test_a_limit_is_known_for_a_pass_once_the_bidding_has_reached_all_ones_money():
    start = table((25, 5), (20, 10), (5, 3, 1))
    for price, order in ((8, 9), (9, PASS_AHEAD), (25, PASS_AHEAD)):
        assert GAME.hand(after(start, (0, Bid(price)), (2, Limit(29))), 2).order == order


def test_orders_act_after_a_time_out_too():
    state = GAME.time_out(after(table(), (1, Limit(9)))).state
    assert (said(state)[1], state.turn) == ((1,), 2)


@pytest.mark.parametrize(
    ("seat", "move", "refusal"),
    [
        (2, Limit(0), Refusal(SocietyFault.LIMIT_TOO_LOW, (4,))),
        (2, Limit(-1), Refusal(SocietyFault.LIMIT_TOO_LOW, (4,))),
        (0, Limit(9), Refusal(Fault.NOT_YOUR_TURN)),
        (0, Pass(ahead=True), Refusal(Fault.NOT_YOUR_TURN)),
        (1, Pass(), Refusal(Fault.NOT_YOUR_TURN)),
        (1, Withdraw(), Refusal(SocietyFault.NO_ORDER)),
    ],
)
def test_refusals(seat, move, refusal):
    assert GAME.apply(after(table(), (0, Pass()), (1, Bid(3))), seat, move) == refusal


@pytest.mark.parametrize("seed", range(40))
def test_no_limit_costs_more_than_it_says_or_shows_before_it_is_reached(seed):
    chance = Random(seed)
    state = GAME.start(chance.randint(3, 7), 0, seed)
    while state.turn is not None:
        limits = {seat: chance.randint(1, 30) for seat, hand in enumerate(state.hands) if any(hand)}
        opening, orders = state, [(seat, Limit(limits[seat])) for seat in reversed(limits)]
        state = after(opening, *orders)
        if state.paying:
            buyer = state.turn
            higher = [(seat, Limit(99) if seat == buyer else move) for seat, move in orders]
            assert GAME.view(after(opening, *higher)) == GAME.view(state)
            state = after(state, (buyer, chance.choice(GAME.legal_moves(state, buyer))))
        sale = state.sales[-1]
        assert len(state.sales) == len(opening.sales) + 1
        assert sale.buyer is None or sum(sale.paid) == sale.price <= limits[sale.buyer]
