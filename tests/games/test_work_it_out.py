"""The house rule under which the mover works out the difference."""

from random import Random

import msgspec
import pytest

from tests.games.digits_table import GAME, scores, table
from tests.games.playing import after, make
from tgbot.games.digits.arithmetic import columns, first_wrong_column
from tgbot.games.digits.model import (
    WORK_IT_OUT,
    Answer,
    Arrange,
    BackTo,
    Confirm,
    DigitsFault,
    GoOn,
    Key,
    Place,
    State,
)
from tgbot.games.interface import Refusal


def asked(*moves):
    """Seat 0 has made 5278 and owes the answer 1039."""
    return after(GAME, table(WORK_IT_OUT), Arrange(5278), *moves)


def pairs():
    chance = Random(0)
    drawn = [(chance.randint(1111, 9999), chance.randint(1111, 9999)) for _ in range(2000)]
    return [(1111, 1111), (9999, 1111), (2111, 1999), (9111, 9112), *drawn]


def test_the_score_waits_for_the_answer():
    assert (scores(asked()), GAME.awaited(asked())) == ([0, 0], 0)
    assert GAME.legal_moves(asked(), 0) == [Answer(1039)]


def test_a_wrong_answer_earns_a_hint_and_a_second_the_worked_subtraction():
    hinted = GAME.hand(asked(Key(4), Confirm()), 0).question
    assert (hinted.wrong, hinted.keyed, hinted.revealed) == ((4,), (), False)
    assert GAME.hand(asked(Answer(4), Answer(1041)), 0).question.revealed


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param([Answer(1039)], id="typed"),
        pytest.param([Key(1), Key(5), BackTo(1), Key(0), Key(3), Key(9), Confirm()], id="keyed"),
        pytest.param([Answer(1041), Answer(1039)], id="after a hint"),
        pytest.param([Answer(1), Answer(2), GoOn()], id="after the worked subtraction"),
        pytest.param([Answer(1), Answer(2), Answer(3)], id="never right"),
        pytest.param([Key(7), None], id="time runs out"),
    ],
)
def test_however_the_question_ends_the_play_and_the_score_are_the_same(moves):
    plain = after(GAME, table(), Arrange(5278))
    coached = asked(*moves)
    assert scores(coached) == scores(plain)
    assert coached == msgspec.structs.replace(plain, work_it_out=True, tallies=coached.tallies)


def test_a_time_out_while_arranging_skips_the_question():
    state = GAME.time_out(table(WORK_IT_OUT)).state
    assert (state.question, scores(state)) == (None, [5872 - 4239, 0])


def test_a_number_arranged_ahead_is_asked_about_when_its_turn_comes():
    state = GAME.apply(asked(), 1, Arrange(8631)).state
    assert GAME.hand(state, 1).question is None
    assert GAME.apply(state, 1, Answer(1039)) == Refusal(DigitsFault.NO_QUESTION)
    assert GAME.legal_moves(after(GAME, state, Answer(1039)), 1) == [Answer(693)]


@pytest.mark.parametrize(
    ("keyed", "move", "reason"),
    [
        (0, Arrange(2578), DigitsFault.MUST_ANSWER),
        (0, Place(0), DigitsFault.MUST_ANSWER),
        (0, Confirm(), DigitsFault.MUST_ANSWER),
        (0, GoOn(), DigitsFault.MUST_ANSWER),
        (0, BackTo(0), DigitsFault.NOTHING_TO_UNDO),
        (0, Answer(100_000), DigitsFault.ANSWER_TOO_LONG),
        (5, Key(1), DigitsFault.ANSWER_TOO_LONG),
    ],
)
def test_a_refusal_says_why(keyed, move, reason):
    assert GAME.apply(asked(*[Key(1)] * keyed), 0, move) == Refusal(reason)


def test_a_half_answered_question_survives_storage():
    state = asked(Answer(5), Key(1))
    assert msgspec.json.decode(msgspec.json.encode(state), type=State) == state


@pytest.mark.parametrize("players", GAME.players)
def test_a_whole_game_scores_the_same_with_and_without_the_rule(players):
    chance = Random(players)
    plain, coached = (GAME.start(players, 0, players, rules) for rules in ((), (WORK_IT_OUT,)))
    while plain.turn is not None:
        move = chance.choice(GAME.legal_moves(plain, plain.turn))
        plain, coached = after(GAME, plain, move), after(GAME, coached, move)
        while coached.question:
            right = Answer(coached.question.play.difference)
            coached = make(GAME, coached, chance.choice([right, Answer(7), None])).state
        assert scores(coached) == scores(plain)
    assert GAME.result(coached) == GAME.result(plain)


def test_the_columns_spell_the_difference():
    for first, second in pairs():
        larger, smaller = max(first, second), min(first, second)
        worked = columns(first, second)[::-1]
        assert "".join(str(column.top) for column in worked) == str(larger)
        assert "".join(str(column.bottom) for column in worked) == str(smaller)
        assert "".join(str(column.answer) for column in worked) == f"{larger - smaller:04}"
        for column in worked:
            unit = 10**column.place
            assert column.lent == (larger % unit < smaller % unit)
            assert column.borrows == (larger % (10 * unit) < smaller % (10 * unit))


def test_the_hint_is_about_the_lowest_column_that_is_wrong():
    chance = Random(1)
    for first, second in pairs():
        place = chance.randrange(4)
        slip = (chance.randrange(100) * 10 + chance.randint(1, 9)) * 10**place
        answer = (abs(first - second) + slip) % 10_000
        assert first_wrong_column(first, second, answer) == columns(first, second)[place]
