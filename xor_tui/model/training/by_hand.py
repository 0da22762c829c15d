"""Learning that is small enough to follow by hand, on the one forward pass and backpropagation."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.forward import FLOAT_RULES, Dense, forward
from xor_tui.model.network import SMOOTH
from xor_tui.model.numbers import Number
from xor_tui.model.training.backprop import mean_loss, there_and_back

type Fractions = Sequence[Fraction]


class Foothold(NamedTuple):
    """One place on the way down."""

    w: Number
    b: Number
    loss: Number
    slope: Number
    bias_slope: Number


@dataclass(frozen=True)
class LoneUnit:
    """output = activation(w·x + b), on rows of an input and a target."""

    rows: Sequence[Fractions]
    activation: str

    def _layer(self, place: Array) -> list[Dense]:
        w, b = place[:, None, None]
        return [Dense(w, b, FLOAT_RULES[self.activation], [])]

    @np.errstate(over="ignore")
    def outputs(self, place: Array, inputs: Array) -> Array:
        return np.asarray(forward(self._layer(place), inputs[None])[0][1][0])

    @np.errstate(over="ignore")
    def losses(self, places: Array) -> Array:
        """In floats, for many places (w, b) at once."""
        inputs, targets = np.array(self.rows, dtype=float).T
        return mean_loss("squared", forward(self._layer(places.T.copy()), inputs[None]), targets[:, None])

    @np.errstate(over="ignore")
    def descend(self, start: Fractions, rates: Fractions, steps: int) -> list[Foothold]:
        """From (w, b), which have a rate each. It is exact unless the activation is smooth."""
        kind = float if self.activation in SMOOTH else object
        (inputs, targets), place, path = np.array(self.rows, kind).T, np.array(start, kind), []
        for _ in range(steps + 1):
            passes, _, (total,) = there_and_back(self._layer(place), inputs[None], targets)
            slopes = np.append(total.weights, total.bias) / len(inputs)
            loss = mean_loss("squared", passes, targets).item()
            path.append(Foothold._make([*place.tolist(), loss, *slopes.tolist()]))
            place = place - slopes * np.array(rates, kind)
        return path


class UnitBlame(NamedTuple):
    value: Fraction
    blame: Fraction  # the slope of the loss for the unit's sum


class EdgeBlame(NamedTuple):
    source: str
    target: str
    weight: Fraction
    slope: Fraction


class BlamedRow(NamedTuple):
    units: dict[str, UnitBlame]  # the inputs, whose blame is 0, then h1, h2 and out
    edges: list[EdgeBlame]  # from the output backwards


def send_back(inputs: Fractions, target: Fraction, weights: Sequence[Sequence[Fractions]]) -> BlamedRow:
    """One row through two inputs, two ReLU units and an Identity output, none with a bias."""
    layers = [
        Dense(np.array(rows, object), np.full((len(rows), 1), Fraction(0)), FLOAT_RULES[activation], [])
        for rows, activation in zip(weights, ("relu", "identity"))
    ]
    passes, deltas, sums = there_and_back(layers, np.array([inputs], object).T, np.array([target], object))
    names = ("x1", "x2"), ("h1", "h2"), ("out",)
    units = {name: UnitBlame(value, Fraction(0)) for name, value in zip(names[0], inputs)}
    for own, (_, values), blames in zip(names[1:], passes, deltas):
        units |= {name: UnitBlame(values[unit, 0], blames[unit, 0]) for unit, name in enumerate(own)}
    edges = [
        EdgeBlame(names[depth][of], names[depth + 1][to], weights[depth][to][of], slope)
        for depth in (1, 0)
        for (to, of), slope in np.ndenumerate(sums[depth].weights)
    ]
    return BlamedRow(units, edges)
