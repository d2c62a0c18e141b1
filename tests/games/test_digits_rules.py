from collections import Counter

import pytest
from msgspec.structs import replace

from tests.games.digits_table import GAME, scores, table
from tests.games.playing import after, every_setup, make, play, states
from tgbot.games.digits.model import (
    DECK,
    FINISH_ROUND,
    Answer,
    Arrange,
    BackTo,
    Confirm,
    DigitsFault,
    Draft,
    GoOn,
    Key,
    Place,
    Play,
    Round,
)
from tgbot.games.interface import Refusal


def ahead(state, seat, *moves):
    for move in moves:
        step = GAME.apply(state, seat, move)
        assert step.draft
        state = step.state
    return state


def test_the_deck():
    assert Counter(DECK) == dict.fromkeys(range(2, 11), 4)


@every_setup("digits")
def test_each_round_is_dealt_from_the_whole_deck_and_played_from_the_dealers_left(setup):
    turns = play(setup, 1)
    dealer = turns[0].before.dealer
    for state in states(turns):
        assert [len(row) for row in (state.centre, *state.hands)] == [4] * (setup.players + 1)
        assert Counter(sum(state.hands, state.centre)) <= Counter(DECK)
        clockwise = [(dealer + 1 + step) % setup.players for step in range(len(state.plays))]
        assert [each.seat for each in state.plays] == clockwise
    assert len({state.hands for state in states(turns)}) == state.round


@every_setup("digits")
def test_a_score_is_the_sum_of_the_differences_announced(setup):
    turns = play(setup, 2)
    totals = [0] * setup.players
    for summary in (event for turn in turns for event in turn.step.events):
        for each in summary.plays:
            totals[each.seat] += max(each.number, each.target) - min(each.number, each.target)
        assert list(summary.scores) == totals
    assert scores(turns[-1].step.state) == totals


def test_the_worked_examples():
    step = make(GAME, after(GAME, table(), Arrange(5278)), Arrange(8631))
    plays = (Play(0, 5278, 4239), Play(1, 8631, 9324))
    assert step.events == (Round(1, (4, 2, 3, 9), plays, (1039, 693)),)
    assert (GAME.page(step.state), GAME.awaited(step.state), step.state.plays) == (2, 0, ())


@pytest.mark.parametrize(
    ("players", "as_dealt"), [(2, 1), (3, 2), (4, 2), (5, 3), (6, 3), (7, 4), (8, 4)]
)
def test_the_two_sides_read_the_centre_in_opposite_directions(players, as_dealt):
    targets = GAME.view(table(players=players)).targets
    assert targets == (4239,) * as_dealt + (9324,) * (players - as_dealt)


def test_a_ten_is_the_digit_one_and_equal_cards_make_a_number_once():
    state = replace(table(), centre=(10, 10, 10, 10), hands=((10, 9, 9, 9), (2, 2, 2, 2)))
    assert GAME.hand(state, 0).target == 1111
    assert GAME.legal_moves(state, 0) == [*map(Arrange, (1999, 9199, 9919, 9991))]


def test_any_order_is_legal_and_the_review_names_the_closest():
    assert len(GAME.legal_moves(table(), 0)) == 24
    state = after(GAME, table(), Arrange(8752), Arrange(8631))
    assert scores(state) == [4513, 693]
    assert GAME.hand(state, 0).review.closest == 5278
    assert [tally.closest for tally in state.tallies] == [0, 1]


def test_either_of_two_equally_close_numbers_counts_as_the_closest():
    state = replace(table(), centre=(5, 5, 5, 5), hands=((5, 5, 4, 6),) * 2)
    state = after(GAME, state, Arrange(5546), Arrange(5564))
    assert [(tally.score, tally.closest) for tally in state.tallies] == [(9, 1), (9, 1)]


def test_cards_are_placed_one_by_one_taken_back_and_confirmed():
    state = ahead(table(), 0, Place(0), Place(1), BackTo(1), Place(3), Place(2), Place(1))
    assert (state.plays, GAME.hand(state, 0).draft) == ((), Draft((0, 3, 2, 1)))
    assert after(GAME, state, Confirm()).plays == (Play(0, 5278, 4239),)


@pytest.mark.parametrize(
    ("move", "refusal"),
    [
        (Place(0), Refusal(DigitsFault.ALREADY_PLACED)),
        (Place(4), Refusal(DigitsFault.NO_SUCH_CARD)),
        (Place(-1), Refusal(DigitsFault.NO_SUCH_CARD)),
        (BackTo(1), Refusal(DigitsFault.ALREADY_UNDONE)),
        (Confirm(), Refusal(DigitsFault.UNFINISHED)),
        (Arrange(527), Refusal(DigitsFault.NOT_FOUR_DIGITS)),
        (Arrange(52781), Refusal(DigitsFault.NOT_FOUR_DIGITS)),
        (Arrange(5279), Refusal(DigitsFault.NOT_IN_HAND, (5279, 9))),
        (Arrange(5578), Refusal(DigitsFault.NOT_IN_HAND, (5578, 5))),
        (Key(1), Refusal(DigitsFault.NO_QUESTION)),
        (Answer(1039), Refusal(DigitsFault.NO_QUESTION)),
        (GoOn(), Refusal(DigitsFault.NO_QUESTION)),
    ],
)
def test_a_refusal_says_why(move, refusal):
    assert GAME.apply(ahead(table(), 0, Place(0)), 0, move) == refusal


def test_a_number_once_played_stands():
    state = after(GAME, table(), Arrange(8752))
    assert GAME.apply(state, 0, Arrange(5278)) == Refusal(DigitsFault.ALREADY_PLAYED)


def test_numbers_arranged_ahead_can_be_changed_and_are_played_when_their_turn_comes():
    state = ahead(table(players=3), 1, Arrange(1368), Arrange(3861))
    state = ahead(state, 2, Place(1), Place(2), Place(0), Place(3), Confirm())
    step = make(GAME, state, Arrange(5278))
    assert [each.number for each in step.events[0].plays] == [5278, 3861, 8631]
    assert step.state.drafts == (Draft(),) * 3


@pytest.mark.parametrize("moves", [(Arrange(8631), BackTo(3)), tuple(map(Place, range(4)))])
def test_a_draft_that_is_not_confirmed_waits_for_its_owner(moves):
    state = after(GAME, ahead(table(), 1, *moves), Arrange(5278))
    assert (GAME.awaited(state), len(state.plays)) == (1, 1)


@pytest.mark.parametrize(("placed", "number"), [((), 5872), ((2,), 7582), ((3, 1, 0, 2), 2857)])
def test_when_time_runs_out_placed_cards_stand_and_the_rest_follow_as_dealt(placed, number):
    state = GAME.time_out(ahead(table(), 0, *map(Place, placed))).state
    assert state.plays == (Play(0, number, 4239, timed_out=True),)


@pytest.mark.parametrize(
    ("players", "limit"),
    [(2, 7500), (3, 7000), (4, 7000), (5, 6500), (6, 6500), (7, 6000), (8, 6000)],
)
def test_the_game_stops_in_mid_round_as_soon_as_a_score_reaches_the_limit(players, limit):
    def reaching(score):
        state = table(players=players, scores=[score - 1039, *range(players - 1)])
        return make(GAME, state, Arrange(5278))

    assert GAME.awaited(reaching(limit - 1).state) == 1
    last = reaching(limit)
    assert GAME.view(last.state).limit == limit
    assert GAME.result(last.state).winners == (1,)
    assert len(last.events[0].plays) == 1


def test_a_number_arranged_ahead_is_not_played_after_the_end():
    state = ahead(table(scores=[7000, 10]), 1, Arrange(8631))
    assert scores(after(GAME, state, Arrange(5278))) == [8039, 10]


def test_finishing_the_round_lets_everyone_move_and_can_change_the_winner():
    state = after(GAME, table(FINISH_ROUND, scores=[7000, 7400]), Arrange(5278))
    assert GAME.result(state) is None
    assert GAME.result(after(GAME, state, Arrange(8631))).winners == (0,)


def test_equal_lowest_scores_share_the_win():
    result = GAME.result(after(GAME, table(players=3, scores=[6999, 50, 50]), Arrange(5278)))
    assert (result.winners, result.places) == ((1, 2), (2, 0, 0))
