"""Two small networks, whose weights `make train` makes: the hard player, and the review's judge."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import exp, tanh

import numpy as np
from numpy.typing import NDArray

from tgbot.games.society.sight import (
    FEATURES,
    HEAD,
    RAISES,
    STEPS,  # noqa: F401  (released with this module)
    _put_lot_back,
    features,
)

WIDTH = 128
# Passing, and then each raise.
ACTIONS = 1 + HEAD - RAISES
# The player's layers and then the judge's, as inputs and outputs. The judge is told one more thing.
SHAPES = (
    *((FEATURES, WIDTH), (WIDTH, WIDTH), (WIDTH, ACTIONS)),
    *((FEATURES + 1, WIDTH), (WIDTH, WIDTH), (WIDTH, 1)),
)
WEIGHTS_FILE = "weights.bin"

# A line of weights for each input, and last the biases.
Layer = NDArray[np.float32]


@cache
def _layers() -> list[Layer]:
    weights = np.frombuffer((files(__package__) / WEIGHTS_FILE).read_bytes(), "<f2")
    ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in SHAPES])
    flat = np.split(weights.astype(np.float32), ends[:-1])
    return [each.reshape(-1, outputs) for each, (_, outputs) in zip(flat, SHAPES, strict=True)]


def _run(layers: Sequence[Layer], row: Sequence[float], *more: float) -> list[float]:
    read = [*[0.0] * FEATURES, *more]
    features(row, read)
    values = np.array(read, np.float32)
    for layer in layers[:-1]:
        values = np.maximum(values @ layer[:-1] + layer[-1], 0)
    scores: list[float] = (values @ layers[-1][:-1] + layers[-1][-1]).tolist()
    return scores


def odds(row: Sequence[float]) -> list[float]:
    """How likely the hard player is to take each action, in proportion."""
    scores = _run(_layers()[:3], row)
    is_open = [True, *map(bool, row[RAISES:HEAD])]
    best = max(score for score, may in zip(scores, is_open, strict=True) if may)
    return [exp(score - best) if may else 0 for score, may in zip(scores, is_open, strict=True)]


def winning_chance(row: Sequence[float], hard_rivals: float = 1) -> float:
    """Of the seat that is to speak, if it plays as the hard player from here.

    `hard_rivals` is the share of its rivals who do so too. The others bid by habit.
    Rivals' money may be exact or estimated.
    """
    return (1 + tanh(_run(_layers()[3:], row, hard_rivals)[0] / 2)) / 2


def _chance_before_the_lot(row: Sequence[float], hard_rivals: float) -> float:
    before = list(row)
    _put_lot_back(before)
    return winning_chance(before, hard_rivals)
