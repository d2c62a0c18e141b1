"""What each level does. Their legality is in the conformance suite."""

from operator import attrgetter
from random import Random

import pytest
from msgspec.structs import replace

from tests.games import digits_table
from tests.games.playing import Setup, every_setup, play
from tests.games.society_table import GAME, RICH, said, table
from tgbot.games.digits.model import Arrange
from tgbot.games.interface import Level
from tgbot.games.society import counting
from tgbot.games.society.model import EQUAL_HANDS, LUXURY_POINTS, SHORT_GAME, Bid, Pass, Pay

DIGITS = digits_table.GAME


def choice(game, state, level=Level.HARD, seed=0):
    return game.choose(game.view(state, game.awaited(state)), level, Random(seed))


def hard(game, state, _):
    return choice(game, state)


def numbers_chosen(level, centre, cards):
    state = replace(digits_table.table(), centre=centre, hands=(cards, cards))
    return {choice(DIGITS, state, level, seed).number for seed in range(200)}


@every_setup("digits")
def test_hard_makes_the_closest_number_and_answers_correctly(setup):
    for state, seat, move, step in play(setup, 0, hard):
        assert not step.draft
        if isinstance(move, Arrange):
            target = DIGITS.hand(state, seat).target
            gaps = [abs(each.number - target) for each in DIGITS.legal_moves(state, seat)]
            assert abs(move.number - target) == min(gaps)


def test_medium_matches_digit_by_digit_and_so_misses_the_closest():
    assert numbers_chosen(Level.MEDIUM, (4, 9, 7, 2), (5, 8, 7, 2)) == {5872}
    assert numbers_chosen(Level.HARD, (4, 9, 7, 2), (5, 8, 7, 2)) == {5278}


def test_easy_minds_only_the_thousands_and_sometimes_reads_the_centre_backwards():
    numbers = numbers_chosen(Level.EASY, (4, 2, 3, 9), (5, 8, 7, 2))
    assert {number // 1000 for number in numbers} == {5, 8}
    assert sum(number // 1000 == 5 for number in numbers) == 6


def test_hard_pays_so_as_to_keep_its_small_cards():
    state = said(table((12, 7, 5, 3, 2, 1), RICH, RICH), 8, "pass", "pass")
    assert choice(GAME, state, Level.MEDIUM) == Pay((7, 1))
    assert choice(GAME, state) == Pay((5, 3))


def test_hard_never_overpays_for_the_sake_of_flexibility():
    state = said(table((12, 10, 2), RICH, RICH), 8, "pass", "pass")
    assert choice(GAME, state) == Pay((10,))


def test_hard_bids_the_least_it_can_pay_when_nobody_is_left_to_outbid():
    hand = (15, 14, 12, 10, 9, 7, 5, 4, 3, 2, 2)
    assert choice(GAME, said(table(hand, hand, hand), "pass", "pass")) == Bid(2)


def test_hard_buys_the_winning_luxury_unless_that_leaves_it_poorest():
    hand = (15, 14, 12, 10, 9, 7, 5, 4, 3, 2, 1)
    state = replace(table(hand, hand, hand, points=(1, 10)), equal_hands=True)
    last_luxury = said(state, "pass", "pass", 30)
    last_luxury = GAME.time_out(last_luxury).state
    for seed in range(20):
        assert isinstance(choice(GAME, said(last_luxury, 15), seed=seed), Bid)
        assert choice(GAME, said(last_luxury, 40), seed=seed) == Pass()


@pytest.mark.parametrize("players", GAME.players)
def test_with_equal_hands_counting_gives_every_rivals_money_exactly(players):
    for state, seat, _, _ in play(Setup(GAME, players, (EQUAL_HANDS,)), 0):
        counted = {rival.seat: rival.money for rival in counting.rivals(GAME.view(state, seat))}
        assert counted == {at: sum(hand) for at, hand in enumerate(state.hands) if at != seat}


def test_counting_mostly_tells_which_of_two_rivals_is_poorer():
    right = 0
    for seed in range(100):
        state, seat, _, _ = play(Setup(GAME, 3, ()), seed)[-10]
        poorer, richer = sorted(counting.rivals(GAME.view(state, seat)), key=attrgetter("money"))
        right += sum(state.hands[poorer.seat]) < sum(state.hands[richer.seat])
    assert right > 65


def test_the_points_to_come_are_exact_in_a_full_game_and_an_average_in_a_short_one():
    for state, seat, _, _ in play(Setup(GAME, 3, ()), 0):
        left = sum(LUXURY_POINTS[luxury] for luxury in state.lots[len(state.sales) + 1 :])
        assert counting.points_to_come(GAME.view(state, seat)) == pytest.approx(left)
    view = GAME.view(GAME.start(3, 0, 0, (SHORT_GAME,)), 0)
    assert counting.points_to_come(view) == pytest.approx(
        (sum(LUXURY_POINTS) - LUXURY_POINTS[view.luxury]) * 7 / 15
    )
