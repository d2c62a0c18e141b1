"""The coach's names for mistakes, and deals that follow a learner."""

import json

import pytest
from msgspec.structs import replace

from tgbot.games import LESSON
from tgbot.games.digits.arithmetic import closest, numbers_from
from tgbot.games.digits.mistakes import Mistake, answers_with, mistake_in
from tgbot.games.digits.model import Answer, Arrange, Confirm, DigitsFault, Hint, KeyLeft
from tgbot.games.interface import Refusal
from tgbot.games.lessons import Plan
from tgbot.store.logs import read_log
from tools import pupils


@pytest.mark.parametrize(
    ("larger", "smaller", "answer", "mistake"),
    [
        (5278, 4239, -1039, Mistake.SWAPPED),
        (5278, 4239, 8961, Mistake.SWAPPED),
        (5278, 5117, 10395, Mistake.ADDED),
        (5278, 4239, 1041, Mistake.SMALLER_FROM_LARGER),
        (5278, 4239, 1049, Mistake.NOT_REDUCED),
        (5278, 4239, 9301, Mistake.BACKWARDS),
        (5278, 4239, 1029, Mistake.SLIP),
        (5278, 4239, 7777, None),
        (4149, 3189, 1060, Mistake.NOT_REDUCED),
        (91, 55, 46, Mistake.NOT_REDUCED),
        (91, 47, 56, Mistake.SMALLER_FROM_LARGER),
        # The two commonest mistakes both give this.
        (91, 46, 55, None),
        (703, 678, 125, Mistake.ZERO_LENDS_FREELY),
        (904, 237, 577, Mistake.SKIPS_ZERO),
        (904, 237, 677, Mistake.STOPS_AT_ZERO),
        (640, 293, 353, Mistake.ZERO_MINUS_N_IS_N),
        (640, 293, 350, Mistake.ZERO_MINUS_N_IS_ZERO),
    ],
)
def test_a_mistake_worked_by_hand(larger, smaller, answer, mistake):
    assert mistake_in(smaller, larger, answer) is mistake


@pytest.mark.parametrize("size", pupils.SIZES)
def test_the_two_commonest_mistakes_are_never_put_down_to_another(size):
    named, _, _ = pupils.measure(size, 1000)
    for mistake in pupils.COMMONEST:
        assert set(named[mistake]) == {mistake, None}
        assert named[mistake][mistake] > 200


def test_simulated_pupils_are_told_their_own_mistake():
    named, alone, claimed = pupils.measure(4, 2500)
    assert set(named) == set(Mistake)
    assert all(said[mistake] >= 0.95 * said.total() for mistake, said in alone.items())
    assert all(said.total() >= 200 for said in alone.values())
    assert claimed <= 0.05 * 2500


def after(state, *moves):
    for move in moves:
        state = LESSON.apply(state, 0, move).state
    return state


def well(state):
    best = closest(state.cards, state.target)
    return after(state, Arrange(best), Answer(abs(best - state.target)))


def test_cards_are_added_with_success_and_taken_away_without():
    state, sizes = LESSON.start(1, 0, seed=1), []
    for _ in range(10):
        sizes.append(len(state.cards))
        state = well(state)
    assert sizes == [2, 2, 2, 3, 3, 3, 4, 4, 4, 4]
    for _ in range(3):
        state = after(state, Arrange(numbers_from(state.cards)[0]), *[Answer(-1)] * 3)
    assert len(state.cards) == 3


@pytest.mark.parametrize("mistake", [Mistake.NOT_REDUCED, Mistake.ZERO_LENDS_FREELY])
@pytest.mark.parametrize("seed", range(5))
def test_a_kind_of_sum_that_went_wrong_comes_back_until_it_is_right(mistake, seed):
    state = well(LESSON.start(1, 0, seed, Plan(cards=4, weak=(mistake,)).as_rules()))
    if state.plan.weak:
        assert answers_with(mistake, closest(state.cards, state.target), state.target)
    assert well(state).plan.weak == ()


def test_a_named_mistake_becomes_a_weakness():
    state = well(LESSON.start(1, 0, 1, Plan(cards=4, weak=("not_reduced",)).as_rules()))
    best = closest(state.cards, state.target)
    (wrong,) = answers_with(Mistake.SMALLER_FROM_LARGER, best, state.target)
    state = after(state, Arrange(best), Answer(wrong), Answer(abs(best - state.target)))
    assert state.marks[-1].right is False
    assert "smaller_from_larger" in state.plan.weak


def test_the_keypad_fills_from_the_ones():
    state = LESSON.start(1, 0, 2, Plan(cards=4).as_rules())
    state = after(state, Arrange(numbers_from(state.cards)[-1]))
    keys = [KeyLeft(int(digit)) for digit in reversed(str(state.question.play.difference))]
    assert after(state, *keys, Confirm()).marks[0].right


def test_a_contests_deals_depend_on_the_seed_alone_and_have_no_hints():
    start = LESSON.start(1, 0, 5, Plan("contest", 5).as_rules())
    badly = after(start, Arrange(numbers_from(start.cards)[0]), *[Answer(-1)] * 3)
    assert (badly.cards, badly.target) == (well(start).cards, well(start).target)
    assert LESSON.apply(start, 0, Hint()) == Refusal(DigitsFault.NO_HINTS)


def test_practice_from_before_format_5_deals_as_it_did():
    """There 46 for 91 − 55 was taken for adding, which no later deal brings back."""
    opening = {"table": "t", "game": "practice", "home": {"kind": "lesson", "plan": {}}, "seed": 1}
    opening |= {"options": {"turn_seconds": 0}, "seats": [], "leader": 0, "at": 0}
    weak = {}
    for stored_as in (4, 5):
        line = json.dumps({"format": stored_as, "opening": opening}).encode()
        state = LESSON.start_lesson(read_log([line]).opening.home.plan, 1)
        state = replace(state, cards=(5, 5), target=91)
        state = after(state, Arrange(55), Answer(46), Answer(36))
        assert state.marks[0].mistakes == (Mistake.NOT_REDUCED,)
        weak[stored_as] = state.plan.weak
    assert weak == {4: (), 5: (Mistake.NOT_REDUCED,)}
