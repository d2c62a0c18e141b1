"""Who meets whom, and the aim of each pairing."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from tgbot.games import GAMES
from tgbot.games.interface import AnyGame, Level
from tgbot.games.society.model import EQUAL_HANDS, LUXURY_POINTS, SHORT_GAME, SHORT_GAME_LOTS
from tools.tournament.contests import SOCIETY, Pairing, Record, contest
from tools.tournament.former import FormerHard
from tools.tournament.strategies import BASELINES, Computer, SimpleRule
from tools.training import exploits, simple_rules
from tools.training.simulator import shipped_network

EASY, MEDIUM, HARD = (Computer(SOCIETY.name, level) for level in Level)
AGAINST_HARD, AMONG_OTHERS, AMONG_THE_WORST = 0.22, 0.36, 0.27
MOST_WITHDRAWN, DECISION_LIMIT_MS = 0.5, 10
OTHER_TABLES = ((3, ()), (5, ()), (7, ()), (4, (EQUAL_HANDS,)), (4, (SHORT_GAME,)))
GAMES_A_PAIRING = 2000

# In a pairing, it stands for the rule that a search is to find.
_SOUGHT = SimpleRule((), "the rule found")
FOUR_HARD = Pairing(HARD, (HARD,))


def ladder(game: AnyGame) -> Iterator[Pairing]:
    """Each level against each weaker one."""
    for stronger, weaker in combinations(reversed(Level), 2):
        yield Pairing(Computer(game.name, stronger), (Computer(game.name, weaker),), game=game.name)


def pairings() -> Iterator[Pairing]:
    """The slowest first."""
    yield Pairing(_SOUGHT, (HARD,), target=AGAINST_HARD, should_lose=True)
    yield Pairing(HARD, (_SOUGHT,), target=AMONG_THE_WORST)
    for players, rules in OTHER_TABLES:
        yield Pairing(_SOUGHT, (HARD,), players, rules, should_lose=True)
    for level in (MEDIUM, EASY):
        yield Pairing(level, (HARD,), target=AGAINST_HARD, should_lose=True)
    for rival in (FormerHard(), MEDIUM, *BASELINES):
        yield Pairing(HARD, (rival,), target=AMONG_OTHERS)
    for game in GAMES.values():
        yield from (
            each for each in ladder(game) if (each.challenger, *each.rivals) != (HARD, MEDIUM)
        )


def sought(pairing: Pairing, games: int, seed: int) -> SimpleRule:
    """In the trainer's simulator, whose deals are not those on which it is then tried."""
    lots = SHORT_GAME_LOTS if SHORT_GAME in pairing.rules else len(LUXURY_POINTS)
    copies = pairing.challenger == HARD
    trial = exploits.Trial(copies, pairing.players, lots, EQUAL_HANDS in pairing.rules)
    rounds = 20 if pairing.target else 10
    network, chance = shipped_network(), np.random.default_rng([seed, *trial])
    effort = (rounds, 40, games // 5) if games >= 100 else (1, 3, 2)
    found, _ = exploits.search(network, trial, chance, *effort, simple_rules.known())
    best = max(found, key=lambda rule: exploits.harm_of(rule, network, trial, games, seed))
    return replace(_SOUGHT, traits=tuple(best))


def played(pairing: Pairing, games: int, seed: int) -> Record:
    if pairing.challenger == _SOUGHT:
        pairing = replace(pairing, challenger=sought(pairing, games, seed))
    elif pairing.rivals == (_SOUGHT,):
        pairing = replace(pairing, rivals=(sought(pairing, games, seed),))
    return contest(pairing, games, seed)
