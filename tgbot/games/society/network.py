"""The hard player's two small networks, whose weights `make train` makes."""

import struct
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import exp
from operator import mul

from tgbot.games.society.sight import FEATURES, RAISES, STEPS, features

WIDTH = 64
# Passing, and then each raise.
ACTIONS = 1 + len(STEPS)
# The policy's layers and then the judge's, as inputs and outputs. Each unit has its bias last.
SHAPES = tuple(
    shape for last in (ACTIONS, 1) for shape in ((FEATURES, WIDTH), (WIDTH, WIDTH), (WIDTH, last))
)
WEIGHTS_FILE = "weights.bin"

Layer = list[tuple[float, ...]]


@cache
def _layers() -> list[Layer]:
    data = (files(__package__) / WEIGHTS_FILE).read_bytes()
    layers, at = [], 0
    for inputs, outputs in SHAPES:
        unit = struct.Struct(f"<{inputs + 1}e")
        layers.append([unit.unpack_from(data, at + each * unit.size) for each in range(outputs)])
        at += outputs * unit.size
    return layers


def _run(layers: Sequence[Layer], row: Sequence[float]) -> list[float]:
    values = [0.0] * FEATURES
    features(row, values)
    for layer in layers:
        values.append(1.0)
        values = [sum(map(mul, unit, values)) for unit in layer]
        if layer is not layers[-1]:
            values = [value if value > 0 else 0.0 for value in values]
    return values


def odds(row: Sequence[float]) -> list[float]:
    """How likely the hard player is to take each action, in proportion."""
    scores = _run(_layers()[:3], row)
    open_ = [0, *(1 + number for number in range(len(STEPS)) if row[RAISES + number])]
    best = max(scores[action] for action in open_)
    return [exp(score - best) if action in open_ else 0 for action, score in enumerate(scores)]


def winning_chance(row: Sequence[float]) -> float:
    """Of the seat that is to speak, from a row in which everyone's money is exact."""
    return min(1.0, max(0.0, _run(_layers()[3:], row)[0]))
