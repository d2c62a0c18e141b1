"""The trainer's simulator and network agree with the real game and the real player."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from tgbot.games import GAMES
from tgbot.games.interface import Level
from tgbot.games.society import network, sight
from tgbot.games.society.model import EQUAL_HANDS, Bid, Pass
from tgbot.games.society.payments import exact_amounts
from tools.tournament.former import FormerHard
from tools.training import course, simple_rules, simulator
from tools.training.__main__ import SHIPPED, train
from tools.training.networks import Network

# On one worker, so that the simulator is compiled once.
pytestmark = pytest.mark.xdist_group("training")

GAME = GAMES["society"]


def simulated(state, wanted, seated=(0,) * 7):
    hands, lots, records = np.array(state.hands), np.array(state.lots), simulator.new_records(2000)
    shares, _, _, count = simulator.play_on(
        *(simulator.opening_row(hands, lots, int(state.equal_hands)), hands, lots, 0),
        *(np.full(7, simulator.NO_ORDER), np.array(seated), simple_rules.plain(np.ones(7), 0)),
        *(np.full(3, -1), simulator.shipped_network()),
        *(wanted, records, 0),
    )
    return shares, simulator.Records(*(each[:count] for each in records))


def features_of(row):
    read = [0.0] * sight.FEATURES
    sight.features(row, read)
    return read


@pytest.mark.parametrize("seed", range(25))
def test_the_simulator_shows_and_plays_the_real_game(seed):
    rules = [rule for rule in GAME.house_rules if Random(f"{seed}{rule}").random() < 0.3]
    state = GAME.start(3 + seed % 5, 0, seed, rules)
    seated = [0, simulator.FORMULA, 0, 0, simulator.FORMULA, 0, 0]
    shares, records = simulated(state, simulator.DECISIONS, seated)

    decisions = zip(records.seen, records.taken, records.chances, records.seats, strict=True)
    while state.turn is not None:
        view = GAME.view(state, state.turn)
        if view.paying or sum(view.hand.cards) <= view.price:
            move = GAME.choose(view, Level.HARD, Random(0))
        elif seated[state.turn] == simulator.FORMULA:
            move = FormerHard()(view, Random(0))
        else:
            seen, taken, chance, seat = next(decisions)
            row = sight.sight_of(view, exact_amounts(view.hand.cards))
            odds = network.odds(row)
            assert (state.turn, features_of(row)) == (seat, pytest.approx(list(seen), abs=1e-4))
            assert odds[taken] / sum(odds) == pytest.approx(chance, abs=1e-3)
            move = Bid(int(row[sight.RAISES + taken - 1])) if taken else Pass()
        state = GAME.apply(state, state.turn, move).state
    assert next(decisions, None) is None
    assert tuple(np.flatnonzero(shares)) == GAME.result(state).winners


def test_the_judge_is_shown_what_it_was_trained_on():
    state = GAME.start(4, 0, 1)
    row = sight.sight_of(GAME.view(state, 0), exact_amounts(state.hands[0]))
    sight._put_lot_back(row)
    assert features_of(row) == pytest.approx(
        list(simulated(state, simulator.PROSPECTS)[1].seen[0]), abs=1e-4
    )


def test_a_network_learns():
    chance = np.random.default_rng(1)
    learner = Network([(6, 8), (8, 8), (8, 1)], chance)
    lines = chance.normal(size=(700, 6)).astype(np.float32)
    wanted = np.abs(lines[:, :1]) - lines[:, 1:2]

    def error():
        return ((learner.run(lines) - wanted) ** 2).mean()

    before = error()
    for _ in range(200):
        learner.descend(lines, np.arange(700), lambda picked, got: got - wanted[picked], 0.01)
    assert error() < before / 50


def test_the_judge_answers_for_the_moment_that_it_is_shown():
    state = replace(GAME.start(4, 0, 1, (EQUAL_HANDS,)), lots=tuple(range(16)))

    def chance_after(bid):
        view = GAME.view(GAME.apply(state, 0, Bid(bid)).state, 1)
        return network.winning_chance(sight.sight_of(view, exact_amounts(view.hand.cards)))

    # A rival who stakes so much on one point will be the one who is out.
    assert chance_after(20) > chance_after(1)


def test_the_player_sees_the_same_whichever_seat_is_the_banker():
    state = GAME.start(4, 0, 1)
    turned = replace(state, hands=(*state.hands[2:], *state.hands[:2]), banker=2, turn=2)
    for move in (Bid(2), Bid(5), Pass(), Pass()):
        state, turned = (GAME.apply(each, each.turn, move).state for each in (state, turned))
        views = (GAME.view(each, each.turn) for each in (state, turned))
        one, other = (features_of(sight.sight_of(view, range(30))) for view in views)
        assert one == pytest.approx(other)


def test_a_seed_gives_the_same_weights_in_the_shipped_shape(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "_GAMES_A_HALF", 50)
    for name in ("first", "again"):
        train(seed=3, path=tmp_path / name, share=0)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert (tmp_path / "first").stat().st_size == SHIPPED.stat().st_size
