"""A short seeded run of the tournament. The full one is `python -m tools.tournament`."""

from random import Random

import pytest

from tests.games.society_table import GAME, RICH, said, table
from tgbot.games import GAMES
from tgbot.games.society.model import Bid, Pass
from tools.tournament.__main__ import main
from tools.tournament.contests import Pairing, Record, contest
from tools.tournament.former import FormerHard
from tools.tournament.pairings import HARD, ladder, pairings
from tools.tournament.strategies import Baseline

LADDERS = [pairing for game in GAMES.values() for pairing in ladder(game)]
LADDERS.insert(0, Pairing(HARD, (FormerHard(),)))


@pytest.mark.parametrize("pairing", LADDERS, ids=str)
def test_each_level_beats_the_ones_below_it(pairing):
    assert contest(pairing, games=200, seed=0).share > 0.25


def test_the_same_seed_gives_the_same_games():
    first, again, other = (contest(LADDERS[-1], 20, seed).shares for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("baseline", "moves"),
    [
        pytest.param(Baseline(3, 0), {Bid(9), Bid(10), Bid(11)}, id="raises by 1 to 3"),
        pytest.param(Baseline(2, 0), {Bid(9), Bid(10)}, id="capped by the points"),
        pytest.param(Baseline(3, 35), {Bid(9)}, id="capped by the money kept"),
        pytest.param(Baseline(1, 0), {Pass()}, id="passes at the cap"),
    ],
)
def test_a_baseline_with_44_facing_a_bid_of_8_for_5_points(baseline, moves):
    view = GAME.view(said(table(RICH, RICH, RICH), 8), 1)
    assert {baseline(view, Random(seed)) for seed in range(30)} == moves


def test_an_aim_is_met_only_when_the_whole_interval_clears_it():
    def record(games):
        return Record(
            Pairing(HARD, (HARD,), target=0.38), ([1.0] * 9 + [0.0] * 11) * (games // 20), [], []
        )

    assert record(100).share == record(2000).share == 0.45
    assert record(2000).margin == pytest.approx(1.96 * (0.45 * 0.55 / 2000) ** 0.5, rel=1e-3)
    assert (record(100).met, record(2000).met) == (False, True)


@pytest.mark.xdist_group("training")
def test_the_command_reports_every_pairing_and_fails_on_a_miss(capsys):
    assert main(["--games", "2"]) == 1
    printed = capsys.readouterr().out
    assert all(str(pairing) in printed for pairing in pairings())
    assert "MISSED" in printed
    assert "p99" in printed


def test_an_exploit_must_stay_below_its_aim():
    exploit = Pairing(Baseline(2, 35), (HARD,), should_lose=True)
    assert Record(exploit, [1, 0, 0, 0, 0] * 400, [], []).met
    assert not Record(exploit, [1, 0, 0] * 400, [], []).met


def test_hard_is_not_caught_out_by_a_thrifty_table():
    assert contest(Pairing(HARD, (Baseline(2, 35),)), games=100, seed=0).share > 0.35
