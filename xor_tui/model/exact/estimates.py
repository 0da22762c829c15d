"""A network in rounded arithmetic, with a bound on the error of every value."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from xor_tui.model.activations import ACTIVATIONS, Array
from xor_tui.model.dataset import Dataset
from xor_tui.model.exact.enclosures import near_fraction
from xor_tui.model.forward import (
    FLOAT_RULES,
    Dense,
    Passes,
    apply,
    dense_layers,
    feature_sizes,
    forward,
    with_features,
)
from xor_tui.model.network import MOST_DEGREE, Network
from xor_tui.model.numbers import decimals
from xor_tui.model.reals import Exact

FLOAT_ROUNDING = 2.0**-52  # twice that of one operation
DECIMALS = decimals(60)
DECIMAL_ROUNDING = 1e-58
FLOOR = 1e-120  # whatever is not 0 counts as at least this large, so that no bound underflows to 0


class Estimate(NamedTuple):
    passes: Passes
    errors: Passes  # a value whose error is 0 is exact

    @property
    def scores(self) -> Array:
        return np.asarray(self.passes[-1][0][0])

    def has_class(self) -> Array:
        error = self.errors[-1][0][0]
        return np.asarray((abs(self.scores) > error) | (error == 0))

    def has_digits(self) -> Array:
        """The rows in which the first four digits of every value are certain."""
        values, errors = (np.vstack([part for pair in each for part in pair]) for each in self)
        with np.errstate(all="ignore"):
            unit = 10 ** (np.floor(np.log10(abs(values))) - 3)
            to_tie = abs(abs(values) / unit % 1 - 0.5)
            is_sure = (errors < 1e-8 * abs(values)) & (errors / unit + 1e-10 < to_tie)
        return np.asarray((is_sure | (errors == 0)).all(axis=0))

    def sides(self, network: Network) -> Array:
        """For each row, the signs of its hidden units; 0 where one is in doubt or makes no difference."""
        sides = [np.zeros((0, len(self.scores)))]
        for layer, (before, _), (slack, _) in zip(network.hidden, self.passes, self.errors):
            least = 8 if ACTIVATIONS[layer.activation].is_smooth else 0  # it matters only near saturation
            sides.append(np.sign(before) * (abs(before) > slack + least))
        return np.vstack(sides).T.astype(np.int8)


def _floored(sizes: Array, is_nonzero: Array | bool) -> Array:
    return np.maximum(sizes, FLOOR * is_nonzero)


def magnitudes(layer: Dense, exactly: Dense) -> Dense:
    """The sizes of a layer's numbers; `exactly` tells a 0 from what underflowed."""
    weights, bias = (_floored(abs(part), whole != 0) for part, whole in zip(layer[:2], exactly[:2]))
    return Dense(weights, bias, FLOAT_RULES["identity"], layer.off)


@lru_cache(maxsize=16)
def _magnitudes(network: Network) -> list[Dense]:
    layers = dense_layers(network, False)
    may_have_underflowed = not all(layer.weights.all() and layer.bias.all() for layer in layers)
    return list(map(magnitudes, layers, dense_layers(network, may_have_underflowed)))


def bounded(
    layers: list[Dense], activations: list[str], size: Array, passes: Passes, rounding: float = FLOAT_ROUNDING
) -> Estimate:
    """Bound the errors of `passes`, given the `magnitudes` of the layers and the size of the inputs."""
    errors, error = [], MOST_DEGREE * rounding * size  # each factor of a feature is rounded twice
    for layer, name, (before, after) in zip(layers, activations, passes):
        activation, of_sum = ACTIVATIONS[name], (layer.weights.shape[1] + 4) * rounding
        arriving = error + of_sum * _floored(size, size + error > 0)
        [(slack, _)] = forward([layer._replace(bias=layer.bias * of_sum, off=[])], arriving)
        slope, size = abs(activation.slope(np, before, after)), abs(after)
        if activation.is_smooth:
            # Floats round these relative to the result; the decimal forms, relative to 1.
            own = 8 * rounding * (size + (FLOOR if rounding == FLOAT_ROUNDING else 1))
            error = slack * np.minimum(slope + slack + FLOAT_ROUNDING, 1) + own
        else:
            jump = np.ptp(activation.forward(np, np.array([-FLOOR, FLOOR])))
            is_near = (abs(before) <= slack) & (slack > 0)
            error = np.where(is_near, slack + jump, slack * slope)
        error[layer.off] = 0
        errors.append((slack, error))
    return Estimate(passes, errors)


def _estimate(network: Network, data: Dataset, rows: Array, passes: Passes, rounding: float) -> Estimate:
    points = data.points[rows]
    is_nonzero = (points != 0) | (data.written is not None)
    size = feature_sizes(network.features, _floored(abs(points), is_nonzero))
    size = _floored(size, feature_sizes(network.features, 1.0 * is_nonzero) > 0)  # a power may underflow
    activations = [layer.activation for layer in network.layers]
    return bounded(_magnitudes(network), activations, size, passes, rounding)


def in_floats(network: Network, data: Dataset, rows: Array) -> Estimate:
    return _estimate(network, data, rows, apply(network, data.points[rows]), FLOAT_ROUNDING)


class _InDecimals:
    def step(self, z: Decimal) -> Decimal:
        return Decimal(z > 0)

    def logistic(self, z: Decimal) -> Decimal:
        return 1 / (1 + (-z).exp())


def _decimal(value: Exact) -> Decimal:
    return DECIMALS.divide(*near_fraction(value).as_integer_ratio())


as_decimals: Callable[[Array], Array] = np.frompyfunc(_decimal, 1, 1)


@lru_cache(maxsize=4)
def _decimal_layers(network: Network) -> list[Dense]:
    layers = []
    for (weights, bias, rule, off), layer in zip(dense_layers(network, True), network.layers):
        exact = np.frompyfunc(partial(ACTIVATIONS[layer.activation].exact, _InDecimals()), 1, 1)
        layers.append(Dense(as_decimals(weights), as_decimals(bias), rule._replace(apply=exact), off))
    return layers


def decimal_pass(network: Network, points: Array) -> Passes:
    """Points given as fractions, a row each."""
    with localcontext(DECIMALS):
        return forward(_decimal_layers(network), as_decimals(with_features(network.features, points)))


def in_decimals(network: Network, data: Dataset, rows: Array) -> Estimate:
    """For deep networks, whose float bounds grow too wide, and for scores near 0."""
    passes = decimal_pass(network, data.exact(rows))
    floats = [(before.astype(float), after.astype(float)) for before, after in passes]
    return _estimate(network, data, rows, floats, DECIMAL_ROUNDING)
