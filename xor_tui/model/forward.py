"""The one forward pass.

Values are laid out as (unit, row) and weights as (unit, input). To send many networks through at
once, weights and values gain a last axis, the seed. Object arrays of fractions give exact results.
"""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple

import numpy as np

from xor_tui.model.activations import Array, PerActivation
from xor_tui.model.network import Network, feature_parts
from xor_tui.model.numbers import parse
from xor_tui.model.reals import sine

type Passes = list[tuple[Array, Array]]


class ActivationRule(NamedTuple):
    """An activation in one kind of arithmetic."""

    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Any]  # from the values before and after


FLOAT_RULES = PerActivation(lambda each: ActivationRule(partial(each.forward, np), partial(each.slope, np)))


class Dense(NamedTuple):
    weights: Array
    bias: Array  # (unit, 1), to add to every row
    activation: ActivationRule
    off: list[int]


def is_stacked(weights: Array) -> bool:
    """Whether each seed's numbers lie together in memory. Wide layers are then multiplied seed by seed."""
    return bool(weights.strides[-1] > weights.itemsize)


def stacked_product(left: Array, right: Array, into: Array | None = None) -> Array:
    """Each seed's matrix product. `right` may lack the seed axis."""
    product = np.matmul(
        left.transpose(2, 0, 1),
        right.transpose(2, 0, 1) if right.ndim == 3 else right,
        out=None if into is None else into.transpose(2, 0, 1),
    )
    return np.asarray(product.transpose(1, 2, 0))


def forward(layers: list[Dense], values: Array) -> Passes:
    """Each layer's values before and after its activation."""
    passes = []
    for weights, bias, activation, off in layers:
        if weights.ndim == 2:
            before = weights.dot(values)
        elif is_stacked(weights):
            before = stacked_product(weights, values)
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


def _sines(angles: Array) -> Array:
    return np.asarray(np.frompyfunc(sine, 1, 1)(angles) if angles.dtype.hasobject else np.sin(angles))


def with_features(
    features: tuple[str, ...], points: Array, sines: Callable[[Array], Array] = _sines
) -> Array:
    """Points, a row each, as the first layer's input: a column each, with the features below."""
    columns, extra = points.T, []
    for operator, inputs, frequency in map(feature_parts, features):
        value = reduce(np.add if operator == "+" else np.multiply, (columns[each] for each in inputs))
        extra.append(sines(value * frequency) if operator == "sin" else value)
    return np.vstack([columns, *extra]) if extra else columns


def feature_sizes(features: tuple[str, ...], sizes: Array) -> Array:
    """What the rounding of each input and feature is relative to. For a sine, that is its angle."""
    return with_features(features, sizes, np.abs)


def _nearest_float(text: str) -> float:
    """A decimal needs no exact value first, which is most of the work in a frame of training."""
    try:
        return float(text) + 0.0
    except ValueError:
        return float(parse(text))


@lru_cache(maxsize=16)
def dense_layers(network: Network, exactly: bool) -> list[Dense]:
    kind, read = (object, parse) if exactly else (float, _nearest_float)
    return [
        Dense(
            np.array([list(map(read, row)) for row in layer.weights], dtype=kind),
            np.array([[read(bias)] for bias in layer.bias], dtype=kind),
            FLOAT_RULES[layer.activation],
            [unit - 1 for unit in layer.off],
        )
        for layer in network.layers
    ]


def apply(network: Network, points: Array) -> Passes:
    """Send points, a row each, through a network: in floats, or in fractions if none of it is smooth."""
    with np.errstate(over="ignore"):
        return forward(dense_layers(network, points.dtype.hasobject), with_features(network.features, points))
