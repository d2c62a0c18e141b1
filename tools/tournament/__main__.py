"""Measure the computer players, and search for the simple rules that trouble the hard one."""

import os

# Before numpy loads: each process has a core to itself.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import fmean, quantiles

from tools.tournament.contests import CONFIDENCE, Record, margin_of
from tools.tournament.pairings import (
    DECISION_LIMIT_MS,
    FOUR_HARD,
    GAMES_A_PAIRING,
    HARD,
    MOST_WITHDRAWN,
    pairings,
    played,
)
from tools.tournament.strategies import SimpleRule
from tools.training import simple_rules


def report(records: Iterator[Record]) -> bool:
    """Print a line a pairing as it finishes, and say whether every aim was met."""
    verdicts, times = [], []

    def say(what: object, figure: str, aim: str, met: bool) -> None:
        verdicts.append(met)
        print(f"{what!s:<52}{figure:>14}{aim:>10}  {'met' if met else 'MISSED'}", flush=True)

    for record in records:
        pairing, lots = record.pairing, record.withdrawn
        times += record.decision_ms if pairing.challenger == HARD else ()
        if pairing.challenger == HARD and pairing.rivals == (HARD,):
            is_met = fmean(lots) + margin_of(lots) < MOST_WITHDRAWN
            figure = f"{fmean(lots):.2f} ± {margin_of(lots):.2f}"
            say("lots withdrawn among four hard", figure, f"< {MOST_WITHDRAWN}", is_met)
            continue
        aim = f"{'<' if pairing.should_lose else '>'} {record.aim:.0%}"
        say(pairing, f"{record.share:.1%} ± {100 * record.margin:.1f}", aim, record.met)
        for each in (pairing.challenger, *pairing.rivals):
            if isinstance(each, SimpleRule):
                print(f"  {simple_rules.described(each.traits)}")
    p99 = quantiles(times, n=100, method="inclusive")[98]
    what = f"CPU of {len(times)} hard decisions, p99"
    say(what, f"{p99:.2f} ms", f"< {DECISION_LIMIT_MS}", p99 < DECISION_LIMIT_MS)
    return all(verdicts)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.tournament", description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES_A_PAIRING, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    options = parser.parse_args(arguments)
    if options.games < 2:
        parser.error("a confidence interval needs at least 2 games")
    print(f"{options.games} games a pairing, seed {options.seed}, {CONFIDENCE:.0%} intervals")
    play = partial(played, games=options.games, seed=options.seed)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return 0 if report(pool.map(play, [FOUR_HARD, *pairings()])) else 1


if __name__ == "__main__":
    sys.exit(main())
