"""The one forward pass.

Values are laid out as (unit, row) and weights as (unit, input). To send many networks through at
once, weights and values gain a last axis, the seed. Object arrays of fractions give exact results.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from xor_tui.model.activations import ACTIVATIONS, Array
from xor_tui.model.network import Network, feature_parts
from xor_tui.model.numbers import parse

Passes = list[tuple[Array, Array]]


class Rule(NamedTuple):
    """An activation in one kind of arithmetic."""

    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Any]  # from the values before and after


FLOAT_RULES = {
    name: Rule(partial(activation.forward, np), partial(activation.slope, np))
    for name, activation in ACTIVATIONS.items()
}


class Dense(NamedTuple):
    weights: Array
    bias: Array  # (unit, 1), to add to every row
    activation: Rule
    off: list[int]


def forward(layers: list[Dense], values: Array) -> Passes:
    """Each layer's values before and after its activation."""
    passes = []
    for weights, bias, activation, off in layers:
        if weights.ndim == 2:
            before = weights.dot(values)
        elif values.ndim == 2:
            before = values.T @ weights  # every seed sees the same inputs
        else:
            before = np.einsum("uis,irs->urs", weights, values)
        before += bias
        values = activation.apply(before)
        if off:
            values = values.copy()
            values[off] = 0
        passes.append((before, values))
    return passes


def with_features(network_features: tuple[str, ...], points: Array) -> Array:
    """Points, a row each, as the first layer's input: a column each, with the features below."""
    columns = points.T
    extra = [
        columns[first] * columns[second] if operator == "*" else columns[first] + columns[second]
        for first, operator, second in map(feature_parts, network_features)
    ]
    return np.vstack([columns, *extra]) if extra else columns


@lru_cache(maxsize=16)
def dense_layers(network: Network, exactly: bool) -> list[Dense]:
    kind = object if exactly else float
    return [
        Dense(
            np.array([[parse(weight) for weight in row] for row in layer.weights], dtype=kind),
            np.array([[parse(bias)] for bias in layer.bias], dtype=kind),
            FLOAT_RULES[layer.activation],
            [unit - 1 for unit in layer.off],
        )
        for layer in network.layers
    ]


def apply(network: Network, points: Array) -> Passes:
    """Send points, a row each, through a network: in floats, or in fractions if none of it is smooth."""
    with np.errstate(over="ignore"):
        return forward(dense_layers(network, points.dtype.hasobject), with_features(network.features, points))
