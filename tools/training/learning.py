"""Two small networks, and one step of proximal policy optimisation (Schulman et al., 2017)."""

import numpy as np
from numba import njit

_BATCH = 4096
_EPOCHS = 2
_CLIP = 0.2
_LAMBDA = 0.9


class Network:
    """Three layers, with Adam's state. A layer has a line for each unit, with its bias last."""

    def __init__(self, shapes, chance):
        self.layers = [
            (chance.normal(size=(outputs, inputs + 1)) * (2 / inputs) ** 0.5).astype(np.float32)
            for inputs, outputs in shapes
        ]
        self.layers[-1] *= 0.05
        self._moments = [[np.zeros_like(layer), np.zeros_like(layer)] for layer in self.layers]
        self._steps = 0

    def flat(self):
        return np.concatenate([layer.ravel() for layer in self.layers])

    def run(self, values):
        self._inputs = []
        for layer in self.layers:
            self._inputs.append(values)
            values = values @ layer[:, :-1].T
            values += layer[:, -1]
            if layer is not self.layers[-1]:
                np.maximum(values, 0, out=values)
        return values

    def descend(self, slope, rate):
        """`slope` is the loss's gradient at the outputs of the last run."""
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for number in reversed(range(len(self.layers))):
            layer, inputs, (mean, square) = (
                self.layers[number],
                self._inputs[number],
                self._moments[number],
            )
            gradient = np.column_stack((slope.T @ inputs, slope.sum(axis=0)))
            if number:
                slope = slope @ layer[:, :-1]
                slope *= inputs > 0
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)


@njit(cache=True)
def _advantages(values, whose, ends, shares):
    """Generalised advantage estimates. The only reward is the share of the win."""
    gains, start = np.zeros_like(values), 0
    for game, end in enumerate(ends):
        later_value, later_gain = shares[game].copy(), np.zeros(7)
        for at in range(end - 1, start - 1, -1):
            seat = whose[at]
            gains[at] = later_value[seat] - values[at] + _LAMBDA * later_gain[seat]
            later_value[seat], later_gain[seat] = values[at], gains[at]
        start = end
    return gains


def improve(policy, judge, records, ends, shares, rate, boldness, chance):
    """`boldness` rewards a policy for mixing its play."""
    seen, judged, open_, taken, chances, whose = (each[: ends[-1]] for each in records)
    values = judge.run(judged)[:, 0]
    gains = _advantages(values, whose, ends, shares)
    targets = values + gains
    gains = (gains - gains.mean()) / gains.std()
    for _ in range(_EPOCHS):
        order = chance.permutation(len(taken))
        for batch in np.array_split(order, max(1, len(order) // _BATCH)):
            judge.descend((judge.run(judged[batch]) - targets[batch, None]) / len(batch), rate)
            scores = np.where(open_[batch], policy.run(seen[batch]), np.float32(-1e9))
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            odds /= odds.sum(axis=1, keepdims=True)
            lines, gain = np.arange(len(batch)), gains[batch]
            ratio = odds[lines, taken[batch]] / chances[batch]
            push = gain * ratio * (np.sign(gain) * (ratio - 1) < _CLIP)
            slope = odds * push[:, None]
            slope[lines, taken[batch]] -= push
            surprise = np.log(odds + np.float32(1e-9))
            slope += boldness * odds * (surprise - (odds * surprise).sum(axis=1, keepdims=True))
            policy.descend(slope / len(batch), rate)
