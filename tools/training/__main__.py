"""Train High Society's hard player from nothing, on one core, and write its weights."""

import os

# Before numpy loads: the sums must not depend on how many threads share them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
from pathlib import Path

import numpy as np

from tgbot.games.society import network
from tools.training import exploits, league, simulator
from tools.training.learning import Network, improve

SHIPPED = Path(network.__file__).with_name(network.WEIGHTS_FILE)

_GAMES = 1024
_ROOM = 160 * _GAMES
_ROUNDS_TO_A_SEARCH = 50


def train(seed: int, rounds: int, kinds: dict[str, float], path: Path) -> None:
    chance, began = np.random.default_rng(seed), time.monotonic()
    policy, judge = Network(network.SHAPES[:3], chance), Network(network.SHAPES[3:], chance)
    records, earlier, exploiters = simulator.new_records(_ROOM), [], []
    for number in range(1, rounds + 1):
        left = 1 - number / rounds
        networks = np.array([policy.flat(), *earlier])
        line_ups = league.tables(_GAMES, len(earlier), exploiters, kinds, chance)
        deals = int(chance.integers(2**31 - _GAMES))
        shares, ends = simulator.play_many(deals, *line_ups, networks, records)
        rate, boldness = 1e-4 + 1.4e-3 * left, 0.01 + 0.04 * left**2
        improve(policy, judge, records, ends, shares, rate, boldness, chance)
        if number % _ROUNDS_TO_A_SEARCH == 0 or number == rounds:
            earlier.append(policy.flat())
            found, wins = exploits.search(networks, chance, rounds=4, crowd=24, games=160)
            exploiters += list(found)
            path.write_bytes(np.concatenate((policy.flat(), judge.flat())).astype("<f2").tobytes())
            seconds = time.monotonic() - began
            print(f"round {number}, {seconds:.0f} s: the best rule wins {wins[0]:.0%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument(
        "--rounds", type=int, default=1200, help=f"of {_GAMES} games; default: %(default)s"
    )
    parser.add_argument("--self-play", action="store_true", help="meet nobody else, to compare")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the shipped weights")
    options = parser.parse_args()
    kinds = {"itself": 1.0} if options.self_play else league.KINDS
    train(options.seed, options.rounds, kinds, options.out)


if __name__ == "__main__":
    main()
