"""Small networks, which learn by proximal policy optimisation (Schulman et al., 2017)."""

import numpy as np
from numba import njit

from tools.training import simple_rules

_BATCH = 4096
_CLIP = 0.2
_LAMBDA, _JUDGES_LAMBDA = 0.8, 0.7
# What the critic is told of a seat's rivals: the share of networks, and the rules' traits.
RIVALRY = 1 + len(simple_rules.TRAITS)


class Network:
    """Three layers, laid out as `network.Layer`. The last learns by Adam, and the others by
    orthogonalised momentum (Muon; Jordan et al., 2024)."""

    def __init__(self, shapes, chance):
        self.layers = [
            (chance.normal(size=(inputs + 1, outputs)) / inputs**0.5).astype(np.float32)
            for inputs, outputs in shapes
        ]
        self.layers[-1] *= 0.05
        self._means = [np.zeros_like(layer) for layer in self.layers]
        self._square, self._steps = np.zeros_like(self.layers[-1]), 0

    def flat(self):
        return np.concatenate([layer.ravel() for layer in self.layers])

    def run(self, values):
        self._inputs = []
        for layer in self.layers:
            self._inputs.append(values)
            values = values @ layer[:-1]
            values += layer[-1]
            if layer is not self.layers[-1]:
                np.maximum(values, 0, out=values)
        return values

    def descend(self, slope, rate):
        """`slope` is the loss's gradient at the outputs of the last run."""
        self._steps += 1
        ones = np.ones(len(slope), np.float32)
        for number in reversed(range(len(self.layers))):
            layer, inputs, mean = self.layers[number], self._inputs[number], self._means[number]
            gradient = np.vstack((inputs.T @ slope, ones @ slope))
            if number:
                slope = slope @ layer[:-1].T
                slope *= inputs > 0
            mean += 0.1 * (gradient - mean)
            if layer is self.layers[-1]:
                self._square += max(0.001, 1 / self._steps) * (gradient**2 - self._square)
                layer -= rate * mean / (np.sqrt(self._square) + 1e-8)
            else:
                layer *= 1 - 0.02 * rate
                layer -= 2 * rate * _orthogonal(mean)


def _orthogonal(matrix):
    """By the Newton-Schulz iteration, roughly."""
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    for _ in range(4):
        square = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * square @ square - 4.775 * square)
    return matrix


@njit(cache=True)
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


def _rivalry(line_ups, ends):
    """For each record. Only a network's seat is recorded."""
    rivals = line_ups.tables[:, :1] - 1
    is_rule = (line_ups.seated < 0) & (np.arange(7) <= rivals)
    traits = (line_ups.rules - simple_rules.LEAST) / (simple_rules.MOST - simple_rules.LEAST)
    summed = np.einsum("gs,gst->gt", is_rule, 4 * traits - 2)
    told = np.hstack((rivals - is_rule.sum(axis=1, keepdims=True), summed)) / rivals
    return np.repeat(told.astype(np.float32), np.diff(ends, prepend=0), axis=0)


def _batches(count, chance):
    return np.array_split(chance.permutation(count), max(1, count // _BATCH))


def improve(policy, critic, line_ups, records, ends, rewards, rate, boldness, chance):
    """`boldness` rewards a policy for mixing its play. The critic is told everyone's money and
    what kind of rivals they are, which makes it a steadier teacher."""
    seen, known, is_open, taken, chances, seats = (each[: ends[-1]] for each in records)
    told = np.hstack((known, _rivalry(line_ups, ends)))
    values = np.concatenate([critic.run(each)[:, 0] for each in np.array_split(told, 40)])
    gains = _advantages(values, seats, ends, rewards, _LAMBDA)
    targets = values + gains
    gains = (gains - gains.mean()) / gains.std()
    for batch in _batches(len(taken), chance):
        critic.descend((critic.run(told[batch]) - targets[batch, None]) / len(batch), rate)
        # An action to a line, since sums along short lines are slow.
        scores = np.where(is_open[batch], policy.run(seen[batch]), np.float32(-1e9)).T.copy()
        odds = np.exp(scores - scores.max(axis=0))
        odds /= odds.sum(axis=0)
        chosen, gain = (taken[batch], np.arange(len(batch))), gains[batch]
        ratio = odds[chosen] / chances[batch]
        push = gain * ratio * (np.sign(gain) * (ratio - 1) < _CLIP)
        slope = odds * push
        slope[chosen] -= push
        surprise = np.log(odds + np.float32(1e-9))
        slope += boldness * odds * (surprise - (odds * surprise).sum(axis=0))
        policy.descend(slope.T / len(batch), rate)


def improve_judge(judge, line_ups, records, ends, shares, rate, chance):
    told = np.hstack((records.seen[: ends[-1]], _rivalry(line_ups, ends)[:, :1]))

    def chances(lines):
        return (1 + np.tanh(judge.run(lines) / 2)) / 2

    values = chances(told)[:, 0]
    targets = values + _advantages(values, records.seats, ends, shares, _JUDGES_LAMBDA)
    for batch in _batches(len(told), chance):
        judge.descend((chances(told[batch]) - targets[batch, None]) / len(batch), rate)
