"""Train High Society's hard player from nothing and then the review's judge."""

import argparse
from pathlib import Path

from tgbot.games.society import network
from tools.training.course import STAGES, Course

SHIPPED = Path(network.__file__).with_name(network.WEIGHTS_FILE)


def train(seed: int, path: Path, share: float = 1) -> None:
    course = Course(seed)
    for stage in STAGES:
        course.run(stage._replace(rounds=max(1, round(share * stage.rounds))))
    path.write_bytes(course.weights())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--share", type=float, default=1, help="of each stage's rounds; default: 1")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the shipped weights")
    options = parser.parse_args()
    train(options.seed, options.out, options.share)


if __name__ == "__main__":
    main()
