"""Proximal policy optimisation (Schulman et al., 2017), with its critic, and the judge."""

from typing import NamedTuple

import numpy as np
from numba import njit

from tools.training import simple_rules
from tools.training.simulator import Records

_BATCH = 4096
_CLIP = 0.2
# What the critic is told of a seat's rivals: the share of networks, and the rules' traits.
RIVALRY = 1 + len(simple_rules.TRAITS)
# A choice that was all but certain teaches little, so few of those are studied, with more weight.
_PER_DOUBT, _FEWEST_STUDIED = 3, 0.08
# One decision's position is much like the next one's, so the critic studies only this part.
_CRITICS_PART = 0.4


class Experience(NamedTuple):
    """A line for each record."""

    records: Records
    # What the critic or the judge reads, and what it should have said.
    told: np.ndarray
    targets: np.ndarray
    # How much better than expected it turned out.
    gains: np.ndarray


def experience_of(critic, line_ups, records, ends, rewards, cost_of_waste, foresight, room):
    """The critic is told everyone's money and what kind of rivals they are, which makes it a
    steadier teacher. `room` is an array to work in."""
    told = _side_by_side(records.known, _rivalry(line_ups), ends, room)
    values = critic.run(told)[:, 0]
    gains = _advantages(values, records.seats, ends, rewards, foresight)
    wasted = records.wasted[: len(told)]
    return Experience(records, told, values + gains, gains - np.float32(cost_of_waste) * wasted)


def judges_experience_of(judge, line_ups, records, ends, shares, foresight, room):
    told = _side_by_side(records.seen, _rivalry(line_ups)[:, :1].copy(), ends, room)
    values = _as_chance(judge.run(told))[:, 0]
    gains = _advantages(values, records.seats, ends, shares, foresight)
    return Experience(records, told, values + gains, gains)


def improve_policy(policy, experience, rate, boldness, chance):
    """`boldness` rewards it for mixing its play."""
    records, gains = experience.records, experience.gains
    studied = np.clip(_PER_DOUBT * (1 - records.chances[: len(gains)]), _FEWEST_STUDIED, 1)
    gains = (gains - gains.mean()) / gains.std()

    def slope_at(picked, scores):
        return _slope_of_policy(scores, picked, records, gains, studied, boldness)

    for batch in _batches(studied, chance):
        policy.descend(records.seen, batch, slope_at, rate)


def improve_critic(critic, experience, rate, chance):
    def slope_at(picked, values):
        return values - experience.targets[picked, None]

    for batch in _batches(np.full(len(experience.told), _CRITICS_PART), chance):
        critic.descend(experience.told, batch, slope_at, rate)


def improve_judge(judge, experience, rate, chance):
    def slope_at(picked, scores):
        return _as_chance(scores) - experience.targets[picked, None]

    for batch in _batches(np.ones(len(experience.told)), chance):
        judge.descend(experience.told, batch, slope_at, rate)


def _as_chance(scores):
    return (1 + np.tanh(scores / 2)) / 2


def _batches(odds, chance):
    """Each line is in one of them with its `odds`."""
    picked = chance.permutation(np.flatnonzero(chance.random(len(odds)) < odds))
    return np.array_split(picked, max(1, len(picked) // _BATCH)) if len(picked) else []


def _rivalry(line_ups):
    """For each game. Only a network's seat is recorded."""
    rivals = line_ups.tables[:, :1] - 1
    is_rule = (line_ups.seated < 0) & (np.arange(7) <= rivals)
    traits = (line_ups.rules - simple_rules.LEAST) / (simple_rules.MOST - simple_rules.LEAST)
    summed = np.einsum("gs,gst->gt", is_rule, 4 * traits - 2)
    rules = is_rule.sum(axis=1, keepdims=True)
    return np.hstack((1 - rules / rivals, summed / np.maximum(rules, 1))).astype(np.float32)


@njit(cache=True, nogil=True)
def _side_by_side(of_records, of_games, ends, room):
    width, start = of_records.shape[1], 0
    both = room[: ends[-1] * (width + of_games.shape[1])].reshape(ends[-1], -1)
    for game, end in enumerate(ends):
        for line in range(start, end):
            for each in range(width):
                both[line, each] = of_records[line, each]
            for each in range(of_games.shape[1]):
                both[line, width + each] = of_games[game, each]
        start = end
    return both


@njit(cache=True, nogil=True)
def _advantages(values, seats, ends, rewards, fading):
    """Generalised advantage estimates. The only reward comes at the end."""
    gains, start = np.zeros_like(values), 0
    for game, end in enumerate(ends):
        later_value, later_gain = rewards[game].copy(), np.zeros(7)
        for at in range(end - 1, start - 1, -1):
            seat = seats[at]
            gains[at] = later_value[seat] - values[at] + fading * later_gain[seat]
            later_value[seat], later_gain[seat] = values[at], gains[at]
        start = end
    return gains


@njit(cache=True, nogil=True, fastmath=True)
def _slope_of_policy(scores, picked, records, gains, studied, boldness):
    actions = scores.shape[1]
    slope, odds, logs = np.zeros_like(scores), np.zeros(actions), np.zeros(actions)
    for line, at in enumerate(picked):
        best, total, entropy = -1e9, 0.0, 0.0
        for each in range(actions):
            logs[each] = scores[line, each] if records.is_open[at, each] else -1e9
            best = max(best, logs[each])
        for each in range(actions):
            odds[each] = np.exp(max(logs[each] - best, -50))
            total += odds[each]
        for each in range(actions):
            odds[each] /= total
            logs[each] = max(logs[each] - best, -50) - np.log(total)
            entropy -= odds[each] * logs[each]
        ratio = odds[records.taken[at]] / records.chances[at]
        push = gains[at] * min(ratio, 3) * (np.sign(gains[at]) * (ratio - 1) < _CLIP)
        for each in range(actions):
            pull = push * (odds[each] - (each == records.taken[at]))
            slope[line, each] = (pull + boldness * odds[each] * (logs[each] + entropy)) / studied[
                at
            ]
    return slope
