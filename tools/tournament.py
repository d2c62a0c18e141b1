"""Play the computer players against each other and against fixed baselines.

Each pairing seats one challenger among rivals. The same seed gives the same games.
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from random import Random
from statistics import NormalDist, fmean, quantiles, stdev
from time import thread_time
from typing import Any

from tgbot.games import GAMES
from tgbot.games.interface import AnyGame, Level, Refusal
from tgbot.games.society.model import LUXURY_POINTS, Bid, Move, Pass, PaySuggested, View

SOCIETY = GAMES["society"]
BASELINE_TARGET = 0.40
DECISION_LIMIT_MS = 50
CONFIDENCE = 0.95

Strategy = Callable[[Any, Random], Any]


@dataclass(frozen=True)
class Computer:
    game: AnyGame
    level: Level

    def __call__(self, view: Any, chance: Random) -> Any:
        return self.game.choose(view, self.level, chance)

    def __str__(self) -> str:
        return self.level.value


@dataclass(frozen=True)
class Baseline:
    """Raises by 1 to 3, up to `rate` times the points, and never bids the last `kept` money."""

    rate: int
    kept: int

    def __call__(self, view: View, chance: Random) -> Move:
        assert view.hand is not None
        assert view.luxury is not None
        if view.paying:
            return PaySuggested()
        cap = min(self.rate * LUXURY_POINTS[view.luxury], sum(view.hand.cards) - self.kept)
        return Bid(min(cap, view.price + chance.randint(1, 3))) if view.price < cap else Pass()

    def __str__(self) -> str:
        return f"baseline r={self.rate} k={self.kept}"


BASELINES = tuple(Baseline(rate, kept) for rate, kept in product((1, 2, 3), (0, 20, 35)))


@dataclass(frozen=True)
class Pairing:
    """Each other seat is drawn from `rivals`. With no `target`, the aim is to beat chance."""

    challenger: Computer
    rivals: tuple[Strategy, ...]
    players: int = 4
    rules: tuple[str, ...] = ()
    target: float | None = None

    def __str__(self) -> str:
        table = ", ".join((self.challenger.game.name, *self.rules))
        rivals = self.rivals[0] if len(self.rivals) == 1 else "mixed"
        return f"{table}: {self.challenger} v {self.players - 1} {rivals}"


@dataclass(frozen=True)
class Record:
    """The challenger's share of each game's win, and the CPU time of each of its decisions."""

    pairing: Pairing
    shares: list[float]
    decision_ms: list[float]
    moves: int

    @property
    def share(self) -> float:
        return fmean(self.shares)

    @property
    def margin(self) -> float:
        """Half the confidence interval, by the normal approximation."""
        error = stdev(self.shares) / len(self.shares) ** 0.5
        return float(NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * error)

    @property
    def aim(self) -> float:
        return self.pairing.target or 1 / self.pairing.players

    @property
    def met(self) -> bool:
        """Only when the whole interval clears the aim."""
        return self.share - self.margin > self.aim


def ladder(game: AnyGame) -> Iterator[Pairing]:
    """Each level against each weaker one."""
    for stronger, weaker in combinations(reversed(Level), 2):
        yield Pairing(Computer(game, stronger), (Computer(game, weaker),))


def pairings() -> Iterator[Pairing]:
    hard = Computer(SOCIETY, Level.HARD)
    for baseline in BASELINES:
        yield Pairing(hard, (baseline,), target=BASELINE_TARGET)
    for game in GAMES.values():
        yield from ladder(game)
    mixed: tuple[Strategy, ...] = (*BASELINES, *(Computer(SOCIETY, level) for level in Level))
    for players in (3, 4, 7):
        yield Pairing(hard, mixed, players)
    for rule in SOCIETY.house_rules:
        yield Pairing(hard, mixed, rules=(rule,))


def contest(pairing: Pairing, games: int, seed: int) -> Record:
    """Seat 0 always leads, and the challenger moves one seat on with each game."""
    game = pairing.challenger.game
    shares, decision_ms, moves = [], [], 0
    for number in range(games):
        chance = Random(f"{seed}:{number}")
        state = game.start(pairing.players, 0, chance.getrandbits(64), pairing.rules)
        own_seat = number % pairing.players
        seated = chance.choices(pairing.rivals, k=pairing.players)
        seated[own_seat] = pairing.challenger
        while (seat := game.awaited(state)) is not None:
            view = game.view(state, seat)
            began = thread_time()
            move = seated[seat](view, chance)
            if seat == own_seat:
                decision_ms.append(1000 * (thread_time() - began))
            step = game.apply(state, seat, move)
            if isinstance(step, Refusal):
                raise RuntimeError(f"{pairing}, game {number}: {move} was refused: {step}")
            state, moves = step.state, moves + 1
        result = game.result(state)
        assert result is not None
        shares.append(1 / len(result.winners) if own_seat in result.winners else 0.0)
    return Record(pairing, shares, decision_ms, moves)


def report(games: int, seed: int) -> bool:
    """Print a line a pairing as it finishes, and say whether every aim was met."""
    print(f"{games} games a pairing, seed {seed}, {CONFIDENCE:.0%} confidence intervals")
    print(f"{'pairing':<42}{'wins':>14}{'aim':>7}{'moves':>7}")
    verdicts = []
    hard_ms: dict[str, list[float]] = {name: [] for name in GAMES}
    for pairing in pairings():
        record = contest(pairing, games, seed)
        verdicts.append(record.met)
        if pairing.challenger.level is Level.HARD:
            hard_ms[pairing.challenger.game.name] += record.decision_ms
        wins = f"{record.share:.1%} ± {100 * record.margin:.1f}"
        figures = f"{wins:>14}{record.aim:>7.0%}{record.moves / games:>7.0f}"
        print(f"{pairing!s:<42}{figures}  {_verdict(record.met)}", flush=True)
    for name, times in hard_ms.items():
        percentiles = quantiles(times, n=100, method="inclusive")
        median, p99 = percentiles[49], percentiles[98]
        verdicts.append(p99 < DECISION_LIMIT_MS)
        print(
            f"{name}: {len(times)} hard decisions, median {median:.2f} ms, p99 {p99:.2f} ms of CPU,"
            f" limit {DECISION_LIMIT_MS} ms  {_verdict(verdicts[-1])}"
        )
    return all(verdicts)


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.tournament", description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="a pairing (default: 2000)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    options = parser.parse_args(arguments)
    if options.games < 2:
        parser.error("a confidence interval needs at least 2 games")
    return 0 if report(options.games, options.seed) else 1


if __name__ == "__main__":
    sys.exit(main())
