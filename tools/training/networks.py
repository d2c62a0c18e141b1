"""A small network that can learn."""

import numpy as np
from numba import njit

# Lines are taken so many at a time, which keeps them in the processor's cache.
_CHUNK = 512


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

    def run(self, lines):
        chunks = range(0, len(lines), _CHUNK)
        return np.concatenate(
            [_forward(*self.layers, lines[at : at + _CHUNK])[-1] for at in chunks]
        )

    def descend(self, lines, batch, slope_at, rate):
        """One step on the `batch` of `lines`. `slope_at(picked, outputs)` is the loss's slope."""
        gradients = [np.zeros_like(layer) for layer in self.layers]
        for at in range(0, len(batch), _CHUNK):
            picked = batch[at : at + _CHUNK]
            inputs = lines.take(picked, axis=0)
            first, second, outputs = _forward(*self.layers, inputs)
            slope = slope_at(picked, outputs)
            _backward(*self.layers[1:], inputs, first, second, slope, *gradients)
        self._steps += 1
        for layer, mean, gradient in zip(self.layers, self._means, gradients, strict=True):
            gradient /= len(batch)
            mean += 0.1 * (gradient - mean)
            if layer is self.layers[-1]:
                self._square += max(0.001, 1 / self._steps) * (gradient**2 - self._square)
                layer -= rate * mean / (np.sqrt(self._square) + 1e-8)
            else:
                layer *= 1 - 0.02 * rate
                layer -= 2 * rate * _orthogonal(mean)


def _forward(first, second, last, lines):
    one = _rectified(lines @ first[:-1], first[-1])
    two = _rectified(one @ second[:-1], second[-1])
    return one, two, two @ last[:-1] + last[-1]


def _backward(second, last, inputs, one, two, slope, to_first, to_second, to_last):
    """Adds to each layer's gradient."""
    to_last[:-1] += two.T @ slope
    to_last[-1] += slope.sum(axis=0)
    slope = _gated(np.dot(slope, last[:-1].T), two, to_second[-1])
    to_second[:-1] += one.T @ slope
    slope = _gated(slope @ second[:-1].T, one, to_first[-1])
    to_first[:-1] += inputs.T @ slope


@njit(cache=True, nogil=True, fastmath=True)
def _rectified(sums, biases):
    for line in range(len(sums)):
        for unit in range(len(biases)):
            sums[line, unit] = max(sums[line, unit] + biases[unit], np.float32(0))
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def _gated(slope, outputs, to_biases):
    for line in range(len(slope)):
        for unit in range(len(to_biases)):
            slope[line, unit] *= np.float32(outputs[line, unit] > 0)
            to_biases[unit] += slope[line, unit]
    return slope


def _orthogonal(matrix):
    """By the Newton-Schulz iteration, roughly."""
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    for _ in range(4):
        square = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * square @ square - 4.775 * square)
    return matrix
