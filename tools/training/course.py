"""The stages of training, and all that one hands on to the next."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from tgbot.games.society.network import SHAPES, WIDTH
from tgbot.games.society.sight import FEATURES
from tools.training import learning, simulator
from tools.training.league import Kind, League
from tools.training.networks import Network

# A round's games are played in two halves, side by side. The weights do not depend on the cores.
_GAMES_A_HALF, _RECORDS_A_GAME = 2048, 200
_ROUNDS_TO_A_REPORT = 100
# Passing on a lot that nobody buys has a cost, which follows what four learners leave unsold.
_LOTS_WITHDRAWN, _COST_STEP = 0.33, 2e-4

# How often each kind of table is met, in proportion.
_AT_FIRST = {
    Kind.ITSELF: 0.04,
    Kind.MIXED: 0.02,
    Kind.ANY: 0.04,
    Kind.STEADY: 0.16,
    Kind.FORMER: 0.06,
    Kind.WORST: 0.46,
    Kind.LONE: 0.12,
    Kind.LONE_OF_THREE: 0.045,
    Kind.LONE_IN_A_CROWD: 0.03,
    Kind.LONE_IN_A_SHORT_GAME: 0.025,
}
_LATER = _AT_FIRST | {Kind.LONE_OF_THREE: 0.03}
_VARIED = (
    Kind.WORST,
    Kind.STEADY,
    Kind.FORMER,
    Kind.LONE,
    Kind.LONE_IN_A_CROWD,
    Kind.LONE_IN_A_SHORT_GAME,
)
_FOR_THE_JUDGE = {Kind.ITSELF: 0.4, Kind.MIXED: 0.2, Kind.ANY: 0.15, Kind.STEADY: 0.25}
_LAPSES = 0.6


class Stage(NamedTuple):
    """Each pair is a value at its first round and at its last."""

    rounds: int
    rate: tuple[float, float]
    boldness: tuple[float, float] = (0, 0)
    # A reward for not ending poorest. Without it, a beginner among the thrifty has none at all,
    # and a player who cannot win does not care what it throws away.
    comfort: tuple[float, float] = (0.02, 0.02)
    # How far a decision is judged by what follows it, rather than by the critic: GAE's lambda.
    foresight: float = 0.8
    # At its end, the player becomes the average of what it was in so many last rounds.
    averaged: int = 1
    meetings: dict[Kind, float] = _AT_FIRST
    # The player stays as it is, and the judge learns how it fares.
    is_the_judges: bool = False


def _later(rounds, rate, boldness, averaged, parts, comfort=0.05):
    """`parts` are those of the `_VARIED` kinds."""
    meetings = _LATER | dict(zip(_VARIED, parts, strict=True))
    return Stage(rounds, rate, boldness, (comfort,) * 2, 0.6, averaged, meetings)


# Play against the worst copies improves the slowest, so those take an ever larger part.
STAGES = (
    Stage(100, rate=(2e-3, 1.5e-3), boldness=(0.04, 0.02), comfort=(0.3, 0.02)),
    Stage(500, rate=(1.2e-3, 8e-4), boldness=(0.02, 0.012)),
    _later(200, (8e-4, 2e-4), (0.012, 0.008), 1, (0.38, 0.13, 0.12, 0.12, 0.07, 0.06), 0.02),
    _later(200, (8e-4, 8e-4), (0.006, 0.006), 180, (0.38, 0.13, 0.12, 0.12, 0.12, 0.06)),
    _later(700, (8e-4, 4e-4), (0.006, 0.004), 300, (0.62, 0.13, 0.1, 0.09, 0.16, 0.04)),
    _later(1400, (7e-4, 4e-4), (0.005, 0.004), 300, (1, 0.13, 0.17, 0.1, 0.18, 0.04)),
    Stage(400, rate=(3e-3, 2e-5), foresight=0.7, meetings=_FOR_THE_JUDGE, is_the_judges=True),
)


class _Half:
    """What one thread works in."""

    def __init__(self):
        lines = _RECORDS_A_GAME * _GAMES_A_HALF
        self.records = simulator.new_records(lines)
        self.room = np.zeros(lines * (FEATURES + learning.RIVALRY), np.float32)


class Course:
    def __init__(self, seed):
        self.chance = np.random.default_rng(seed)
        self.league = League(self.chance)
        self.policy, self.judge = Network(SHAPES[:3], self.chance), Network(SHAPES[3:], self.chance)
        self.critic = Network([(FEATURES + learning.RIVALRY, WIDTH), *SHAPES[4:]], self.chance)
        # Passing starts out as likely as all the raises together.
        self.policy.layers[-1][-1, 0] = 1.4
        self.withdrawn = self.cost_of_waste = 0.0

    def weights(self):
        return np.concatenate((self.policy.flat(), self.judge.flat())).astype("<f2").tobytes()

    def run(self, stage):
        halves, began = (_Half(), _Half()), time.monotonic()
        total = [np.zeros(layer.shape) for layer in self.policy.layers]
        with ThreadPoolExecutor(len(halves)) as threads:
            for number in range(1, stage.rounds + 1):
                rate, boldness, comfort = (
                    first + (last - first) * number / stage.rounds
                    for first, last in (stage.rate, stage.boldness, stage.comfort)
                )
                learnt = self._play(stage, comfort, halves, threads)
                if stage.is_the_judges:
                    for each in learnt:
                        learning.improve_judge(self.judge, each, rate, self.chance)
                else:
                    self._improve(learnt, rate, boldness, threads)
                if number > stage.rounds - stage.averaged:
                    total = [*map(np.add, total, self.policy.layers)]
                if number % _ROUNDS_TO_A_REPORT == 0:
                    seconds = time.monotonic() - began
                    print(f"round {number}, {seconds:.0f} s: {self._report()}", flush=True)
        count = min(stage.averaged, stage.rounds)
        self.policy.layers = [(each / count).astype(np.float32) for each in total]

    def _play(self, stage, comfort, halves, threads):
        chance, games = self.chance, 2 * _GAMES_A_HALF
        draw = self.league.draw(games, stage.meetings, chance, _LAPSES * stage.is_the_judges)
        deals, player = int(chance.integers(2**31 - games)), simulator.as_lines(self.policy.layers)
        wanted = simulator.PROSPECTS if stage.is_the_judges else simulator.DECISIONS

        def play(half, start):
            own = simulator.LineUps(
                *(each[start : start + _GAMES_A_HALF] for each in draw.line_ups)
            )
            results = simulator.play_many(deals + start, own, player, wanted, half.records)
            played, shares = (own, half.records, results.ends), results.shares
            if stage.is_the_judges:
                return results, learning.judges_experience_of(
                    self.judge, *played, shares, stage.foresight, half.room
                )
            rewards = shares + comfort * results.survived
            return results, learning.experience_of(
                self.critic,
                *played,
                rewards,
                self.cost_of_waste,
                stage.foresight,
                half.room,
            )

        results, learnt = zip(*threads.map(play, halves, (0, _GAMES_A_HALF)), strict=True)
        both = simulator.Results(*map(np.concatenate, zip(*results, strict=True)))
        self.league.note(draw, both.shares, chance)
        if len(withdrawn := both.withdrawn[draw.among_itself()]):
            self.withdrawn += 0.1 * (withdrawn.mean() - self.withdrawn)
            excess = min(1, withdrawn.mean() - _LOTS_WITHDRAWN)
            self.cost_of_waste = max(0, self.cost_of_waste + _COST_STEP * excess)
        return learnt

    def _improve(self, learnt, rate, boldness, threads):
        one, other = self.chance.spawn(2)

        def teach_the_critic():
            for each in learnt:
                learning.improve_critic(self.critic, each, rate, other)

        teaching = threads.submit(teach_the_critic)
        for each in learnt:
            learning.improve_policy(self.policy, each, rate, boldness, one)
        teaching.result()

    def _report(self):
        harms = (f"{kind.name} {abs(e.harm):.2f}" for kind, e in self.league.exploiters.items())
        waste = f"withdrawn {self.withdrawn:.2f}, at a cost of {self.cost_of_waste:.4f}"
        return f"the odd seat's wins, times chance: {', '.join(harms)}; {waste}"
