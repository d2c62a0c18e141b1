"""The trainer's simulator and networks agree with the real game and the real player."""

from random import Random

import numpy as np
import pytest

from tgbot.games import GAMES
from tgbot.games.interface import Level
from tgbot.games.society import network, sight
from tgbot.games.society.model import Bid, Pass
from tgbot.games.society.payments import exact_amounts
from tools.tournament.former import FormerHard
from tools.training import course, simple_rules, simulator
from tools.training.__main__ import SHIPPED, shipped_networks, train

# On one worker, so that the simulator is compiled once.
pytestmark = pytest.mark.xdist_group("training")

GAME = GAMES["society"]


def simulated(state, wanted, seated=(0,) * 7):
    hands, lots, records = np.array(state.hands), np.array(state.lots), simulator.new_records(2000)
    shares, _, count = simulator.play_on(
        *(simulator.opening_row(hands, lots, int(state.equal_hands)), hands, lots, 0),
        *(np.full(7, simulator.NO_ORDER), np.array(seated), simple_rules.plain(np.ones(7), 0)),
        *(np.full(3, -1), shipped_networks()),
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


def test_a_seed_gives_the_same_weights_in_the_shipped_shape(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "_GAMES", 100)
    for name in ("first", "again"):
        train(seed=3, path=tmp_path / name, share=0)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert (tmp_path / "first").stat().st_size == SHIPPED.stat().st_size
