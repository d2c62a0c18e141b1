"""Measure the computer players, and search for a simple rule that beats the hard one."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean, quantiles

import numpy as np

from tgbot.games import GAMES
from tgbot.games.interface import AnyGame, Level
from tgbot.games.society.model import EQUAL_HANDS, SHORT_GAME
from tools.tournament.contests import CONFIDENCE, SOCIETY, Pairing, contest, margin_of
from tools.tournament.former import FormerHard
from tools.tournament.strategies import BASELINES, Baseline, Computer, SimpleRule
from tools.training import exploits, simple_rules
from tools.training.__main__ import SHIPPED

HARD = Computer(SOCIETY, Level.HARD)
BASELINE_TARGET, FORMER_TARGET, MOST_WITHDRAWN = 0.40, 0.38, 1
MEAN_LIMIT_MS, DECISION_LIMIT_MS = 10, 50
OTHER_TABLES = ((3, ()), (7, ()), (4, (EQUAL_HANDS,)), (4, (SHORT_GAME,)))


def ladder(game: AnyGame) -> Iterator[Pairing]:
    """Each level against each weaker one."""
    for stronger, weaker in combinations(reversed(Level), 2):
        yield Pairing(Computer(game, stronger), (Computer(game, weaker),), game=game)


def pairings() -> Iterator[Pairing]:
    yield Pairing(HARD, (FormerHard(),), target=FORMER_TARGET)
    for baseline in BASELINES:
        yield Pairing(HARD, (baseline,), target=BASELINE_TARGET)
    for game in GAMES.values():
        yield from ladder(game)
    for players, rules in OTHER_TABLES:
        yield Pairing(HARD, (FormerHard(),), players, rules)
    yield Pairing(Baseline(2, 35), (HARD,), should_lose=True)


def exploit(players, rules, games, seed) -> Pairing:
    """Searched for in the trainer's simulator, whose deals are not the real game's."""
    networks = np.frombuffer(SHIPPED.read_bytes(), "<f2").astype(np.float32)[None]
    table = (players, 8 if SHORT_GAME in rules else 16, int(EQUAL_HANDS in rules))
    effort = min(1, games / 1000) * (1 if (players, rules) == (4, ()) else 0.5)
    chance, rounds = np.random.default_rng([seed, players]), max(1, round(16 * effort))
    found, _ = exploits.search(networks, chance, rounds, 48, max(2, round(400 * effort)), table)
    best = max(found, key=lambda rule: exploits.share_of(rule, networks, 2 * games, seed, table))
    print(f"  found: {simple_rules.described(best)}")
    rule = SimpleRule(tuple(best), "the best rule")
    return Pairing(rule, (HARD,), players, rules, should_lose=True)


def report(games: int, seed: int) -> bool:
    """Print a line a pairing as it finishes, and say whether every aim was met."""
    print(f"{games} games a pairing, seed {seed}, {CONFIDENCE:.0%} confidence intervals")
    verdicts, times = [], []

    def say(what: object, figure: str, aim: str, met: bool) -> None:
        verdicts.append(met)
        print(f"{what!s:<52}{figure:>14}{aim:>10}  {'met' if met else 'MISSED'}", flush=True)

    def play(pairing: Pairing) -> None:
        record = contest(pairing, games, seed)
        times.extend(record.decision_ms if pairing.challenger == HARD else ())
        aim = f"{'<' if pairing.should_lose else '>'} {record.aim:.0%}"
        say(pairing, f"{record.share:.1%} ± {100 * record.margin:.1f}", aim, record.met)

    for pairing in pairings():
        play(pairing)
    lots = contest(Pairing(HARD, (HARD,)), max(2, games // 4), seed).withdrawn
    figure, most = f"{fmean(lots):.2f} ± {margin_of(lots):.2f}", fmean(lots) + margin_of(lots)
    say("lots withdrawn among four hard", figure, f"< {MOST_WITHDRAWN}", most < MOST_WITHDRAWN)
    for what, ms, limit in (
        ("mean", fmean(times), MEAN_LIMIT_MS),
        ("p99", quantiles(times, n=100, method="inclusive")[98], DECISION_LIMIT_MS),
    ):
        say(f"CPU of {len(times)} hard decisions, {what}", f"{ms:.2f} ms", f"< {limit}", ms < limit)
    for players, rules in ((4, ()), *OTHER_TABLES):
        play(exploit(players, rules, games, seed))
    return all(verdicts)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.tournament", description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="a pairing (default: 1000)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    options = parser.parse_args(arguments)
    if options.games < 2:
        parser.error("a confidence interval needs at least 2 games")
    return 0 if report(options.games, options.seed) else 1


if __name__ == "__main__":
    sys.exit(main())
