"""What a review says decided the game, beside the result counted anew."""

import re

import pytest

from tests.screens.tables import course, lobby_of, voice_of
from tests.support.stage import readable
from tgbot.games import GAMES
from tgbot.games.society.hindsight import Hindsight, Lesson
from tgbot.games.society.model import LUXURY_POINTS, Bid, Limit, Pass, Sale
from tgbot.screens import reviews
from tgbot.screens.drawing import scene_of_ended
from tgbot.screens.games.society.review import _reason, _would_be_out
from tgbot.screens.screen import plain
from tgbot.tables.reviews import Retrospect


def reviews_of(game, seed, find):
    """For each seat: the last state, the first sentence with its numbers, and the whole text."""
    tables = list(course(lobby_of(game, players=4), seed))
    states, scene = [each.state for each in tables], scene_of_ended(tables[-1], voice_of("en"))
    for seat in range(4):
        screen = reviews.review(scene, Retrospect(tables[-1], seat, find(states, seat)))
        text = readable(plain(screen.text))
        verdict = text.splitlines()[2]
        yield states[-1], seat, verdict, [*map(int, re.findall(r"\d+", verdict))], text


@pytest.mark.parametrize("seed", range(10))
def test_high_society(seed):
    def find(states, _):
        return Hindsight(states[0].hands, states[-1].sales, ())

    for state, seat, verdict, numbers, text in reviews_of("society", seed, find):
        money = [*map(sum, state.hands)]
        points = [
            sum(LUXURY_POINTS[e.luxury] for e in state.sales if e.buyer == at) for at in range(4)
        ]
        winners = GAMES["society"].result(state).winners
        assert ("You won" in verdict) == (seat in winners)
        assert ("You were out" in verdict) == (money[seat] == min(money))
        if "kept you in" in verdict:
            assert numbers[:2] == [money[seat], sorted(money)[1] - money[seat] + 1]
        spent = [sum(sum(e.paid) for e in state.sales if e.buyer == at) for at in range(4)]
        own, most = spent.pop(seat), max(spent)
        assert ("You spent" in verdict) == ("You were out" in verdict and own > most)
        if "You spent" in verdict:
            assert numbers[-2:] == [own, most]
        if "stayed in" in verdict:
            assert numbers == [money[seat] - min(money), points[winners[0]] - points[seat]]
        assert all(f"⭐ {each}" in text for each in points)
        assert "I cannot point to" in text


@pytest.mark.parametrize("seed", range(10))
def test_digits(seed):
    def find(states, seat):
        return GAMES["digits"].review(states, (), seat)

    for state, seat, verdict, numbers, text in reviews_of("digits", seed, find):
        scores = [each.score for each in state.tallies]
        assert ("You won" in verdict) == (scores[seat] == min(scores))
        assert numbers[0] == (scores[seat] - min(scores) or scores[seat])
        assert tuple(map(int, re.findall(r"Score: (\d+)", text))) == state.tallies[seat].scores


@pytest.mark.parametrize(
    ("made", "better", "paid", "reason"),
    [
        (Limit(40), Limit(12), 31, "You paid 31 of your 83"),
        (Limit(40), Limit(12), 9, "could have cost you about 20"),
        (Bid(20), Pass(), 0, "could have cost you about 20"),
        (Limit(9), Limit(28), 9, "You got it"),
        (Pass(), Bid(1), 0, "worth buying for about 11"),
    ],
)
def test_a_reason_fits_what_really_happened(made, better, paid, reason):
    lesson = Lesson(1, 0, 0, made, better, 0.2, 0.01, money=83, cost=20, better_cost=11)
    assert reason in _reason(voice_of("en").words, lesson, paid)


@pytest.mark.parametrize(("cost", "is_out"), [(9, False), (10, True), (0, False)])
def test_advice_on_the_last_lot_is_held_against_the_true_hands(cost, is_out):
    found = Hindsight(((15, 15), (15, 5), (14, 14)), (Sale(1, 0, 1, 5, (5,)),), ())
    lesson = Lesson(1, 0, 5, Pass(), Limit(12), 0.2, 0.01, money=30, better_cost=cost)
    assert _would_be_out(lesson, found, 0) == is_out
