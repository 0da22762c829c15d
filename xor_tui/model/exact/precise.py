"""A network without rounding: on single rows, or on a whole group of rows at once."""

from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from xor_tui.model.activations import ACTIVATIONS, Activation, Array, PerActivation
from xor_tui.model.exact.enclosures import ball, column, number, sign
from xor_tui.model.forward import ActivationRule, Dense, Passes, dense_layers, forward, with_features
from xor_tui.model.network import Network
from xor_tui.model.reals import Exact, Real, atom, real, shortened

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)


# Floats that fail on the way only mean that a sign needs intervals, so numpy must not warn of them.
@np.errstate(all="ignore")
def as_numbers(values: Array) -> Array:
    return np.asarray(np.frompyfunc(number, 1, 1)(values))


class _Exactly(NamedTuple):
    side: int = 0  # the sign of z, if it is known beforehand

    def step(self, z: Exact) -> Exact:
        side = self.side or sign(z)
        if side is None:
            return atom("step", real(z))
        return ONE if side > 0 else ZERO

    def logistic(self, z: Exact) -> Exact:
        """In terms of its distance from 0 or 1, so that z and -z share an atom and saturation is harmless."""
        side, z = self.side or sign(z), real(z)
        if side == 0:
            return HALF
        return 1 - atom("logistic", -z) if (side or z.lead) > 0 else atom("logistic", z)


def _activated(activation: Activation, z: Exact, side: int = 0) -> Exact:
    return shortened(activation.exact(_Exactly(side), z))


_RULES = PerActivation(
    lambda activation: ActivationRule(
        np.frompyfunc(partial(_activated, activation), 1, 1),
        np.frompyfunc(partial(activation.exact_slope, _Exactly()), 2, 1),
    )
)


@lru_cache(maxsize=16)
def precise_layers(network: Network) -> list[Dense]:
    return [
        dense._replace(activation=_RULES[layer.activation])
        for dense, layer in zip(dense_layers(network, True), network.layers)
    ]


@np.errstate(all="ignore")
def precise_pass(network: Network, points: Array) -> Passes:
    """Points given as fractions, a row each. `as_numbers` makes the results fit to show."""
    return forward(precise_layers(network), with_features(network.features, points))


@np.errstate(all="ignore")
def precise_scores(network: Network, points: Array) -> list[Exact]:
    *hidden, last = precise_layers(network)
    values = with_features(network.features, points)
    values = forward(hidden, values)[-1][1] if hidden else values
    return list((last.weights.dot(values) + last.bias)[0])


@np.errstate(all="ignore")
def group_classes(network: Network, points: Array, sides: list[int]) -> tuple[Array, Array]:
    """The classes of rows whose hidden units share these signs (0 for any), and which of them are certain.

    The score is simplified once, with the inputs as unknowns, so that whatever cancels is gone before
    floats are used.
    """
    unknowns = np.array([[column(values) for values in points.T]], dtype=object)
    values, known = with_features(network.features, unknowns), iter(sides)
    *hidden, last = precise_layers(network)
    for dense, layer in zip(hidden, network.hidden):
        before = (dense.weights.dot(values) + dense.bias)[:, 0]
        values = np.array([[_activated(ACTIVATIONS[layer.activation], z, next(known))] for z in before])
        values[dense.off] = ZERO
    score: Real = real((last.weights.dot(values) + last.bias)[0, 0])
    if not score.terms:
        return np.full(len(points), score.constant > 0), np.full(len(points), True)
    rough = ball(score)
    return np.broadcast_to(rough.middle > 0, len(points)), np.broadcast_to(rough.has_sign, len(points))
