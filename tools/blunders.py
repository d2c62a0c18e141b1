"""Plant one blunder in hard play, and see whether the review names its lot first.

What a move costs is measured apart from the review: by playing whole games out in the trainer's
simulator, on guesses at the cards that its maker could not see.
"""

import os
from statistics import fmean

# Before numpy loads: each process has a core to itself.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numba import njit

from tgbot.games import GAMES
from tgbot.games.interface import Level
from tgbot.games.reviews import Turn
from tgbot.games.society import hindsight, rules, sight
from tgbot.games.society._guesses import guess
from tgbot.games.society.model import HAND_SIZE, Bid, Limit, Move, Pass, State
from tools.training import simple_rules, simulator
from tools.training.simulator import shipped_network

GAME = GAMES["society"]
KINDS = ("bid", "limit", "pass", "limit ahead", "pass ahead")
LEAST_COST, FALSE_CLAIM = 0.2, 0.1
AIMS = {"found": 0.9, "false": 0.05, "seconds": 3}
_PLAYERS = 4
# Guesses, and the cost needed. Quick looks pass over most moves, and fresh games judge the rest.
_LOOKS = ((2, 0.05), (10, 0.14), (120, LEAST_COST))
_GAMES_A_GUESS = 10


class Finding(NamedTuple):
    kind: str
    seconds: float
    is_named_first: bool = False
    claims_a_loss: bool = False
    cost: float = 0


class Played(NamedTuple):
    states: list[State]
    turns: list[Turn]


def hard_play(state: State, seat: int, chance: Random, rivals: Level = Level.HARD) -> Played:
    played = Played([state], [])
    while (mover := state.turn) is not None:
        move = GAME.choose(GAME.view(state, mover), Level.HARD if mover == seat else rivals, chance)
        if mover == seat:
            played.turns.append(Turn(state, move))
        played.states.append(state := GAME.apply(state, mover, move).state)
    return played


@njit(cache=True)
def _share_of(seat, seed, row, hands, lots, turn, orders, rules, network, nothing):
    np.random.seed(seed)
    total, seated, no_lapse = 0.0, np.zeros(7, np.int64), np.full(3, -1)
    for _ in range(_GAMES_A_GUESS):
        total += simulator.play_on(
            row.copy(), hands.copy(), lots, turn, orders.copy(), seated, rules, no_lapse,
            network, simulator.NOTHING, nothing, 0,
        )[0][seat]  # fmt: skip
    return total / _GAMES_A_GUESS


def _chance_from(state: State, seat: int, seed: int, network: np.ndarray) -> float:
    if state.paying:
        payment = GAME.choose(GAME.view(state, state.turn), Level.HARD, Random())
        state = GAME.apply(state, state.turn, payment).state
    if result := GAME.result(state):
        return (seat in result.winners) / max(1, len(result.winners))
    hands = np.array([(*cards, *[-1] * (HAND_SIZE - len(cards))) for cards in state.hands])
    orders = np.array([dict(state.orders).get(each, simulator.NO_ORDER) for each in range(7)])
    row = np.array(sight.sight_of(GAME.view(state, state.turn), ()))
    unused = simple_rules.plain(np.ones(7), 0)
    return _share_of(
        *(seat, seed, row, hands, np.array(state.lots), state.turn, orders),
        *(unused, network, simulator.new_records(0)),
    )


def cost_of(
    state: State, seat: int, move: Move, guesses: int, chance: Random, known: bool
) -> float:
    """Beside hard's own play. With `known`, the rivals hold the cards that they really held."""
    view, network, cost = GAME.view(state, seat), shipped_network(), 0.0
    for _ in range(guesses):
        world, seed = guess(view, seat, chance), chance.getrandbits(31)
        world = replace(world, hands=state.hands) if known else world
        after = GAME.apply(world, seat, move).state
        cost += _chance_from(world, seat, seed, network) - _chance_from(after, seat, seed, network)
    return cost / guesses


def _confirmed_cost(state: State, seat: int, move: Move, chance: Random, known: bool) -> float:
    """By the last look, or 0 if the move is too cheap at any."""
    for guesses, least in _LOOKS:
        if (cost := cost_of(state, seat, move, guesses, chance, known)) < least:
            return 0
    return cost


def _random_move(kind: str, state: State, seat: int, chance: Random) -> Move | None:
    price, money = rules.price(state), sum(state.hands[seat])
    if (state.turn != seat) != kind.endswith("ahead") or not rules._is_bidding(state, seat):
        return None
    if kind.startswith("pass"):
        return Pass(ahead=True)
    return (
        (Bid if kind == "bid" else Limit)(chance.randint(price + 1, money))
        if money > price
        else None
    )


def planted(number: int, seed: int, known: bool) -> Finding:
    chance, kind = Random(f"planted {seed} {number}"), KINDS[number % len(KINDS)]
    for attempt in count():
        if attempt % 16 == 0:
            seat = chance.randrange(_PLAYERS)
            game = hard_play(GAME.start(_PLAYERS, 0, chance.getrandbits(64)), seat, chance)
        lot = chance.randrange(len(game.states[0].lots))
        # To give up a lot that hard does not buy either is seldom costly, and slow to rule out.
        if kind.startswith("pass") and [e.buyer for e in game.states[-1].sales[lot:][:1]] != [seat]:
            continue
        moments = [
            (at, move)
            for at, state in enumerate(game.states[:-1])
            if len(state.sales) == lot and (move := _random_move(kind, state, seat, chance))
        ]
        if moments:
            at, move = chance.choice(moments)
            state = game.states[at]
            if cost := _confirmed_cost(state, seat, move, chance, known):
                break
    earlier = [each for each in game.turns if each.before in game.states[:at]]
    rest = hard_play(GAME.apply(state, seat, move).state, seat, chance)
    whole = Played(
        [*game.states[: at + 1], *rest.states], [*earlier, Turn(state, move), *rest.turns]
    )
    lessons, seconds = _reviewed(whole, seat)
    return Finding(kind, seconds, [each.number for each in lessons[:1]] == [lot + 1], cost=cost)


def unplanted(number: int, seed: int, rivals: Level = Level.HARD) -> Finding:
    chance, seat = Random(f"unplanted {seed} {number}"), number % _PLAYERS
    game = hard_play(GAME.start(_PLAYERS, 0, chance.getrandbits(64)), seat, chance, rivals)
    lessons, seconds = _reviewed(game, seat)
    return Finding("none", seconds, claims_a_loss=any(each.gain > FALSE_CLAIM for each in lessons))


def heaviest(number: int, seed: int) -> Finding:
    """Seven seats, and a random limit on every lot, so that everything is questioned."""
    chance, states, turns = Random(f"heaviest {seed} {number}"), [], []
    state = GAME.start(7, 0, chance.getrandbits(64))
    while (mover := state.turn) is not None:
        states.append(state)
        move = GAME.choose(GAME.view(state, mover), Level.HARD, chance)
        if mover == 0 and not state.paying:
            turns.append(Turn(state, move := Limit(chance.randint(1, 15))))
        state = GAME.apply(state, mover, move).state
    return Finding("heaviest", _reviewed(Played([*states, state], turns), 0)[1])


def _reviewed(game: Played, seat: int) -> tuple[tuple[hindsight.Lesson, ...], float]:
    began = time.process_time()
    return hindsight.review(*game, seat).lessons, time.process_time() - began


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.blunders", description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="of each; default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--known", action="store_true", help="measure costs on the true hands")
    options = parser.parse_args()
    numbers, seeds = range(options.games), [options.seed] * options.games
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        found = list(pool.map(planted, numbers, seeds, [options.known] * options.games))
        false = list(pool.map(unplanted, numbers, seeds))
        among = list(pool.map(unplanted, numbers, seeds, [Level.MEDIUM] * options.games))
        heavy = list(pool.map(heaviest, numbers[:10], seeds))
    named, tried = (
        Counter(e.kind for e in found if e.is_named_first),
        Counter(e.kind for e in found),
    )
    share, claims = named.total() / len(found), sum(e.claims_a_loss for e in false) / len(false)
    seconds = max(each.seconds for each in (*found, *false, *among, *heavy))
    print(f"The planted lot is named first: {share:.1%}; the aim is {AIMS['found']:.0%}")
    print("  " + "; ".join(f"{kind}: {named[kind]} of {tried[kind]}" for kind in tried))
    small = [each.is_named_first for each in found if each.cost < 0.3]
    print(f"  of those that cost under 30: {sum(small)} of {len(small)}")
    print(
        f"With none planted, a loss over 10 is claimed: {claims:.1%}; at most {AIMS['false']:.0%}"
    )
    print(f"  among three mediums, with no aim: {fmean(e.claims_a_loss for e in among):.1%}")
    print(f"The longest review: {seconds:.1f} s of CPU; at most {AIMS['seconds']}")
    return int(share < AIMS["found"] or claims > AIMS["false"] or seconds > AIMS["seconds"])


if __name__ == "__main__":
    sys.exit(main())
