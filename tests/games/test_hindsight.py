"""The review of a High Society game."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from tests.games.playing import Setup, play
from tests.games.society_table import GAME
from tgbot.games.interface import Level
from tgbot.games.reviews import Turn
from tgbot.games.society import hindsight
from tgbot.games.society._rivals import Rival
from tgbot.games.society.model import (
    EQUAL_HANDS,
    SHORT_GAME,
    Bid,
    Limit,
    Pass,
    Withdraw,
    money_decks,
)
from tools import blunders


@pytest.mark.parametrize("rules", [(), (EQUAL_HANDS,), (SHORT_GAME,)])
@pytest.mark.parametrize("players", [3, 4, 7])
def test_a_guess_looks_the_same_to_the_seat_and_comes_from_the_deck(players, rules):
    for state, seat, _, _ in play(Setup(GAME, players, rules), 2):
        if not state.paying:
            view = GAME.view(state, seat)
            guess = hindsight.guessed(view, Random(0))
            assert GAME.view(guess, seat) == view
            if EQUAL_HANDS in rules:
                assert guess.hands == state.hands
            else:
                assert Counter(sum(guess.hands, ())) <= Counter(money_decks(players))


def reviewed(state, move, seat=0):
    return hindsight.review([state], [Turn(state, move)], seat).lessons


def test_a_blunder_is_found_whatever_the_hidden_cards_were():
    state = GAME.start(4, 0, 1)
    (lesson,) = reviewed(state, Bid(sum(state.hands[0]) - 5))
    assert lesson.gain > 2 * lesson.margin > 0
    assert lesson.money >= lesson.cost > 2 * lesson.better_cost

    hands = (state.hands[0], *state.hands[:0:-1])
    otherwise = replace(state, hands=hands, lots=(state.lots[0], *state.lots[:0:-1]))
    assert reviewed(otherwise, lesson.made) == (lesson,)
    assert hindsight.lessons_in([(GAME.view(state, 0), lesson.made)]) == (lesson,)


def test_nothing_is_said_of_a_sound_move():
    state = replace(GAME.start(4, 3, 1), lots=tuple(range(16)))
    assert reviewed(GAME.apply(state, 3, Bid(25)).state, Pass()) == ()


def game_with(own_moves, players=4, rivals=Level.HARD, seed=1, state=None):
    """The last seat speaks whenever `own_moves` has something to say, and else plays as hard."""
    state, seat, chance = state or GAME.start(players, 0, seed), players - 1, Random(seed)
    states, turns = [state], []
    while (mover := state.turn) is not None:
        own = not state.paying and any(state.hands[seat]) and own_moves(state)
        level = Level.HARD if mover == seat else rivals
        mover, move = (
            (seat, own) if own else (mover, GAME.choose(GAME.view(state, mover), level, chance))
        )
        turns += [Turn(state, move)] * (mover == seat)
        states.append(state := GAME.apply(state, mover, move).state)
    return states, turns, seat


def ahead(order):
    return lambda state: not (state.calls or state.orders) and order


@pytest.mark.parametrize("rivals", [Level.HARD, Level.MEDIUM])
def test_high_limits_given_ahead_are_judged(rivals):
    states, turns, seat = game_with(ahead(Limit(32)), rivals=rivals, seed=2)
    lessons = hindsight.review(states, turns, seat).lessons
    assert seat not in GAME.result(states[-1]).winners
    assert isinstance(lessons[0].made, Limit)
    assert lessons[0].cost > lessons[0].better_cost


def test_an_order_that_was_taken_back_or_changed_is_not_held_against_anyone():
    state = GAME.start(4, 0, 1)
    ordered = GAME.apply(state, 3, Limit(99)).state
    for second_thought in (Withdraw(), Limit(8)):
        turns = [Turn(state, Limit(99)), Turn(ordered, second_thought)]
        assert Limit(99) not in [each.made for each in hindsight.review([state], turns, 3).lessons]


def test_an_order_that_has_bid_is_judged_though_it_was_then_taken_back():
    state = GAME.start(4, 0, 1)
    state = replace(state, hands=(state.hands[0],) * 4, equal_hands=True)
    has_bid = GAME.apply(GAME.apply(state, 1, Limit(99)).state, 0, Bid(30)).state
    turns = [Turn(state, Limit(99)), Turn(has_bid, Withdraw())]
    states = [state, *game_with(lambda _: None, state=has_bid)[0]]
    assert [each.made for each in hindsight.review(states, turns, 1).lessons] == [Limit(99)]


def test_staking_a_poor_hand_at_a_large_table_is_named():
    state = GAME.start(7, 0, 1)
    state = replace(state, hands=((8, 7, 6, 5, 5, 4, 3, 3, 2, 1, 0), *state.hands[1:]))
    (lesson,) = reviewed(replace(state, lots=(6, *range(6), *range(7, 16))), Bid(44))
    assert (lesson.number, lesson.cost, lesson.money) == (1, 44, 44)


def test_a_lower_limit_is_advised_where_the_lot_is_worth_having():
    games = (game_with(ahead(Limit(28)), rivals=Level.EASY, seed=seed) for seed in range(9))
    lessons = (each for game in games for each in hindsight.review(*game).lessons)
    assert any(isinstance(each.better, Limit) and each.better.amount < 28 for each in lessons)


@pytest.mark.parametrize("level", Level)
def test_rivals_are_told_apart_by_how_they_have_played(level):
    games = [game_with(lambda _: None, rivals=level, seed=seed)[0] for seed in range(10)]
    taken_for_hard = sum(Rival(states, seat).is_hard for states in games for seat in range(3))
    assert taken_for_hard >= 27 if level is Level.HARD else taken_for_hard <= 3


@pytest.mark.xdist_group("training")
def test_a_planted_blunder_is_named_and_hard_play_is_not_blamed():
    assert blunders.planted(0, seed=0, known=False).is_named_first
    assert not blunders.unplanted(0, seed=0).claims_a_loss
