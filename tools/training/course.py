"""The stages of training, and all that one hands on to the next."""

import time
from typing import NamedTuple

import numpy as np

from tgbot.games.society.network import SHAPES, WIDTH
from tgbot.games.society.sight import FEATURES
from tools.training import simulator
from tools.training.league import AT_FIRST, AT_LAST, FOR_THE_JUDGE, LATER, League
from tools.training.learning import RIVALRY, Network, improve, improve_judge

_GAMES = 2048
_ROUNDS_TO_BREED, _ROUNDS_TO_A_SELF = 8, 80


class Stage(NamedTuple):
    """Each pair is a value at its first round and at its last."""

    rounds: int
    rate: tuple[float, float]
    boldness: tuple[float, float] = (0, 0)
    # A reward for not ending poorest. Without it, a beginner among the thrifty has none at all,
    # and a player who cannot win does not care what it throws away.
    comfort: tuple[float, float] = (0, 0)
    kinds: dict[str, float] = AT_FIRST
    # The player stays as it is, and the judge learns how it fares.
    is_the_judges: bool = False


STAGES = (
    Stage(80, rate=(2e-3, 1.5e-3), boldness=(0.04, 0.02), comfort=(0.3, 0)),
    Stage(400, rate=(1.2e-3, 7e-4), boldness=(0.02, 0.012)),
    Stage(400, rate=(7e-4, 2e-4), boldness=(0.012, 0.007)),
    Stage(640, rate=(8e-4, 4e-4), boldness=(0.012, 0.008), kinds=LATER),
    Stage(480, rate=(4e-4, 3e-5), boldness=(0.008, 0.003), comfort=(0.05, 0.05), kinds=AT_LAST),
    Stage(160, rate=(3e-3, 5e-5), kinds=FOR_THE_JUDGE, is_the_judges=True),
)


class Course:
    def __init__(self, seed):
        self.chance = np.random.default_rng(seed)
        self.league = League(self.chance)
        self.policy, self.judge = Network(SHAPES[:3], self.chance), Network(SHAPES[3:], self.chance)
        self.critic = Network([(FEATURES + RIVALRY, WIDTH), *SHAPES[4:]], self.chance)
        # Passing starts out as likely as all the raises together.
        self.policy.layers[-1][-1, 0] = 1.4

    def weights(self):
        return np.concatenate((self.policy.flat(), self.judge.flat())).astype("<f2").tobytes()

    def run(self, stage):
        records, chance, began = simulator.new_records(130 * _GAMES), self.chance, time.monotonic()
        wanted = simulator.PROSPECTS if stage.is_the_judges else simulator.DECISIONS
        for number in range(1, stage.rounds + 1):
            rate, boldness, comfort = (
                first + (last - first) * number / stage.rounds
                for first, last in (stage.rate, stage.boldness, stage.comfort)
            )
            line_ups = self.league.line_ups(_GAMES, stage.kinds, chance, 0.6 * stage.is_the_judges)
            deals, networks = (
                int(chance.integers(2**31 - _GAMES)),
                self.league.networks(self.policy.flat()),
            )
            shares, survived, ends = simulator.play_many(deals, line_ups, networks, wanted, records)
            if stage.is_the_judges:
                improve_judge(self.judge, line_ups, records, ends, shares, rate, chance)
                continue
            rewards = shares + comfort * survived
            improve(
                self.policy, self.critic, line_ups, records, ends, rewards, rate, boldness, chance
            )
            self.league.note(line_ups, shares)
            if number % _ROUNDS_TO_BREED == 0:
                alone, together = (each.breed(chance) for each in self.league.exploiters.values())
            if number % _ROUNDS_TO_A_SELF == 0:
                self.league.earlier.append(self.policy.flat())
                print(
                    f"round {number} of {stage.rounds}, {time.monotonic() - began:.0f} s: lone "
                    f"exploiters win {alone:.0%}, and the learner {1 - together:.0%} among copies",
                    flush=True,
                )
