"""Train High Society's hard player from nothing, on one core, and write its weights."""

import os

# Before numpy loads: the sums must not depend on how many threads share them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tgbot.games.society import network
from tools.training import exploits, league, simulator
from tools.training.learning import Network, improve

SHIPPED = Path(network.__file__).with_name(network.WEIGHTS_FILE)

_GAMES = 1024
_ROOM = 160 * _GAMES
_ROUNDS_TO_A_SEARCH = 50


class Stage(NamedTuple):
    kinds: dict[str, float]
    # Its part of `--rounds`; and by how much the learning rate and the reward for mixing fall.
    length: float = 1
    rate: float = 1.4e-3
    boldness: float = 0.04
    search_rounds: int = 4


STAGES = (
    Stage(league.KINDS),
    Stage(league.SECOND_STAGE, 0.5),
    Stage(league.THIRD_STAGE, 0.5, rate=3e-4, boldness=0, search_rounds=8),
)


def train(seed: int, rounds: int, stage: Stage, path: Path, goes_on: bool = False) -> None:
    """With `goes_on`, from the weights that are in the file."""
    chance, began = np.random.default_rng(seed), time.monotonic()
    policy, judge = Network(network.SHAPES[:3], chance), Network(network.SHAPES[3:], chance)
    records, earlier, exploiters = simulator.new_records(_ROOM), [], []
    troubling = ()
    if goes_on:
        judge.load(policy.load(np.frombuffer(path.read_bytes(), "<f2")))
        earlier.append(policy.flat())
    for number in range(1, rounds + 1):
        left = 1 - number / rounds
        networks = np.array([policy.flat(), *earlier])
        if goes_on and number % (_ROUNDS_TO_A_SEARCH // 2) == 1:
            troubling = league.troublesome(networks, chance)
        line_ups = league.tables(_GAMES, len(earlier), exploiters, stage.kinds, chance, troubling)
        deals = int(chance.integers(2**31 - _GAMES))
        shares, ends = simulator.play_many(deals, *line_ups, networks, records)
        rate, boldness = 1e-4 + stage.rate * left, 0.01 + stage.boldness * left**2
        improve(policy, judge, records, ends, shares, rate, boldness, chance)
        if number % _ROUNDS_TO_A_SEARCH == 0 or number == rounds:
            earlier.append(policy.flat())
            found, wins = exploits.search(
                networks, chance, stage.search_rounds, crowd=24, games=160
            )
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
    parser.add_argument(
        "--skip", type=int, default=0, help="so many stages, whose weights are in --out"
    )
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the shipped weights")
    options = parser.parse_args()
    stages = [Stage({"itself": 1.0})] if options.self_play else STAGES
    for number, stage in list(enumerate(stages))[options.skip :]:
        rounds = max(1, int(options.rounds * stage.length))
        train(options.seed + number, rounds, stage, options.out, goes_on=number > 0)


if __name__ == "__main__":
    main()
