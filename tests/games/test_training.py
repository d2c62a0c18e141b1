"""The trainer's simulator and networks agree with the real game and the real player."""

from random import Random

import numpy as np
import pytest

from tgbot.games import GAMES
from tgbot.games.society import network, sight
from tgbot.games.society.model import Bid, Pass, PaySuggested
from tgbot.games.society.payments import exact_amounts
from tools.training import simple_rules, simulator
from tools.training.__main__ import SHIPPED, train

# On one worker, so that the simulator is compiled once.
pytestmark = pytest.mark.xdist_group("training")

GAME = GAMES["society"]


@pytest.mark.parametrize("seed", range(25))
def test_the_simulator_shows_and_plays_the_real_game(seed):
    players = 3 + seed % 5
    rules = [rule for rule in GAME.house_rules if Random(f"{seed}{rule}").random() < 0.3]
    state, records = GAME.start(players, 0, seed, rules), simulator.new_records(2000)
    weights = np.frombuffer(SHIPPED.read_bytes(), "<f2").astype(np.float32)[None]
    shares, count = simulator.play(
        *(np.array(state.hands), np.array(state.lots), state.equal_hands, np.zeros(7, int)),
        *(np.zeros((7, len(simple_rules.TRAITS))), weights, records, 0),
    )

    seen, _, _, taken, chances, whose = records
    for at in range(count):
        view, read = GAME.view(state, state.turn), [0.0] * sight.FEATURES
        row = sight.sight_of(view, exact_amounts(view.hand.cards))
        sight.features(row, read)
        odds = network.odds(row)
        assert state.turn == whose[at]
        assert read == pytest.approx(list(seen[at]), abs=1e-4)
        assert odds[taken[at]] / sum(odds) == pytest.approx(chances[at], abs=1e-3)
        move = Bid(int(row[sight.RAISES + taken[at] - 1])) if taken[at] else Pass()
        state = GAME.apply(state, state.turn, move).state
        if state.paying:
            state = GAME.apply(state, state.turn, PaySuggested()).state
    assert tuple(np.flatnonzero(shares)) == GAME.result(state).winners


def test_a_seed_gives_the_same_weights_in_the_shipped_shape(tmp_path):
    for name in ("first", "again"):
        train(seed=3, rounds=1, kinds={"itself": 1, "a mixed table": 1}, path=tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert (tmp_path / "first").stat().st_size == SHIPPED.stat().st_size
